"""A System in which nothing has its default, and all that a script can read of one."""

import warnings

import numpy as np

import doppiomd
from doppiomd import (
    _bridge,
    accumulators,
    boundaries,
    constraints,
    electrostatics,
    fluxes,
    integrate,
    interactions,
    lees_edwards,
    observables,
    pair_criteria,
    reaction_methods,
    shapes,
)
from doppiomd._objects import ScriptObject
from doppiomd._particles import calls
from doppiomd.io.writer import h5md
from support import electrolyte
from support.catalogue import BONDED, PAIRS, random_parameters

BOX = [9.0, 10.0, 11.0]
PAIRS_IN_VERSION_1 = 15
OTHER_BONDS = {
    "RigidBond": {"r": 1.2, "ptol": 1e-5, "vtol": 1e-6},
    "ThermalizedBond": {
        "temp_com": 1.0,
        "gamma_com": 2.0,
        "temp_distance": 3.0,
        "gamma_distance": 4.0,
        "r_cut": 2.0,
        "seed": 8,
    },
    "Virtual": {},
    "BondedCoulomb": {"prefactor": 2.0},
    "BondedCoulombSRBond": {"q1q2": -1.0},
    "Placeholder": {"kind": "angle", "name": "C-C-C"},
}


def coarse(parameters):
    """With tables of a few points."""
    return {key: value[::20_000] if np.ndim(value) else value for key, value in parameters.items()}


def add_particles(system, rng):
    count = 12

    def numbers(*shape):
        return rng.uniform(0.5, 2, (count, *shape))

    particles = system.part.add(
        id=rng.permutation(1000)[:count],
        pos=rng.normal(size=(count, 3)) * 30,
        type=rng.integers(5, size=count),
        mol_id=rng.integers(5, size=count),
        **{name: numbers() for name in ("mass", "lees_edwards_offset")},
        q=np.resize([1.5, -1.5], count),
        **{name: numbers(3) for name in ("v", "f", "ext_force", "omega_body", "torque_lab")},
        **{name: numbers(3) for name in ("ext_torque", "rinertia", "gamma", "gamma_rot")},
        **{name: numbers(3) < 1 for name in ("fix", "rotation")},
        quat=numbers(4),
    )
    first, second, third, *_ = particles
    first.swimming = {
        "f_swim": 2.0,
        "mode": "pusher",
        "dipole_length": 0.3,
        "is_engine_force_on_fluid": True,
    }
    second.swimming = {"v_swim": 1.0}
    third.vs_auto_relate_to(first)
    third.vs_quat = [0.0, 1.0, 0.0, 0.0]
    first.exclusions = [second.id, third.id]
    return particles.id.tolist()


def add_interactions(system, ids):
    for k, (name, parameters) in enumerate(PAIRS.items()):
        getattr(system.non_bonded_inter[k % 3, k], name).set_params(**coarse(parameters))
    system.non_bonded_inter[0, 0].dpd.set_params(gamma=1.0, k=0.5, r_cut=1.0, weight_function=1)
    system.non_bonded_inter[7, 7].hertzian.set_params(eps=1.0, sig=8.0)

    for k, (name, (partners, parameters)) in enumerate(BONDED.items()):
        system.bonded_inter[3 * k] = getattr(interactions, name)(**coarse(parameters))
        system.part.by_id(ids[k % 2]).add_bond((3 * k, *ids[2 : 2 + partners]))
    for name, parameters in OTHER_BONDS.items():
        system.bonded_inter.add(getattr(interactions, name)(**parameters))
    system.part.by_id(ids[5]).add_bond((0, 5000))  # to a particle that has yet to come
    del system.bonded_inter[system.bonded_inter.add(interactions.Virtual())]


def add_constraints(system, rng):
    union = shapes.Union()
    for name, parameters in random_parameters(rng).items():
        union.add(getattr(shapes, name)(**parameters))
    for shape in (union, next(iter(union))):
        system.constraints.add(
            shape=shape,
            particle_type=3,
            penetrable=True,
            only_positive=True,
            particle_velocity=[1, 2, 3],
        )

    def grid(width):
        return {"field": rng.normal(size=(5, 5, 5, width)), "grid_spacing": [4.0, 4.0, 4.0]}

    scales = {"default_scale": 2.0, "particle_scales": {3: 0.5}}
    for field in (
        constraints.Gravity(g=[1, 2, 3]),
        constraints.LinearElectricPotential(E=[1, 2, 3], phi0=0.5),
        constraints.ElectricPlaneWave(E0=[1, 0, 0], k=[0, 1, 0], omega=2.0, phi=0.3),
        constraints.HomogeneousFlowField(u=[1, 2, 3], gamma=0.5),
        constraints.ExpressionField("a * sin(x - t) * y", a=2.0),
        constraints.FlowField(**grid(3), gamma=0.5),
        constraints.ElectricPotential(**grid(1)),
        constraints.ForceField(**grid(3), **scales),
        constraints.PotentialField(**grid(1), **scales),
    ):
        system.constraints.add(field)


def crowded_system():
    """Its settings contradict each other, so it cannot run."""
    rng = np.random.default_rng(1)
    system = doppiomd.System(BOX, [True, True, False], 1.5, 7.25, 0.003, 40.0, 2)
    system.math_mode = "mixed"
    system.offload.angles.threads = 64
    system.cell_system.set_hybrid_decomposition(1.5, [7], use_verlet_lists=False)
    system.cell_system.skin = 0.35
    system.virtual_sites = doppiomd.virtual_sites.VirtualSitesRelative(False, True)
    add_interactions(system, add_particles(system, rng))
    system.electrostatics.solver = electrostatics.DH(prefactor=2.0, kappa=0.5, r_cut=2.0)
    add_constraints(system, rng)
    system.comfixed.types = [1, 3]
    shear = lees_edwards.OscillatoryShear(
        initial_pos_offset=1.0, amplitude=2.0, omega=3.0, time_0=4.0
    )
    system.lees_edwards.set_boundary_conditions("y", "x", shear)
    system.integrator.set_isotropic_npt(1.0, 2.0, [True, False, True], True, "MTK")
    thermostat = system.thermostat
    thermostat.set_brownian(kT=0.5, gamma=[1, 2, 3], gamma_rotation=4, act_on_virtual=True, seed=1)
    thermostat.suspend()
    thermostat.set_langevin(kT=2.0, gamma=1.5, gamma_rotation=[1, 2, 3], seed=2**40, flow="shear")
    thermostat.set_npt(kT=2.0, gamma0=0.1, gammav=0.2, seed=3)
    thermostat.set_dpd(kT=2.0, seed=4)
    for accumulator in filled_accumulators(system):
        system.auto_update_accumulators.add(accumulator)
    return system


def every_observable(system):
    ids = system.part.all().id[:5]
    frame = doppiomd.math.CylindricalTransformationParameters(center=[1, 2, 3], axis=[0, 1, 0])
    given = {"ids": ids, "ids1": ids, "target_ids": ids[:2], "remove_flow": True}
    given |= {"transform_params": frame}
    for axis in ("x", "y", "z", "r", "phi"):
        given |= {f"n_{axis}_bins": 2, f"min_{axis}": 0.5, f"max_{axis}": 3.0}
    for kind in _bridge.python_classes.values():
        if issubclass(kind, observables.Observable):
            names = {field.name for field in kind._table.constructor.arguments} & given.keys()
            arguments = {name: given[name] for name in names}
            if kind is observables.ParticleCount:
                arguments["types"] = [1, 2]
            yield kind(**arguments, system=system)


def filled_accumulators(system):
    ids = system.part.all().id[:3]
    velocities = observables.ParticleVelocities(ids=ids, system=system)
    distances = observables.PairwiseDistances(ids=ids, target_ids=ids, system=system)
    filled = [
        accumulators.TimeSeries(obs=velocities, delta_N=3),
        accumulators.MeanVarianceCalculator(obs=velocities),
        accumulators.Correlator(velocities, "scalar_product", 4, 1.0, 2, compress1="linear"),
        accumulators.ContactTimes(obs=distances, contact_threshold=4.0),
    ]
    for _ in range(9):
        system.part.by_ids(ids).v = 0.9 * system.part.by_ids(ids).v
        for accumulator in filled:
            accumulator.update()
    return filled


def reaction_methods_in_use():
    system = doppiomd.System(BOX)
    system.part.add(pos=[1, 1, 1], type=electrolyte.ACID)
    ensemble = reaction_methods.ReactionEnsemble(
        kT=2.0, exclusion_range=0.5, seed=1, exclusion_radius_per_type={1: 0.2}
    )
    ensemble.search_algorithm = "parallel"
    ensemble.set_volume(50.0)
    electrolyte.add_acid(ensemble, 0.1).reaction(9)
    widom = reaction_methods.WidomInsertion(kT=2.0, seed=2)
    return [system, ensemble, electrolyte.titration(system), electrolyte.add_exchange(widom, [0])]


def system_with_own_physics():
    system = doppiomd.System(BOX)
    system.boundaries["x-"] = boundaries.Periodic(reset=True)
    system.boundaries["y"] = boundaries.FreeSlip(particle_type=2)
    system.boundaries["y+"] = boundaries.Open()
    system.boundaries["z"] = boundaries.NoSlip()
    system.boundaries["z-"] = boundaries.Velocity([1, 2, 0], restore=0.5, particle_type=0)
    system.particle_parameters.add("d", default=1.5)
    system.non_bonded_inter[0, 1].expression.set_params(energy="k * d1 * d2 / r", cutoff=2.0, k=3.0)
    system.species.add("A", types=[0, 2], initial=0.5, decay=0.1, constant_types=[1])
    system.species.add("B", types=[1])
    system.part.add(pos=[1, 1, 1], type=1, parameters={"d": 0.5}, species={"B": 3.0})
    system.part.add(pos=[2, 1, 1])
    system.fluxes.add(fluxes.Fick(species="A", types=(0, 0), k=1.0, cutoff=2.0))
    system.fluxes.add(fluxes.Secretion(species="A", types=(1, 0), k=2.0, cutoff=1.0, target=0.2))
    system.fluxes.add(fluxes.Uptake(species="B", types=(1, 1), k=3.0, cutoff=1.5, target=0.4))
    system.fluxes.substeps = 4
    system.callbacks.add("model", print)
    return system


def loose_objects(system, folder):
    """One of each class that `crowded_system` has no place for."""
    charged = doppiomd.System(BOX, time_step=0.01)
    charged.part.add(pos=[[1, 1, 1], [3, 4, 5]], q=[1, -1])
    mesh = electrostatics.P3M(
        prefactor=2.0,
        accuracy=1e-2,
        cao=4,
        tune_limits=np.array([8, 40]),
        mesh_off=[0.1, 0.2, 0.3],
        verbose=False,
    )
    charged.electrostatics.solver = electrostatics.ELC(
        actor=mesh,
        gap_size=3.0,
        maxPWerror=1e-2,
        delta_mid_top=-1,
        delta_mid_bot=-1,
        const_pot=True,
        pot_diff=2.0,
    )
    units = h5md.UnitSystem(mass="u", length="nm", time="ps", charge="e")
    writer = h5md.H5md(
        folder / "crowded.h5",
        units,
        ["particle.mass"],
        64,
        compression=2,
        float32=True,
        types=[1, 2],
        ids=range(500),
        system=system,
    )
    writer.write()
    return [
        charged,
        mesh,
        writer,
        electrostatics.P3MGPU(
            prefactor=1.0, accuracy=0.1, epsilon=80.0, retune=True, check_neutrality=False
        ),
        electrostatics.ReactionField(
            prefactor=1.0,
            kappa=0.1,
            epsilon1=2.0,
            epsilon2=9.0,
            r_cut=2.0,
            charge_neutrality_tolerance=0.1,
        ),
        lees_edwards.Off(),
        lees_edwards.LinearShear(initial_pos_offset=1.0, shear_velocity=2.0, time_0=3.0),
        integrate.SteepestDescent(f_max=1.0, gamma=2.0, max_displacement=3.0),
        integrate.BrownianDynamics(),
        integrate.SymplecticEuler(),
        pair_criteria.DistanceCriterion(cut_off=1.5),
        pair_criteria.EnergyCriterion(cut_off=-0.5),
        pair_criteria.BondCriterion(bond_type=3),
        doppiomd.sparse.Operator(3, [2, 0], [1, 0], [0.5, 4.0], "coo"),
        *every_observable(system),
        *reaction_methods_in_use(),
        system_with_own_physics(),
    ]


def members_of(thing):
    """By name, all that can be read of a script object."""
    members = thing.get_params()
    members.pop("context", None)
    for name in dir(thing):
        is_slot = type(getattr(type(thing), name, None)).__name__ == "member_descriptor"
        if is_slot and name[0] != "_" and name not in ("context", "cuda_init_handle", "actors"):
            members[name] = getattr(thing, name)
    if isinstance(thing, doppiomd.System):
        sites = thing.virtual_sites
        members["sites"] = type(sites).__name__, sites.have_quaternion, sites.override_cutoff_check
        members["offload"] = [getattr(thing.offload, name) for name in thing.offload.__slots__]
        members["suspended"] = thing.thermostat._suspended
    elif isinstance(thing, doppiomd.particle_data.ParticleList):
        members |= {name: getattr(thing.all(), name) for name in sorted(calls.PROPERTIES)}
        members |= {kind: dict(getattr(thing.all(), kind)) for kind in ("species", "parameters")}
    elif isinstance(thing, boundaries.Boundaries):
        members |= dict(thing.items())
    elif isinstance(thing, fluxes.Species):
        members |= {name: thing[name] for name in thing}
    elif isinstance(thing, doppiomd.particle_data.ParticleParameters):
        members |= thing.defaults()
    elif isinstance(thing, interactions.NonBondedInteractions):
        numbered = list(PAIRS)[:PAIRS_IN_VERSION_1]
        pairs = [thing[k % 3, k] for k in range(len(numbered))] + [thing[7, 7]]
        members["pairs"] = [getattr(pair, name) for pair in pairs for name in [*numbered, "dpd"]]
        members |= {name: getattr(thing[k % 3, k], name) for k, name in enumerate(PAIRS)}
        members["formula"] = thing[0, 1].expression
    elif isinstance(thing, interactions.BondedInteractions):
        members |= {bond_id: thing[bond_id] for bond_id in thing._ids().tolist()}
    elif isinstance(thing, accumulators.Accumulator):
        readers = "time_series", "variance", "blocking_error", "result", "contact_times"
        with warnings.catch_warnings(action="ignore"):  # so few samples give no sound error
            members |= {name: getattr(thing, name)() for name in readers if hasattr(thing, name)}
    elif isinstance(thing, reaction_methods.ReactionAlgorithm):
        members |= thing.get_status() | {"accepted": thing.get_acceptance_rate_reaction(0)}
    elif hasattr(thing, "__iter__"):
        members["items"] = list(thing)
    return members


def facts(thing, path="", classes=None):
    """A line for each value that can be read, with its type."""
    if isinstance(thing, ScriptObject):
        if classes is not None:
            classes.add(thing._table.name)
        return [f"{path}: {type(thing).__name__}", *facts(members_of(thing), path, classes)]
    if isinstance(thing, dict | list | tuple):
        items = thing.items() if isinstance(thing, dict) else enumerate(thing)
        lines = [line for key, item in items for line in facts(item, f"{path}/{key}", classes)]
        return [f"{path}: {type(thing).__name__}", *lines]
    if isinstance(thing, np.ndarray):
        return [f"{path}: {thing.dtype} {thing.shape} {thing.tolist()}"]
    return [f"{path}: {type(thing).__name__} {thing!r}"]
