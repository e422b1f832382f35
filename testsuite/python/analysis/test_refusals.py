"""Bad input raises the documented error, and leaves the System usable."""

import numpy as np
import pytest

from doppiomd import SimulationError, accumulators, analyze, observables, polymer, shapes
from doppiomd.cluster_analysis import ClusterStructure
from doppiomd.pair_criteria import DistanceCriterion
from support.engines import SCALAR
from support.model import Model

BINS = {f"n_{axis}_bins": 2 for axis in "xyz"}
BINS |= {f"{end}_{axis}": at for axis in "xyz" for end, at in [("min", 0), ("max", 5)]}


def small_system(engine):
    return Model(6, np.arange(12).reshape(4, 3) / 2, types=[0, 0, 1, 1]).build(engine)


@pytest.fixture
def system():
    system = small_system(SCALAR)
    yield system
    assert system.analysis.min_dist() == pytest.approx(1.5 * np.sqrt(3))


def refuses(error, function, *arguments, **keywords):
    with pytest.raises(error):
        function(*arguments, **keywords)


def test_methods(system):
    analysis = system.analysis
    for unknown in -1, 2:
        for name in ["center_of_mass", "angular_momentum", "moment_of_inertia_matrix"]:
            refuses(ValueError, getattr(analysis, name), unknown)
        refuses(ValueError, analysis.gyration_tensor, [0, unknown])
        refuses(ValueError, analysis.min_dist, [0], [unknown])
        refuses(ValueError, analysis.structure_factor, [unknown], 2)
        refuses(ValueError, analysis.distribution, [0], [unknown])
    refuses(ValueError, analysis.gyration_tensor)
    refuses(ValueError, analysis.min_dist, [0])
    refuses(ValueError, analysis.structure_factor, [0], 0)
    refuses(ValueError, analysis.nbhood, [np.nan, 0, 0], 1.0)
    refuses(RuntimeError, analysis.particle_energy, 4)
    for keys in {"r_max": 3.1}, {"r_min": 2, "r_max": 2}, {"r_min": -1}, {"log_flag": 1}:
        refuses(ValueError, analysis.distribution, [0], [1], **keys)
    refuses(ValueError, analysis.distribution, [0], [1], r_bins=0)
    for method in analysis.calc_re, analysis.calc_rg, analysis.calc_rh:
        refuses(RuntimeError, method, 1, 2, 2)
        refuses(RuntimeError, method, 0, 2**31 - 1, 2**31 - 1)
        refuses(ValueError, method, 0, 0, 2)
        refuses(ValueError, method, 0, 2, 0)
    refuses(ValueError, analyze.autocorrelation, np.zeros((2, 2, 2)))


def test_a_chain_with_a_virtual_site_has_no_radius_of_gyration(system):
    system.min_global_cut = 2.7
    system.part.by_id(3).vs_auto_relate_to(2)
    refuses(RuntimeError, system.analysis.calc_rg, 0, 2, 2)


def test_observables(system):
    refuses(RuntimeError, observables.ParticlePositions)
    refuses(RuntimeError, observables.ParticlePositions, ids=[0], types=[0])
    refuses(RuntimeError, observables.ParticlePositions, ids=[0.5])
    refuses(ValueError, observables.ParticleCount, types=[-1])
    refuses(RuntimeError, setattr, observables.ComPosition(ids=[0]), "ids", [1])
    for name, count in [
        ("ParticleDistances", 1),
        ("BondAngles", 2),
        ("CosPersistenceAngles", 2),
        ("BondDihedrals", 3),
    ]:
        refuses(RuntimeError, getattr(observables, name), ids=range(count))
    refuses(RuntimeError, observables.BondAngles(types=[1]).calculate)
    for kind, keys, axis in [
        (observables.DensityProfile, {"ids": [0], **BINS}, "y"),
        (
            observables.CylindricalDensityProfile,
            {"ids": [0], "max_r": 1, "min_z": 0, "max_z": 1},
            "phi",
        ),
        (observables.RDF, {"ids1": [0, 1], "n_r_bins": 2, "max_r": 1}, "r"),
    ]:
        refuses(ValueError, kind, **keys | {f"n_{axis}_bins": 0})
        refuses(ValueError, kind, **keys | {f"n_{axis}_bins": 2**31 - 1})
        refuses(RuntimeError, kind, **keys | {f"min_{axis}": 2, f"max_{axis}": 1})
        refuses(RuntimeError, kind, **keys | {f"min_{axis}": 1, f"max_{axis}": 1})


def test_a_missing_particle_ends_the_run_at_the_sample(engine):
    system = small_system(engine)
    for observable in [
        observables.ParticlePositions(ids=[0, 7]),
        observables.ComVelocity(ids=[7]),
        observables.DensityProfile(ids=[7, 1], **BINS),
        observables.RDF(ids1=[0], ids2=[7], n_r_bins=2, max_r=1),
    ]:
        with pytest.raises(RuntimeError, match="particle 7 does not exist"):
            observable.calculate()
    system.auto_update_accumulators.add(series := accumulators.TimeSeries(observable))
    refuses(RuntimeError, system.integrator.run, 10)
    assert system.step == 1
    system.part.add(id=7, pos=[1, 1, 1])
    system.integrator.run(2)
    assert len(series.time_series()) == 2


def test_accumulators(system):
    one, two = observables.ParticlePositions(ids=[0]), observables.ParticlePositions(ids=[0, 1])
    refuses(ValueError, accumulators.TimeSeries, one, delta_N=0)
    refuses(RuntimeError, accumulators.TimeSeries, obs=3)
    refuses(RuntimeError, accumulators.MeanVarianceCalculator(one).mean)
    refuses(RuntimeError, accumulators.TimeSeries(one).blocking_error)

    keys = {"obs1": one, "corr_operation": "scalar_product", "tau_lin": 4, "tau_max": 1.0}
    refuses(RuntimeError, accumulators.Correlator, tau_lin=4)
    for name in "corr_operation", "compress1", "compress2":
        refuses(ValueError, accumulators.Correlator, **keys | {name: "unknown"})
    for wrong in [
        {"tau_lin": 3},
        {"tau_lin": 0},
        {"tau_max": system.time_step},
        {"tau_max": 1e300},
        {"obs1": observables.ParticlePositions(ids=[])},
        {"obs2": two},
        {"corr_operation": "fcs_acf"},
        {"corr_operation": "fcs_acf", "args": [1, -1, 1]},
        {"corr_operation": "fcs_acf", "args": [1, 1, 1], "obs1": observables.Energy()},
    ]:
        refuses(RuntimeError, accumulators.Correlator, **keys | wrong)

    correlator, members = accumulators.Correlator(**keys), system.auto_update_accumulators
    refuses(RuntimeError, members.remove, correlator)
    members.add(correlator)
    refuses(RuntimeError, members.add, correlator)
    refuses(RuntimeError, members.add, one)
    faster = SCALAR.system([6] * 3, time_step=system.time_step / 2)
    refuses(RuntimeError, faster.auto_update_accumulators.add, correlator)
    refuses(IndexError, members.__getitem__, 1)
    correlator.finalize()
    refuses(RuntimeError, correlator.finalize)
    refuses(RuntimeError, correlator.update)
    refuses(RuntimeError, system.integrator.run, 1)


def test_clusters(system):
    criterion = DistanceCriterion(cut_off=1.0)
    refuses(ValueError, criterion.decide, 0, system.part.by_id(1))
    refuses(RuntimeError, criterion.decide, 0, 9)
    refuses(ValueError, DistanceCriterion, cut_off=-1.0)
    refuses(SimulationError, ClusterStructure().run_for_all_pairs)
    structure = ClusterStructure(criterion, system)
    structure.run_for_all_pairs()
    refuses(IndexError, structure.cid_for_particle, 0)
    refuses(TypeError, structure.cid_for_particle, "0")
    refuses(IndexError, structure.clusters.__getitem__, 1)


def test_polymers(system):
    build = polymer.linear_polymer_positions
    keys = {"n_polymers": 2, "beads_per_chain": 5, "bond_length": 1.0, "seed": 1}
    for wrong in [
        {"n_polymers": 0},
        {"beads_per_chain": 0},
        {"bond_length": -1},
        {"min_distance": -1},
        {"bond_angle": 3.2},
        {"max_tries": 0},
        {"start_positions": [[1, 1, 1]]},
        {"start_positions": [[1, 1, 1], [np.nan, 1, 1]]},
        {"n_polymers": 2**30, "beads_per_chain": 2**30},
    ]:
        refuses(ValueError, build, **keys | wrong)
    for impossible in [
        {"min_distance": 1.1},
        {"min_distance": 0.5, "start_positions": [[0, 0.5, 1], [4, 1, 1]]},
        {"min_distance": 0.5, "start_positions": [[4, 1, 1], [4, 1, 1]]},
        {"min_distance": 1.0, "bond_angle": 0.1, "max_tries": 100},
        {"min_distance": 1.0, "beads_per_chain": 400, "max_tries": 100},
        {"min_distance": 1.0, "beads_per_chain": 10**6, "max_tries": 300},
    ]:
        refuses(RuntimeError, build, **keys | impossible)
    system.constraints.add(shape=shapes.Wall(normal=[0, 0, 1], dist=7))
    refuses(RuntimeError, build, **keys, respect_constraints=True)

    refuses(TypeError, polymer.setup_diamond_polymer, system, MPC=3)
    with pytest.raises(RuntimeError, match="cubic box"):
        polymer.setup_diamond_polymer(SCALAR.system([5, 5, 6]), no_bonds=True)
