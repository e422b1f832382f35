"""Time series, running moments, and their updates within a run."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

from doppiomd import accumulators, analyze, observables
from support.engines import SCALAR
from support.model import Model
from support.systems import melt


def thermal_melt(engine):
    system = melt().build(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=7)
    return system


def series_of_all_kinds(system):
    ids = range(3, 200, 7)
    limits = {"max_r": 6, "min_z": 0, "max_z": 5, "n_r_bins": 3}
    made = [
        observables.ParticlePositions(ids, system=system),
        observables.ParticleForces(types=[0], system=system),
        observables.ComVelocity(ids, system=system),
        observables.BondAngles(range(5), system=system),
        observables.CylindricalVelocityProfile(ids, system=system, **limits),
        observables.RDF(types1=[0], n_r_bins=8, max_r=2.0, system=system),
        observables.Temperature(system=system),
        observables.Energy(system=system),
        observables.PressureTensor(system=system),
    ]
    return [accumulators.TimeSeries(observable, delta_N=9) for observable in made]


def test_automatic_updates_equal_manual_ones_and_leave_the_trajectory_alone(engine):
    automatic, manual, unobserved = (thermal_melt(engine) for _ in range(3))
    found, expected = series_of_all_kinds(automatic), series_of_all_kinds(manual)
    for series in found:
        automatic.auto_update_accumulators.add(series)
    for steps in 4, 0, 6, 30:
        automatic.integrator.run(steps)
    for steps in 1, 9, 9, 9, 9:
        manual.integrator.run(steps)
        for series in expected:
            series.update()
    for one, other in zip(found, expected, strict=True):
        assert_allclose(one.time_series(), other.time_series(), rtol=1e-12, atol=1e-12)
    unobserved.integrator.run(40)
    assert_array_equal(automatic.part.all().pos, unobserved.part.all().pos)
    assert_array_equal(automatic.part.all().v, unobserved.part.all().v)


def clock(engine):
    """A System, and an observable whose first entry counts its steps."""
    system = Model(100, [[0, 0, 0]], v=[1, 0, 0], time_step=1.0, skin=4.0).build(engine)
    return system, observables.ComPosition(ids=[0], system=system)


def steps_in(series):
    return series.time_series()[:, 0].round().tolist()


def test_each_accumulator_keeps_its_own_schedule(engine):
    system, steps = clock(engine)
    often, seldom = (accumulators.TimeSeries(steps, delta_N) for delta_N in (2, 5))
    members = system.auto_update_accumulators
    members.add(often)
    system.integrator.run(3)
    members.add(seldom)
    assert (len(members), list(members), members[1]) == (2, [often, seldom], seldom)
    system.integrator.run(7)
    members.remove(often)
    seldom.delta_N = 1
    system.integrator.run(6)
    members.clear()
    system.integrator.run(2)
    assert steps_in(often) == [1, 3, 5, 7, 9]
    assert steps_in(seldom) == [4, 9, 14, 15, 16]
    often.clear()
    assert often.time_series().shape == (0, 3)


def test_a_sample_that_fails_leaves_the_others_on_schedule(engine):
    system, steps = clock(engine)
    doomed = system.part.add(pos=[50, 50, 50])
    failing = accumulators.TimeSeries(observables.ComPosition(ids=[doomed.id], system=system), 5)
    sound = accumulators.TimeSeries(steps, 5)
    for member in failing, sound:
        system.auto_update_accumulators.add(member)
    system.integrator.run(7)
    doomed.remove()
    with pytest.raises(RuntimeError, match="1"):
        system.integrator.run(10)
    system.auto_update_accumulators.remove(failing)
    system.integrator.run(10)
    assert steps_in(sound) == [1, 6, 11, 16, 21]


def test_steepest_descent_neither_samples_nor_moves_the_schedule(engine):
    system, steps = clock(engine)
    system.auto_update_accumulators.add(series := accumulators.TimeSeries(steps, delta_N=4))
    system.integrator.run(2)
    system.integrator.set_steepest_descent(f_max=0, gamma=1, max_displacement=0.1)
    system.integrator.run(10)
    system.integrator.set_vv()
    system.integrator.run(4)
    assert steps_in(series) == [1, 5]


def test_an_accumulator_samples_the_system_that_it_is_added_to(engine):
    system, _ = clock(engine)
    _, of_another = clock(engine)
    system.auto_update_accumulators.add(series := accumulators.TimeSeries(of_another))
    system.integrator.run(2)
    series.update()
    assert steps_in(series) == [1, 2, 2]


def test_running_moments(engine):
    system = thermal_melt(engine)
    positions = observables.ParticlePositions(ids=[100, 2, 209])
    series, moments = (
        accumulators.TimeSeries(positions),
        accumulators.MeanVarianceCalculator(positions),
    )
    system.auto_update_accumulators.add(series)
    system.auto_update_accumulators.add(moments)
    system.integrator.run(1)
    assert_array_equal(moments.variance(), np.full((3, 3), np.finfo(float).max))
    system.integrator.run(20)
    samples = series.time_series()
    assert (series.shape(), moments.shape()) == ([21, 3, 3], [3, 3])
    assert_allclose(moments.mean(), samples.mean(axis=0), rtol=1e-13)
    assert_allclose(moments.variance(), samples.var(axis=0, ddof=1), rtol=1e-9)
    assert_allclose(moments.std_error(), samples.std(axis=0, ddof=1) / np.sqrt(21), rtol=1e-9)
    with pytest.warns(Warning, match="too short"):
        moments.blocking_error()


@pytest.mark.one_rank
@pytest.mark.parametrize("memory", [0.0, 0.8, -0.5])
def test_blocking_finds_the_error_of_an_autoregressive_process(memory):
    count, particles = 4000, 40
    noise = np.random.default_rng(1).normal(size=(count + 100, particles, 3))
    system = Model(10, np.zeros((particles, 3))).build(SCALAR)
    velocities, everyone = observables.ParticleVelocities(types=[0]), system.part.all()
    series, moments = (
        accumulators.TimeSeries(velocities),
        accumulators.MeanVarianceCalculator(velocities),
    )
    for sample in lfilter([1], [1, -memory], noise, axis=0)[100:]:
        everyone.v = sample
        series.update()
        moments.update()
    errors = moments.blocking_error()
    assert_array_equal(series.blocking_error(), errors)
    # Blocks of B samples miss memory / (1 - memory^2) / B of the error, which is 2 to 4 % here.
    assert errors.mean() == pytest.approx(1 / (1 - memory) / np.sqrt(count), rel=0.06)
    assert errors.std() < 0.2 * errors.mean()


def test_a_series_of_counts_follows_the_particles_but_one_of_rows_cannot(engine):
    system, _ = clock(engine)
    counts = accumulators.TimeSeries(observables.ParticleCount(types=[0]))
    rows = accumulators.TimeSeries(observables.ParticlePositions(types=[0]))
    system.auto_update_accumulators.add(counts)
    system.auto_update_accumulators.add(rows)
    system.integrator.run(1)
    system.part.add(pos=[90, 90, 90])
    with pytest.raises(RuntimeError, match="changed its size"):
        system.integrator.run(5)
    rows.clear()
    system.integrator.run(1)
    assert counts.time_series().tolist() == [[1], [2], [2]]
    assert rows.shape() == [1, 2, 3]


def test_contact_times(engine):
    system, _ = clock(engine)
    system.part.add(pos=[[5, 0, 0], [12.5, 0, 0], [20, 0, 0]])
    distances = observables.PairwiseDistances(ids=[0], target_ids=[1, 2, 3])
    contacts = accumulators.ContactTimes(obs=distances, delta_N=1, contact_threshold=2.2)
    system.auto_update_accumulators.add(contacts)
    system.integrator.run(20)
    assert contacts.contact_times().tolist() == [4, 3]


@pytest.mark.one_rank
@pytest.mark.parametrize("shape", [(1,), (17,), (16, 3)])
def test_autocorrelation(shape):
    x = np.random.default_rng(1).normal(1, 1, shape)
    expected = [np.sum(x[lag:] * x[: len(x) - lag]) / (len(x) - lag) for lag in range(len(x))]
    assert_allclose(analyze.autocorrelation(x), expected, atol=1e-12)
