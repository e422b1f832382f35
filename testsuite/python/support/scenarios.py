"""One small system for each model, in which particles cross domains and outrun their lists."""

import numpy as np

from doppiomd import (
    boundaries,
    constraints,
    electrostatics,
    fluxes,
    interactions,
    lees_edwards,
    shapes,
)
from doppiomd.propagation import Propagation
from support.brute_force import assert_within
from support.model import lennard_jones, set_potentials, wca
from support.systems import ideal_gas, liquid, melt, molecules

STEPS = 60
PROPERTIES = "pos", "v", "f", "quat", "omega_body", "torque_lab", "lees_edwards_offset"
GAY_BERNE = {"eps": 1.0, "sig": 0.7, "cut": 2.2, "k1": 1.5, "k2": 2.0, "mu": 2.0, "nu": 1.0}
SCENARIOS = {}


def scenario(build):
    SCENARIOS[build.__name__] = build
    return build


def outcome(system):
    """All that a run has changed."""
    particles = system.part.all()
    found = {name: getattr(particles, name) for name in PROPERTIES}
    walls = [c for c in system.constraints if isinstance(c, constraints.ShapeBasedConstraint)]
    found["loads"] = np.ravel([[*c.total_force(), c.total_normal_force()] for c in walls])
    found["species"] = np.ravel(list(particles.species.values()))
    found["box"] = np.append(system.box_l, system.time)
    found["energy"] = np.array([system.analysis.energy()["total"]])
    found["pressure"] = system.analysis.pressure_tensor()["total"]
    return found


def assert_close(found, expected, precision):
    # An error grows about a hundredfold in a run of STEPS.
    for key, values in expected.items():
        assert_within(found[key], values, 100 * precision * np.abs(values).max(initial=0), key)


def soft_liquid(engine, model=None):
    """It drifts, so that many particles change their rank."""
    model = model or liquid(kT=2.0, potentials=wca())
    model.v += [3.0, -2.0, 1.0]
    return model.build(engine)


def let_turn(particles):
    rng = np.random.default_rng(3)
    particles.rotation = rng.uniform(size=(len(particles), 3)) < 0.8
    particles.director = rng.normal(size=(len(particles), 3))
    particles.omega_body = rng.normal(size=(len(particles), 3))
    particles.rinertia = rng.uniform(0.5, 2, (len(particles), 3))


def shear(system, along="x", normal="y"):
    protocol = lees_edwards.LinearShear(initial_pos_offset=7.7 * 3, shear_velocity=2.5)
    system.lees_edwards.set_boundary_conditions(along, normal, protocol)


def add_friction(system):
    system.non_bonded_inter[0, 0].dpd.set_params(
        weight_function=1,
        gamma=3.0,
        k=0.7,
        r_cut=1.6,
        trans_weight_function=1,
        trans_gamma=1.0,
        trans_r_cut=1.4,
    )
    system.thermostat.set_dpd(kT=1.0, seed=5)


def add_sites(system, count=40):
    rng = np.random.default_rng(4)
    set_potentials(system, (0, 1), {"gaussian": {"eps": 2.0, "sig": 0.4, "cutoff": 2.4}})
    for reference in rng.choice(len(system.part), count):
        site = system.part.add(
            pos=system.part.by_id(reference).pos + rng.normal(size=3) * 0.7, type=1
        )
        site.vs_auto_relate_to(reference)


def hold_pressure(system, **keywords):
    system.thermostat.set_npt(kT=1.0, gamma0=0.5, gammav=1e-4, seed=7)
    system.integrator.set_isotropic_npt(**{"ext_pressure": 12.0, "piston": 2e-3} | keywords)


@scenario
def swimmers(engine):
    system = soft_liquid(engine)
    particles = system.part.all()
    let_turn(particles)
    particles.ext_torque = [0.3, -0.2, 0.5]
    particles.swimming = [{"f_swim": 2.0} if i % 2 else {"v_swim": 1.5} for i in particles.id]
    system.part.by_ids(range(0, 200, 3)).gamma = [0.5, 2.0, 1.0]
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, gamma_rotation=[1.0, 2.0, 3.0], seed=2)
    return system


@scenario
def brownian(engine):
    system = soft_liquid(engine)
    let_turn(system.part.all())
    system.part.by_id(7).fix = [True, False, True]
    system.thermostat.set_brownian(kT=1.0, gamma=[30.0, 40.0, 50.0], gamma_rotation=2.0, seed=2)
    system.integrator.set_brownian_dynamics()
    return system


@scenario
def mixed_propagation(engine):
    system = soft_liquid(engine)
    modes = (
        Propagation.NONE,
        Propagation.TRANS_NEWTON,
        Propagation.TRANS_LANGEVIN,
        Propagation.SYSTEM_DEFAULT,
    )
    system.part.all().propagation = np.resize(modes, len(system.part))
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=2)
    return system


@scenario
def dpd(engine):
    system = soft_liquid(engine, melt())
    system.auto_exclusions(2)
    add_friction(system)
    return system


@scenario
def ellipsoids(engine):
    system = soft_liquid(engine, liquid(potentials={"gay_berne": GAY_BERNE}))
    let_turn(system.part.all())
    system.part.by_id(0).exclusions = [1, 5]
    return system


@scenario
def ellipsoids_under_pressure(engine):
    system = ellipsoids(engine)
    hold_pressure(system, ext_pressure=2.0)
    return system


@scenario
def descent_of_ellipsoids(engine):
    system = ellipsoids(engine)
    system.integrator.set_steepest_descent(f_max=0.0, gamma=1e-3, max_displacement=0.02)
    return system


@scenario
def pressure(engine):
    system = soft_liquid(engine, molecules())
    hold_pressure(system, piston=1e-4)
    return system


@scenario
def pressure_along_one_axis(engine):
    system = soft_liquid(engine, liquid(kT=2.0, potentials=lennard_jones(cutoff=2.0)))
    let_turn(system.part.all())
    add_sites(system)
    hold_pressure(system, direction=[True, False, False], barostat="MTK", piston=3e3)
    return system


@scenario
def ideal_gas_under_pressure(engine):
    system = soft_liquid(engine, ideal_gas(100, kT=1.0, mass=np.tile([1.0, 5.0], 50)))
    hold_pressure(system, ext_pressure=0.1, piston=1e-4)
    return system


@scenario
def rigid_chains(engine):
    model = melt(kT=2.0)
    model.bond_types = [("RigidBond", {"r": 1.1, "ptol": 1e-12, "vtol": 1e-11})]
    model.pos = (np.indices((7, 6, 5)).reshape(3, -1).T + 0.5) * 1.1
    model.v[:, 2] = 0
    return soft_liquid(engine, model)


@scenario
def thermalized_bonds(engine):
    system = soft_liquid(engine)
    bond = interactions.ThermalizedBond(
        temp_com=1.0, gamma_com=1.0, temp_distance=0.2, gamma_distance=2.0, seed=3
    )
    system.bonded_inter.add(bond)
    system.part.add_bonds(bond, np.arange(200).reshape(2, -1).T)
    return system


@scenario
def rigid_bodies(engine):
    system = soft_liquid(engine)
    let_turn(system.part.all())
    add_sites(system)
    system.comfixed.types = [0]
    system.force_cap = 60.0
    return system


@scenario
def sheared_molecules(engine):
    system = soft_liquid(engine, molecules())
    shear(system)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=2, flow="shear")
    return system


@scenario
def sheared_dpd_with_sites(engine):
    system = soft_liquid(engine, liquid(potentials={"hat": {"F_max": 25.0, "cutoff": 1.3}}))
    shear(system, along="y", normal="x")
    let_turn(system.part.all())
    add_sites(system)
    add_friction(system)
    return system


@scenario
def walls_and_fields(engine):
    model = liquid(kT=2.0, potentials=wca(), periodic=(True, True, False))
    model.pairs[0, 1] = wca(sigma=0.4)
    model.pairs[0, 2] = {"hat": {"F_max": 5.0, "cutoff": 1.0}, "dpd": {"gamma": 1.0, "r_cut": 0.8}}
    system = soft_liquid(engine, model)
    system.thermostat.set_dpd(kT=1.0, seed=5)
    system.part.all().q = np.resize([1.0, -1.0, 0.0], len(model))
    slab = shapes.Union()
    slab.add([shapes.Wall(normal=[0, 0, 1]), shapes.Wall(normal=[0, 0, -1], dist=-5.5)])
    system.constraints.add(shape=slab, particle_type=1)
    ball = shapes.Ellipsoid(center=[3.8, 3.3, 2.7], a=2.0, b=1.5)
    system.constraints.add(
        shape=ball, particle_type=2, penetrable=True, particle_velocity=[1, 0, 0]
    )
    system.constraints.add(constraints.ElectricPlaneWave(E0=[1, 2, 0], k=[0, 0, 1], omega=9.0))
    grid = constraints.PotentialField.field_from_fn(model.box, [0.9] * 3, lambda r: np.sin(r).sum())
    system.constraints.add(constraints.PotentialField(grid, [0.9] * 3, 1.0, {3: -4.0, 100: 2.0}))
    return system


@scenario
def colloids(engine):
    model = liquid((9, 9, 8), kT=2.0, potentials=wca())
    centres = np.array([[0.2, 5.0, 4.0], [5.1, 9.8, 8.5]])
    gaps = np.linalg.norm(model.minimum_image(model.pos[:, None] - centres), axis=2)
    system = soft_liquid(engine, model)
    system.part.by_ids(np.flatnonzero(gaps.min(axis=1) < 2.9)).remove()
    system.part.add(pos=centres, type=1, mass=20.0, v=[3.0, -2.0, 1.0])
    set_potentials(system, (0, 1), lennard_jones(cutoff=1.5, offset=2.0))
    system.cell_system.set_hybrid_decomposition(cutoff_regular=1.2, n_square_types=[1])
    set_potentials(system, (1, 1), {"hertzian": {"eps": 90.0, "sig": 9.0}})
    return system


def charge(system, solver):
    """A third of the particles stay neutral."""
    particles = system.part.all()
    charges = np.resize([1.0, -1.0, 0.0], len(particles))
    charges[-1] -= charges.sum()
    particles.q = charges
    system.electrostatics.solver = solver
    return system


def fixed_p3m(**keys):
    return electrostatics.P3M(
        prefactor=2.0, accuracy=0.1, mesh=12, cao=5, r_cut=2.5, alpha=1.0, tune=False, **keys
    )


@scenario
def salt(engine):
    system = soft_liquid(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=5)
    return charge(system, fixed_p3m())


@scenario
def charged_bonds_under_a_piston(engine):
    model = melt()
    model.bond_types += [
        ("BondedCoulomb", {"prefactor": 2.0}),
        ("BondedCoulombSRBond", {"q1q2": 1.0}),
    ]
    first = len(model.bond_types) - 2
    model.bonds += [(a, first + a % 2, b) for a, _, b in model.bonds]
    system = soft_liquid(engine, model)
    system.thermostat.set_npt(kT=1.0, gamma0=1.0, gammav=1e-3, seed=5)
    system.integrator.set_isotropic_npt(ext_pressure=1.0, piston=1e-3)
    return charge(system, fixed_p3m())


@scenario
def screened_charges_under_shear(engine):
    system = soft_liquid(engine)
    protocol = lees_edwards.LinearShear(initial_pos_offset=1.0, shear_velocity=4.0)
    system.lees_edwards.set_boundary_conditions("x", "y", protocol)
    return charge(system, electrostatics.DH(prefactor=2.0, kappa=0.8, r_cut=2.3))


@scenario
def charges_alone_with_an_open_axis(engine):
    system = soft_liquid(engine, liquid(kT=0.1))
    system.non_bonded_inter.reset()
    system.periodicity = [True, False, True]
    keys = {"kappa": 0.5, "epsilon1": 2.0, "epsilon2": 60.0, "r_cut": 2.5}
    return charge(system, electrostatics.ReactionField(prefactor=1.0, **keys))


def add_species(system):
    rng = np.random.default_rng(8)
    particles = system.part.all()
    system.species.add("A", types=[0], initial=0.5, decay=0.3)
    system.species.add("B", types=[0])
    for name in "AB":
        particles.species[name] = rng.uniform(0, 2, len(particles)) * (particles.type == 0)
    system.fluxes.add(fluxes.Fick(species="A", types=(0, 0), k=4.0, cutoff=1.8))
    system.fluxes.add(fluxes.Uptake(species="B", types=(0, 0), k=4.0, cutoff=1.4, target=1.0))
    system.fluxes.substeps = 2
    system.boundaries["x-"] = boundaries.Periodic(reset=True)


@scenario
def channel_with_species(engine):
    system = soft_liquid(engine)
    system.boundaries["y"] = boundaries.FreeSlip()
    system.boundaries["z"] = boundaries.NoSlip()
    system.boundaries["z+"] = boundaries.Velocity([1, 0, 0], restore=0.8, particle_type=1)
    system.non_bonded_inter[0, 1].hertzian.set_params(eps=5.0, sig=0.8)
    add_species(system)
    return system


@scenario
def species_under_shear(engine):
    system = soft_liquid(engine, melt())
    system.auto_exclusions(1)
    add_species(system)
    shear(system)
    return system


@scenario
def polydisperse_with_species_under_pressure(engine):
    system = soft_liquid(engine)
    system.particle_parameters.add("d", default=1.0)
    system.part.by_ids(range(100)).parameters["d"] = np.linspace(0.8, 1.2, 100)
    system.non_bonded_inter[0, 0].expression.set_params(
        energy="5 * max(0, (d1 + d2) / 2 + 0.3 - r)**3", cutoff=1.5
    )
    add_species(system)
    hold_pressure(system)
    return system
