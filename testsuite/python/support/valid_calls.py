"""A valid call of each constructor, setter and method, and a way to put each object to work.

An argument takes its example from the first of these that has one: `BY_CLASS` under
"Class.method" or "Class", `BY_NAME`, `BY_TYPE`. A function there is called with the World.
"""

import inspect
from functools import cached_property

import numpy as np

from doppiomd import _bridge
from support.bindings import TABLES

POSITIONS = 1.0 + np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1], [3, 2, 1], [3, 3, 2.5]])
POINT = [2.0, 2.5, 3.0]
TABLE = [3.0, 2.0, 1.0]
LINEAR = {"program": np.array([0.0, 5, 0, 0, 2, 4, 0, 1]).tolist(), "constants": [-2.0, 2.0]}
BINS = {f"max_{axis}": 3.0 for axis in ("x", "y", "z", "r", "phi")}
ACID = {
    "reactant_types": [0],
    "reactant_coefficients": [1],
    "product_types": [1, 2],
    "product_coefficients": [1, 1],
    "default_charges": [[0, 0.0], [1, -1.0], [2, 1.0]],
}


class World:
    """Six charged particles with a spring and a pair potential, made when first needed."""

    def __init__(self, binding):
        self.binding = binding
        self.call = binding.call
        self.parts = {}

    @cached_property
    def system(self):
        self.system = self.binding.create("System", box_l=[8, 8, 8], time_step=0.01)
        particles = self.part("ParticleList")
        self.call(particles, "add", pos=POSITIONS, q=[1, -1] * 3, type=[0, 0, 0, 0, 1, 1])
        self.call(self.part("BondedInteractions"), "add", bond=self.spring)
        self.call(particles, "add_bonds", bond=0, ids=[[0, 1]])
        self.invoke(self.make("HatInteraction", type_a=0, type_b=0), "set_params", cutoff=1.5)
        return self.system

    @cached_property
    def spring(self):
        return self.make("HarmonicBond")

    @cached_property
    def member(self):
        """Of the list that the target is."""
        return self.make(MEMBERS[self.target.table.name])

    def part(self, kind):
        if kind not in self.parts:
            self.parts[kind] = self.binding.create(kind, system=self.system)
        return self.parts[kind]

    def example(self, kind, member, field):
        for place in (BY_CLASS.get(f"{kind}.{member}", {}), BY_CLASS.get(kind, {}), BY_NAME):
            if field.name in place:
                value = place[field.name]
                return value(self) if callable(value) else value
        return BY_TYPE[field.summary.split(",")[0]]

    def arguments(self, kind, method):
        """Those without a default, and those that `BY_CLASS` names."""
        named = BY_CLASS.get(f"{kind}.{method.name}", {}) | BY_CLASS.get(kind, {})
        takes_all = FAMILY_OF.get(kind) == "pair"  # whose first `set_params` needs them
        return {
            field.name: self.example(kind, method.name, field)
            for field in method.arguments
            if field.default is inspect.Parameter.empty
            or field.name in named
            or takes_all
            or (field.name in ("ids", "ids1", "target_ids", "seed") and kind != "H5md")
        }

    def make(self, kind, /, **given):
        return self.binding.create(kind, **self.arguments(kind, TABLES[kind].constructor) | given)

    def invoke(self, target, method, /, **given):
        arguments = self.arguments(target.table.name, target.table.method(method))
        return self.call(target, method, **arguments | given)

    def ready(self, kind, member):
        """Makes `target`, an object on which `member` can be called."""
        self.target = self.system if kind == "System" else self.make(kind)
        for name in (kind, f"{kind}.{member}"):
            if name in PREPARATIONS:
                PREPARATIONS[name](self)
        return self.target

    def use(self, thing):
        """Has an object take part in a run. Returns numbers that depend on it."""
        kind = thing.table.name
        return USES[FAMILY_OF.get(kind, kind)](self, thing)

    def ranks(self):
        return len(self.call(self.part("CellSystem"), "resort"))

    def run(self):
        self.call(self.part("IntegratorHandle"), "run", steps=2)
        ids = self.call(self.part("ParticleList"), "ids")
        return [
            self.call(self.part("ParticleList"), "read_pos", id=ids),
            self.call(self.part("Analysis"), "energy", key="total"),
        ]


def each(names, value):
    return dict.fromkeys(names, value)


def made(kind):
    return lambda world: world.make(kind)


BY_TYPE = {
    "bool": True,
    "int": 1,
    "float": 1.0,
    "3 bools": [True] * 3,
    "2 ints": [0, 0],
    "3 floats": [1.0, 0.0, 0.0],
    "list of ints": [0, 1],
    "list of floats": TABLE,
}
BY_NAME = {
    "system": lambda world: world.system,
    "interactions": lambda world: world.part("NonBondedInteractions"),
    "bond": made("FeneBond"),
    "context": made("Context"),
    "shape": made("Sphere"),
    "protocol": made("LinearShear"),
    "integrator": made("VelocityVerlet"),
    "solver": made("DH"),
    "boundary": made("NoSlip"),
    **each(["obs", "obs1", "obs2", "observable"], made("ParticlePositions")),
    **each(
        ["transform_params", "cyl_transform_params"], made("CylindricalTransformationParameters")
    ),
    **each(["accumulator", "constraint", "flux"], lambda world: world.member),
    **each(["ids", "ids1", "ids2", "target_ids"], [0, 1, 2, 3]),
    **each(["pos", "position", "centre", "center"], POINT),
    **each(["min", "min_r", "r_min", "offset", "shift", "discont"], 0.5),
    **each(["sf_types", "type_list_a", "type_list_b"], [0, 1]),
    **each(["max", "cutoff", "cut", "d_r_max", "r_cut", "r_max"], 2.5),
    **each(["type_a", "type_b", "p_type", "reaction_id", "bond_id", "bond_type"], 0),
    **each(["gamma", "gamma_rotation", "charge_neutrality_tolerance"], 1.0),
    **each(["name", "species", "source"], "A"),
    **BINS,
    **LINEAR,
    **ACID,
    "time_step": 0.01,
    "box_l": [8.0, 8.0, 8.0],
    "grid_spacing": [4.0, 4.0, 4.0],
    "field": np.ones((5, 5, 5, 3)),
    "particle_scales": [[1, 0.5]],
    "exclusion_radius_per_type": [[1, 0.5]],
    "search_algorithm": "order_n",
    "key": "total",
    "mode": "cpu-simd",
    "acceleration": "cpu-simd",
    "math_mode": "fp64",
    "face": "x",
    "flow": "shear",
    "format": "coo",
    "chain_start": 0,
    "chain_length": 3,
}
SCALAR_GRID = {"field": np.ones((5, 5, 5, 1))}
MESH = {"accuracy": 0.1, "mesh": [8, 8, 8], "cao": 3, "r_cut": 2.5, "alpha": 1.0, "tune": False}
MESH |= {"verbose": False, "epsilon": 0.0, "tune_limits": [4, 16]}
COLUMNS = {
    **each(["v", "f", "ext_force", "omega_body", "torque_lab", "ext_torque"], POINT),
    **each(["rinertia", "gamma", "gamma_rot"], POINT),
    **each(["mass", "q", "vs_distance", "f_swim", "v_swim", "dipole_length"], 1.0),
    **each(["type", "mol_id", "propagation", "vs_reference", "swim_mode"], 1),
    **each(["quat", "vs_direction", "vs_quat"], [1.0, 0.0, 0.0, 0.0]),
    **each(["fix", "rotation"], [True] * 3),
    "is_engine_force_on_fluid": True,
    "lees_edwards_offset": 1.0,
    "bonds": [[[0, [4]]]],
    "exclusions": [[4]],
}
BY_NAME = COLUMNS | BY_NAME | {"id": 2, "values": 1.0}
BY_CLASS = {
    "Analysis": {"p_type": 0},
    "Analysis.min_dist": {"p1": [0], "p2": [1]},
    "BondedInteractions.set": {"bond": made("HarmonicBond")},
    "CudaInitHandle.devices": {"devices": lambda world: [0] * world.ranks()},
    "Operator.algorithm": {"algorithm": "default"},
    "Operator.index_bits": {"index_bits": 64},
    "CellSystem.node_grid": {
        "node_grid": lambda world: world.binding.get(world.target, "node_grid")
    },
    "CellSystem.set_regular_decomposition": {"boundary": "x", "direction": "y"},
    "Callbacks": {"key": 1},
    "Checkpoints": {"path": "state.h5", "extra": 1.0},
    "ContactTimes": {"obs": made("PairwiseDistances")},
    "Context": {"jit_cache_dir": "cache"},
    "Context.compute_capability_target": {"compute_capability_target": [9, 0]},
    "Correlator": {
        "corr_operation": "fcs_acf",
        "tau_lin": 4,
        "args": POINT,
        **each(["compress1", "compress2"], "linear"),
    },
    "CylindricalTransformationParameters": {
        "center": POINT,
        "axis": [0.0, 0.0, 1.0],
        "orientation": [1.0, 0.0, 0.0],
    },
    "ELC": {"actor": made("P3M"), "maxPWerror": 0.1, "gap_size": 2.0},
    "ElectricPotential": SCALAR_GRID,
    "ExpressionField": {"program": np.array([0.0, 5, 0, 0, 0, 6, 0, 0, 0, 7, 0, 0, 2, 4, 0, 1])},
    "H5md": {
        "file_path": lambda world: f"{next(FILE_NUMBERS)}.h5",
        "fields": ["particle.position"],
        "script_path": __file__,
        **{
            f"{name}_unit": "m"
            for name in ["time", "length", "mass", "charge", "velocity", "force"]
        },
    },
    "Hdf5Reader": {"path": "system/arguments/box_l", "row": 0},
    "Hdf5Reader.open": {"path": "state.h5"},
    "IntegratorHandle.run": {"steps": 1},
    "Lease": {"names": ["v"]},
    "LeesEdwards": {"shear_direction": "x", "shear_plane_normal": "y", "protocol": made("Off")},
    "Library": {"name": "cufft"},
    "Operator": {"size": 2, "rows": [0, 1], "columns": [1, 0], "values": [1.0, 2.0]},
    "Operator.arrays": {"triangle": "upper"},
    "Operator.multiply": {"x": [1.0, 2.0]},
    "P3M": MESH,
    "P3MGPU": MESH,
    "ParticleList.add": {"id": 9, "pos": POINT},
    "ParticleList.add_bonds": {"bond": 0, "ids": [[2, 3]]},
    "ParticleList.delete_bonds": {"bond": 0, "ids": [[0, 1]]},
    "ParticleList.get_declared": {"name": "species.A"},
    "ParticleList.set_declared": {"name": "species.A"},
    "Placeholder": {"kind": "bond"},
    "PolymerBuilder": {"beads_per_chain": 3, "start_positions": [POINT]},
    "PotentialField": SCALAR_GRID,
    "Rhomboid": {"a": [1.0, 0.0, 0.0], "b": [0.0, 1.0, 0.0], "c": [0.0, 0.0, 1.0]},
    "System.change_volume_and_rescale_particles": {"d_new": 9.0, "dir": "xyz"},
    "Union": {"shape": lambda world: world.member},
    "VelocityVerletIsotropicNPT": {"barostat": "MTK"},
    **{
        f"{kind}.set_wall_constraints_in_z_direction": {"slab_end_z": 3.0}
        for kind in ("ReactionEnsemble", "ConstantpHEnsemble", "WidomInsertion")
    },
    **{
        f"{kind}Placement.refresh": {"bonds": lambda world: [world.system and world.spring]}
        for kind in ("Bonds", "Angles", "Dihedrals")
    },
}
FILE_NUMBERS = iter(range(10**9))
MEMBERS = {
    "AutoUpdateAccumulators": "TimeSeries",
    "Constraints": "ShapeBasedConstraint",
    "Fluxes": "Fick",
    "Union": "Sphere",
}


def doing(method):
    return lambda world: world.invoke(world.target, method)


def add_species(world):
    world.invoke(world.part("Species"), "add", initial=1.0)


def save(world):
    world.invoke(world.make("Checkpoints"), "save")


PREPARATIONS = {
    "Fluxes": add_species,
    "ParticleList.get_declared": add_species,
    "ParticleList.set_declared": add_species,
    "ParticleList.delete_exclusions": doing("add_exclusions"),
    "Checkpoints.load": save,
    "Hdf5Reader": lambda world: (save(world), world.invoke(world.target, "open")),
    "LeesEdwards.protocol": doing("set_boundary_conditions"),
    "Lease.close": doing("open"),
    "System.number_of_particles": doing("setup_type_map"),
    **each(["ReactionEnsemble", "ConstantpHEnsemble", "WidomInsertion"], doing("add_reaction")),
    **{f"{kind}.remove": doing("add") for kind in (*MEMBERS, "Callbacks")},
    **{f"Constraints.{m}": doing("add") for m in ("total_force", "total_normal_force", "min_dist")},
}


def run(world, _=None):
    return world.run()


def run_with(part, method, name):
    def use(world, thing):
        world.invoke(world.part(part), method, **{name: thing})
        return world.run()

    return use


def run_as(part, name):
    def use(world, thing):
        world.binding.set(world.part(part), name, thing)
        return world.run()

    return use


def use_bond(world, bond):
    kind = bond.table.name
    members = 4 if "Dihedral" in kind else 3 if "Angle" in kind else 2
    world.call(world.part("BondedInteractions"), "add", bond=bond)
    world.call(world.part("ParticleList"), "add_bonds", bond=bond, ids=[[0, 1, 2, 3][:members]])
    return world.run()


def use_shape(world, shape):
    wall = world.make("ShapeBasedConstraint", shape=shape, particle_type=0, penetrable=True)
    return adding("Constraints", "constraint")(world, wall)


def use_flux(world, flux):
    add_species(world)
    world.call(world.part("Fluxes"), "add", flux=flux)
    return world.run()


def use_scheme(world, scheme):
    if scheme.table.name == "BrownianDynamics":
        world.invoke(world.part("Thermostat"), "set_brownian")
    if scheme.table.name == "VelocityVerletIsotropicNPT":
        world.invoke(world.part("Thermostat"), "set_npt")
    return run_as("IntegratorHandle", "integrator")(world, scheme)


def use_system(world, system):
    if system is not world.system:
        world = World(world.binding)
        world.system = system
        world.call(world.part("ParticleList"), "add", pos=POSITIONS)
        world.invoke(world.make("HatInteraction"), "set_params")
        world.binding.set(system, "time_step", 0.01)
    return world.run()


def use_reactions(world, method):
    world.invoke(method, "add_reaction")
    is_widom = method.table.name == "WidomInsertion"
    world.invoke(
        method, "calculate_particle_insertion_potential_energy" if is_widom else "reaction"
    )
    return world.run()


def adding(part, name):
    def use(world, thing):
        world.call(world.part(part), "add", **{name: thing})
        return world.run()

    return use


def calling(method):
    return lambda world, thing: world.invoke(thing, method)


def observe(world, observable):
    return world.call(world.part("Analysis"), "calculate", observable=observable)


def unused(world, thing):
    return []


USES = {
    **each(["part", "pair", "offload"], run),
    **each(["bond", "Placeholder"], use_bond),
    **each(["shape", "Union"], use_shape),
    **each(["field", "ShapeBasedConstraint"], adding("Constraints", "constraint")),
    **each(["observable", "profile", "cylindrical profile", "RDF"], observe),
    **each(
        ["TimeSeries", "MeanVarianceCalculator", "Correlator", "ContactTimes"],
        adding("AutoUpdateAccumulators", "accumulator"),
    ),
    **each(["ReactionEnsemble", "ConstantpHEnsemble", "WidomInsertion"], use_reactions),
    "solver": run_as("Electrostatics", "solver"),
    "boundary": run_with("Boundaries", "set", "boundary"),
    "protocol": run_with("LeesEdwards", "set_boundary_conditions", "protocol"),
    "flux": use_flux,
    "integrator": use_scheme,
    "criterion": calling("clusters"),
    "System": use_system,
    "H5md": calling("write"),
    "Operator": calling("arrays"),
    "CylindricalTransformationParameters": lambda world, frame: observe(
        world, world.make("CylindricalDensityProfile", transform_params=frame)
    ),
    # These hold nothing that a run could use without a GPU.
    **each(["AccelerationModes", "Build", "Checkpoints", "Hdf5Reader", "Lease"], unused),
    **each(["Context", "CudaInitHandle", "Library"], unused),
}
FAMILY_OF = {kind: family for family in USES for kind in _bridge.class_names(family)}
