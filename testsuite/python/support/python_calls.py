"""A valid call of each public function that is written in Python, and not made from a table.

A key of `CALLS` is the path to a function from a Scene. An example that is a function is called
with the Scene, and one whose name has a star is passed by position. A name that the function does
not have goes to its `*arguments` or `**keywords`.
"""

import io
import os
import signal
import tempfile
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import doppiomd
import doppiomd.checkpointing
import doppiomd.io.writer.vtf
import doppiomd.plotting
from support.bindings import RefusedError
from support.valid_calls import POINT, POSITIONS, TABLE


class Scene:
    """Six particles with a spring and a pair potential. The rest is made when first needed."""

    doppiomd = doppiomd
    h5md, vtf = doppiomd.io.writer.h5md, doppiomd.io.writer.vtf

    def __init__(self):
        os.chdir(tempfile.mkdtemp(dir=Path.cwd().parent))
        self.system = doppiomd.System(box_l=[8, 8, 8], time_step=0.01)
        self.system.part.add(pos=POSITIONS, type=[0, 0, 0, 0, 1, 1], rotation=[True] * 3)
        self.first, self.second = self.system.part.by_ids([0, 1])
        self.some = self.system.part.by_ids([0])
        self.spring = doppiomd.interactions.HarmonicBond(k=1, r_0=1)
        self.system.bonded_inter.add(self.spring)
        self.first.add_bond((self.spring, 1))
        self.first.add_exclusion(1)
        self.pair = self.system.non_bonded_inter[0, 0]
        self.pair.gaussian.set_params(eps=1, sig=1, cutoff=1.5)
        self.criterion = doppiomd.pair_criteria.DistanceCriterion(cut_off=3.0)
        self.results = []

    def use(self, _):
        try:
            self.system.integrator.run(2)
        except doppiomd.SimulationError as error:
            raise RefusedError(error) from None
        return [*self.results, self.system.analysis.energy()["total"]]

    @cached_property
    def structure(self):
        made = doppiomd.cluster_analysis.ClusterStructure(self.criterion)
        made.run_for_all_pairs()
        return made

    @cached_property
    def cluster(self):
        return self.structure.clusters[1]

    @cached_property
    def solver(self):
        return doppiomd.electrostatics.DH(prefactor=1, kappa=1, r_cut=2)

    @cached_property
    def actors(self):
        self.system.actors.add(self.solver)
        return self.system.actors

    @cached_property
    def callbacks(self):
        self.system.callbacks.add("idle", idle)
        return self.system.callbacks

    @cached_property
    def constraints(self):
        self.system.constraints.add(doppiomd.constraints.Gravity(g=POINT))
        return self.system.constraints

    @cached_property
    def wall(self):
        return doppiomd.shapes.Wall(normal=[0, 0, 1], dist=-1)

    @cached_property
    def species(self):
        self.system.species.add("A", types=[0])
        return self.system.species

    @cached_property
    def declared(self):
        self.system.particle_parameters.add("size", default=1.0)
        return self.some.parameters

    @cached_property
    def sites(self):
        self.system.virtual_sites = doppiomd.virtual_sites.VirtualSitesRelative()
        return self.system.virtual_sites

    @cached_property
    def assign_have_quaternion(self):
        return partial(setattr, self.sites, "have_quaternion")

    def _method(self, kind, **settings):
        made = getattr(doppiomd.reaction_methods, kind)(kT=1, seed=1, **settings)
        gamma = {"gamma": 1} if settings else {}
        sides = {name: ACID[name] for name in ACID if "coeff" not in name or "pH" not in kind}
        made.add_reaction(**gamma, **sides)
        return made

    @cached_property
    def ensemble(self):
        return self._method("ReactionEnsemble", exclusion_range=0.1)

    @cached_property
    def in_trial(self):
        while not self.ensemble._propose(self.system):
            pass
        return self.ensemble

    @cached_property
    def titration(self):
        return self._method("ConstantpHEnsemble", exclusion_range=0.1, constant_pH=1)

    @cached_property
    def widom(self):
        return self._method("WidomInsertion")

    @cached_property
    def operator(self):
        return doppiomd.sparse.Operator(3, [0, 1], [1, 2], [1.0, 2.0])

    @cached_property
    def profile(self):
        bounds = {f"{end}_{axis}": 8 * (end == "max") for end in ("min", "max") for axis in "xyz"}
        return doppiomd.observables.DensityProfile(
            types=[0], n_x_bins=4, n_y_bins=1, n_z_bins=1, **bounds
        )

    @cached_property
    def rdf(self):
        return doppiomd.observables.RDF(ids1=[0, 1, 2], max_r=2, n_r_bins=4)

    def _sampled(self, kind, **settings):
        made = kind(doppiomd.observables.ParticlePositions(ids=[0, 1]), **settings)
        for _ in range(3):
            made.update()
        return made

    @cached_property
    def series(self):
        return self._sampled(doppiomd.accumulators.TimeSeries)

    @cached_property
    def mean(self):
        return self._sampled(doppiomd.accumulators.MeanVarianceCalculator)

    @cached_property
    def correlator(self):
        settings = {"tau_lin": 4, "tau_max": 1, "corr_operation": "componentwise_product"}
        return self._sampled(doppiomd.accumulators.Correlator, **settings)

    @cached_property
    def checkpoint(self):
        made = doppiomd.checkpointing.Checkpoint("kept")
        made.register("POINT")
        made.save(0)
        return made

    @cached_property
    def mpiio(self):
        made = doppiomd.io.mpiio.Mpiio(self.system)
        made.write("stored", positions=True, velocities=True, types=True, bonds=True)
        return made

    @cached_property
    def saved(self):
        self.system.save("saved.h5")
        return "saved.h5"

    @cached_property
    def written(self):
        doppiomd.io.write(self.system, "written.xyz")
        return "written.xyz"


def idle(*_):
    pass


def observable(_):
    return doppiomd.observables.ParticlePositions(ids=[0, 1])


def the(name):
    return lambda scene: getattr(scene, name)


def just(value):
    return lambda _: value


ACID = {
    "reactant_types": [0],
    "reactant_coefficients": [1],
    "product_types": [1, 2],
    "product_coefficients": [1, 1],
    "default_charges": {0: 0.0, 1: -1.0, 2: 1.0},
    "check_for_electroneutrality": True,
}
SYSTEM = {"system": the("system")}
AXES = {"ax": lambda _: Figure().add_subplot()}
STYLED = AXES | {"alpha": 0.5}
TABULATED = {"*min": 0.0, "max": 2.0, "energy": [1.0], "force": [1.0]}
BINS = {"n_r_bins": 2, "max_r": 2.0, "min_z": 0.0, "max_z": 2.0}
TWO = {"p1": the("first"), "p2": the("second")}
TYPES = {"types": [0, 1]}
BODY = {"positions": POSITIONS, "masses": [1.0] * len(POSITIONS)}
FIELDS = dict.fromkeys(["positions", "velocities", "types", "bonds"], True)
GRID = {"box_size": [8.0] * 3, "grid_spacing": [4.0] * 3}
VTF = SYSTEM | {"fp": lambda _: io.StringIO()} | TYPES

CALLS = {
    **{
        f"doppiomd.acceleration.{name}": {"mode": "none"}
        for name in ("parse", "name", "is_gpu", "is_available", "fallback")
    },
    **{
        f"doppiomd.cuda_init.{name}": {"id": 0}
        for name in ("device_name", "total_memory", "is_supported")
    },
    **{
        f"system.analysis.{name}": {"remove_flow": False}
        for name in ("energy", "pressure", "pressure_tensor")
    },
    **{
        f"{owner}.{name}": examples
        for owner in ("first", "some")
        for name, examples in {
            "update": {"new_properties": {"mass": 2.0}},
            "add_bond": {"bond": [0, 2]},
            "delete_bond": {"bond": [0, 1]},
            "add_exclusion": {"partner": 2},
            "delete_exclusion": {"partner": 1},
        }.items()
    },
    "first.rotate": {"axis": POINT, "angle": 1.0},
    "first.convert_vector_body_to_space": {"vec": POINT},
    "first.convert_vector_space_to_body": {"vec": POINT},
    "second.vs_auto_relate_to": {
        "rel_to": 2,
        "override_cutoff_check": False,
        "couple_to_lb": False,
        "couple_to_langevin": False,
    },
    "system.part.add": {"*properties": {"pos": POINT}, "q": 1.0},
    "system.part.by_id": {"p_id": 0},
    "system.part.by_ids": {"ids": [0, 1]},
    "system.part.select": {"*condition": just(bool), "type": 0, "q": 0.0, "pos": POINT}
    | {"fix": [False] * 3, "exclusions": [1]},
    "system.part.writevtk": {"fname": "out.vtk"} | TYPES,
    "system.part.lease": {"*names": "pos"},
    "system.part.__contains__": {"*particle": 0},
    "some.__contains__": {"*particle": 0},
    "declared.__getitem__": {"*name": "size"},
    "declared.__setitem__": {"*name": "size", "*values": 2.0},
    "declared.__contains__": {"*name": "size"},
    "declared.get": {"*name": "size", "*default": 1.0},
    "species.__getitem__": {"*name": "A"},
    "system.non_bonded_inter.__getitem__": {"*types": [0, 1]},
    "system.bonded_inter.__getitem__": {"*bond_id": 0},
    "system.bonded_inter.__setitem__": {"*bond_id": 0, "*bond": the("spring")},
    "system.bonded_inter.__delitem__": {"*bond_id": 0},
    "system.bonded_inter.__contains__": {"*bond": 0},
    "system.boundaries.__getitem__": {"*face": "x-"},
    "system.boundaries.__setitem__": {
        "*face": "x",
        "*boundary": lambda _: doppiomd.boundaries.Open(),
    },
    "constraints.__getitem__": {"*index": 0},
    "actors.__getitem__": {"*index": 0},
    "actors.__delitem__": {"*index": 0},
    "structure.clusters.__getitem__": {"*cluster_id": 1},
    "structure.clusters.__contains__": {"*cluster_id": 1},
    "system.change_volume_and_rescale_particles": {"*d_new": 9.0, "dir": "x"},
    "assign_have_quaternion": {"*have_quaternion": True},
    "system.integrator.set_steepest_descent": {
        "*f_max": 0.0,
        "gamma": 1.0,
        "max_displacement": 0.1,
    },
    "system.integrator.set_isotropic_npt": {"*ext_pressure": 1.0, "piston": 1.0},
    "system.offload.bonds.refresh": {"*bonds": 0},
    "constraints.add": {"shape": the("wall"), "particle_type": 0},
    "wall.set_params": {"dist": -2.0},
    "criterion.set_params": {"cut_off": 2.0},
    "solver.set_params": {"check_neutrality": False, "charge_neutrality_tolerance": 1.0},
    "sites.set_params": {"have_quaternion": True},
    "pair.tabulated.set_params": TABULATED,
    "checkpoint.register": {"*names": "TABLE"},
    "checkpoint.unregister": {"*names": "POINT"},
    "doppiomd.System": {"*box_l": [8.0] * 3, "time_step": 0.01},
    "doppiomd.interactions.TabulatedDistance": TABULATED,
    "doppiomd.accumulators.TimeSeries": {"*obs": observable, "delta_N": 1},
    "doppiomd.accumulators.Correlator": {"*obs1": observable, "tau_lin": 4, "tau_max": 1.0}
    | {"corr_operation": "componentwise_product"},
    "doppiomd.code_features.has_features": {"*names": "WCA"},
    "doppiomd.code_features.assert_features": {"*names": ["WCA"]},
    "doppiomd.code_features.missing_features": {"*names": ["WCA"]},
    "system.save": {"path": "out.h5", "extra": {"turn": 1}},
    "system.distance": TWO,
    "system.distance_vec": {"p1": POINT, "p2": POINT},
    "system.velocity_difference": TWO,
    "system.rotate_system": {"phi": 1.0, "theta": 1.0, "alpha": 1.0},
    "system.auto_exclusions": {"distance": 1},
    "system.integrator.run": {"*steps": 1, "recalc_forces": False, "progress": False},
    "system.cell_system.set_regular_decomposition": {
        "use_verlet_lists": True,
        "fully_connected_boundary": {"boundary": "y", "direction": "x"},
    },
    "system.cell_system.get_pairs": {"distance": 1.2} | TYPES,
    "system.cell_system.get_neighbors": {"particle": 0, "distance": 1.2},
    "system.cell_system.tune_skin": {
        "min_skin": 0.1,
        "max_skin": 0.4,
        "tol": 0.1,
        "int_steps": 1,
        "adjust_max_skin": True,
    },
    "system.analysis.gyration_tensor": {"p_type": [0]},
    "system.analysis.normal_modes": {"k": 1, "tolerance": 1e-8, "max_iterations": 100},
    "system.analysis.particle_energy": {"particle": 0},
    "system.actors.add": {"actor": the("solver")},
    "actors.remove": {"actor": the("solver")},
    "system.auto_update_accumulators.add": {"accumulator": the("series")},
    "system.constraints.add": {"*constraint": lambda _: doppiomd.constraints.Gravity(g=POINT)},
    "callbacks.add": {"name": "other", "function": just(idle), "arrays": "numpy"},
    "callbacks.remove": {"name": "idle"},
    "pair.expression.set_params": {"energy": "k - r", "cutoff": 1.0, "k": 1.0},
    "criterion.decide": {"p1": 0, "p2": 1} | SYSTEM,
    "structure.set_params": {"pair_criterion": the("criterion")},
    "structure.cid_for_particle": {"p": 0},
    "cluster.fractal_dimension": {"dr": 0.0},
    "ensemble.add_reaction": {"gamma": 1.0} | ACID,
    "titration.add_reaction": {"gamma": 1.0} | ACID,
    "widom.add_reaction": ACID,
    "ensemble.set_wall_constraints_in_z_direction": {"slab_start_z": 1.0, "slab_end_z": 2.0},
    "ensemble.set_cylindrical_constraint_in_z_direction": {
        "center_x": 4.0,
        "center_y": 4.0,
        "radius": 1.0,
    },
    "ensemble.displacement_mc_move_for_particles_of_type": {
        "type_mc": 1,
        "particle_number_to_be_changed": 1,
    },
    "ensemble.delete_particle": {"p_id": 5},
    "in_trial.calculate_acceptance_probability": {"reaction_id": 0, "E_pot_diff": 1.0},
    "ensemble.reaction": {"steps": 1, "reaction_steps": 1},
    "widom.calculate_particle_insertion_potential_energy": {"reaction_id": 0},
    "widom.calculate_excess_chemical_potential": {
        "particle_insertion_potential_energy_samples": [*TABLE, *POINT],
        "N_blocks": 2,
    },
    "operator.arrays": {"base": 0, "triangle": "upper"},
    "operator.matvec": {"operand": POINT},
    "operator.rmatvec": {"operand": POINT},
    "profile.plot": STYLED | {"along": "x"},
    "rdf.plot": STYLED,
    "mean.plot": STYLED,
    "series.plot": STYLED | {"index": 0},
    "correlator.plot": STYLED | {"index": 0},
    "checkpoint.save": {"checkpoint_index": 1},
    "checkpoint.load": {"checkpoint_index": 0},
    "checkpoint.register_signal": {"signum": int(signal.SIGUSR1)},
    "mpiio.write": {"prefix": "out"} | FIELDS,
    "mpiio.read": {"prefix": "stored"} | FIELDS,
    "h5md.UnitSystem": {"mass": "u", "length": "nm", "time": "ps", "charge": "e"},
    "h5md.H5md": {
        "file_path": "out.h5",
        "unit_system": lambda scene: scene.h5md.UnitSystem(),
        "fields": ["all"],
        "chunk_size": 4,
        "compression": 1,
        "float32": False,
        "ids": [0, 1],
    }
    | TYPES
    | SYSTEM,
    "vtf.vtf_pid_map": SYSTEM | TYPES,
    "vtf.writevsf": VTF,
    "vtf.writevcf": VTF,
    "doppiomd.load": {"path": the("saved")},
    "doppiomd.io.frames": {"path": the("written"), "format": "xyz"},
    "doppiomd.io.read": {"path": the("written"), "format": "xyz", "box_l": [8.0] * 3, "frame": 0},
    "doppiomd.io.write": SYSTEM | {"path": "out.xyz", "format": "xyz", "append": False},
    "doppiomd.io.mpiio.Mpiio": SYSTEM,
    "doppiomd.checkpointing.Checkpoint": {"checkpoint_id": "run", "checkpoint_path": "runs"},
    "doppiomd.checkpointing.on_signal": {"signum": int(signal.SIGUSR1), "save": just(idle)},
    "doppiomd.analyze.autocorrelation": {"time_series": TABLE},
    "doppiomd.cluster_analysis.ClusterStructure": {"pair_criterion": the("criterion")} | SYSTEM,
    "doppiomd.observables.ComPosition": {"ids": [0]} | SYSTEM,
    "doppiomd.observables.ParticleForces": {"*ids": [0]},
    "doppiomd.observables.CylindricalDensityProfile": {"*ids": [0]} | BINS,
    "doppiomd.reaction_methods.WidomInsertion": {"*kT": 1.0, "seed": 1} | SYSTEM,
    "doppiomd.constraints.PotentialField": {
        "field": np.ones((4, 4, 4, 1)),
        "grid_spacing": [4.0] * 3,
        "default_scale": 1.0,
        "particle_scales": {0: 2.0},
    },
    "doppiomd.constraints.PotentialField.required_dims": GRID,
    "doppiomd.constraints.PotentialField.field_coordinates": GRID,
    "doppiomd.constraints.PotentialField.field_from_fn": GRID | {"f": just(np.sum), "codim": 1},
    "doppiomd.gpu.Context": {"device": 0, "stream": 0, "cublas": 16, "cusolver": 16}
    | {"jit_cache_dir": "kernels", "jit_threads": 1},
    "doppiomd.interactions.ExpressionBond": {"energy": "k * r**2", "k": 1.0},
    "doppiomd.utils.handle_errors": {"message": "set-up"},
    "doppiomd.math.calc_quaternions_from_angles": {"polar_angle": 1.0, "azimuthal_angle": 1.0},
    "doppiomd.rotation.matrix_to_quat": {"m": np.eye(3)},
    "doppiomd.rotation.inertia_tensor": BODY,
    "doppiomd.rotation.diagonalized_inertia_tensor": BODY,
    "doppiomd.virtual_sites.VirtualSitesRelative": {
        "have_quaternion": True,
        "override_cutoff_check": False,
    },
    "doppiomd.polymer.linear_polymer_positions": SYSTEM
    | {"*n_polymers": 1, "beads_per_chain": 2, "bond_length": 1.0, "seed": 1},
    "doppiomd.polymer.setup_diamond_polymer": SYSTEM
    | {"bond": the("spring"), "MPC": 2, "dist_cM": 1, "start_id": 10, "no_bonds": False}
    | {"val_cM": 1.0, "val_nodes": 1.0, "type_nodes": 2, "type_nM": 3, "type_cM": 4},
    "doppiomd.plotting.pair_potential": STYLED
    | {"potential": the("pair"), "r_min": 0.5, "r_max": 2.0, "force": False},
    "doppiomd.plotting.snapshot": SYSTEM
    | AXES
    | {"along": "z", "slab": [0.0, 4.0], "diameter": 0.5, "bonds": True},
}
