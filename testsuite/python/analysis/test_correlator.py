"""The multiple-tau correlator, against its definition and against diffusion."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from doppiomd import accumulators, observables
from support.engines import SCALAR
from support.systems import ideal_gas

WIDTHS = np.array([1.0, 2.0, 3.0])
OPERATIONS = {
    "scalar_product": lambda a, b: (a * b).sum(axis=(1, 2))[:, None],
    "componentwise_product": lambda a, b: a * b,
    "square_distance_componentwise": lambda a, b: (a - b) ** 2,
    "tensor_product": lambda a, b: np.einsum("tij,tkl->tijkl", a, b).reshape(-1, 6, 6),
    "fcs_acf": lambda a, b: np.exp(-(((a - b) / WIDTHS) ** 2).sum(axis=2)),
}
COMPRESSIONS = {
    "discard2": lambda earlier, later: earlier,
    "discard1": lambda earlier, later: later,
    "linear": lambda earlier, later: (earlier + later) / 2,
}


def by_definition(a, b, operation, compressions, p, longest, is_finalized):
    """The lags in samples, the number of pairs at each, and their averages."""
    p = 2 * int(np.ceil(longest / 2)) if p == 1 else p
    levels = 1 if longest < p else int(np.ceil(1 + np.log2(longest / (p - 1))))
    rows = []
    for level in range(levels):
        for lag in range(p // 2 + 1 if level else 0, p + 1):
            count = max(len(a) - lag, 0)
            terms = OPERATIONS[operation](a[:count], b[lag:])
            rows.append((lag << level, count, terms.sum(axis=0) / max(count, 1)))
        end = 2 * (len(a) // 2 if is_finalized else max(0, (len(a) - p) // 2))
        a, b = (
            COMPRESSIONS[how](x[0:end:2], x[1:end:2])
            for x, how in zip((a, b), compressions, strict=True)
        )
    return map(np.array, zip(*rows, strict=True))


def check(engine, cases, p, longest, samples, delta_N):
    system = ideal_gas(4, kT=1.0).build(engine)
    system.time_step = 1 / 64  # so that tau_max is an exact multiple
    system.thermostat.set_langevin(kT=1.0, gamma=10.0, seed=1)
    first, second = (observables.ParticleVelocities(ids) for ids in ([0, 1], [3, 1]))
    series = [accumulators.TimeSeries(observable, delta_N) for observable in (first, second)]
    correlators = [
        accumulators.Correlator(
            first, operation, p, longest * delta_N / 64, delta_N, second, *compressions, WIDTHS
        )
        for operation, compressions in cases
    ]
    for accumulator in series + correlators:
        system.auto_update_accumulators.add(accumulator)
    system.integrator.run(samples * delta_N)
    a, b = (one.time_series() for one in series)
    for correlator, case in zip(correlators, cases, strict=True):
        for is_finalized in False, True:
            if is_finalized:
                correlator.finalize()
            lags, sizes, averages = by_definition(a, b, *case, p, longest, is_finalized)
            assert_array_equal(correlator.lag_times(), lags * delta_N / 64)
            assert_array_equal(correlator.sample_sizes(), sizes)
            assert correlator.shape() == list(averages.shape)
            assert_allclose(correlator.result(), averages, rtol=1e-12, atol=1e-13)


def test_every_operation_and_compression(engine):
    pairs = [("discard2", "discard1"), ("discard1", "linear"), ("linear", "discard2")]
    cases = [(operation, pair) for operation in OPERATIONS for pair in pairs]
    check(engine, cases, p=4, longest=20, samples=45, delta_N=2)


@pytest.mark.one_rank
@settings(max_examples=60)
@given(
    case=st.tuples(
        st.sampled_from(list(OPERATIONS)), st.tuples(*[st.sampled_from(list(COMPRESSIONS))] * 2)
    ),
    p=st.sampled_from([1, 2, 4, 6, 16]),
    longest=st.integers(3, 200).map(lambda halves: halves / 2),
    samples=st.integers(0, 150),
    delta_N=st.integers(1, 3),
)
def test_any_depth_and_length(case, p, longest, samples, delta_N):
    check(SCALAR, [case], p, longest, samples, delta_N)


def test_a_new_time_step_draws_one_warning():
    system = ideal_gas(2).build(SCALAR)
    positions = observables.ParticlePositions(ids=[0, 1])
    system.auto_update_accumulators.add(
        accumulators.Correlator(positions, "scalar_product", 4, 1.0, 1)
    )
    system.integrator.run(2)
    system.time_step /= 10
    with pytest.warns(RuntimeWarning, match="time_step.*lag_times"):
        system.integrator.run(2)
    system.integrator.run(2)


def test_defaults_and_the_squared_widths():
    system = ideal_gas(2).build(SCALAR)
    positions = observables.ParticlePositions(ids=[0, 1])
    correlator = accumulators.Correlator(positions, "fcs_acf", 4, 1.0, 1, args=WIDTHS)
    assert (correlator.obs2, correlator.compress2) == (positions, "discard2")
    assert_array_equal(correlator.args, WIDTHS**2)
    correlator.args = [4, 1, 1]
    correlator.update()
    system.part.by_id(0).pos = system.part.by_id(0).pos + np.array([1, 0, 0])
    correlator.update()
    assert correlator.result()[1] == pytest.approx([np.exp(-1 / 4), 1])


def test_free_particles_diffuse_as_langevin_says(engine):
    kT, gamma, mass, count = 1.5, 4.0, 2.0, 1000
    system = ideal_gas(count, kT, mass).build(engine)
    system.time_step = 0.02
    system.thermostat.set_langevin(kT=kT, gamma=gamma, seed=2)
    lags = {"tau_lin": 8, "tau_max": 2.5, "delta_N": 5}
    spread = accumulators.Correlator(
        observables.ParticlePositions(types=[0]), "square_distance_componentwise", **lags
    )
    memory = accumulators.Correlator(
        observables.ParticleVelocities(types=[0]), "scalar_product", **lags
    )
    system.auto_update_accumulators.add(spread)
    system.auto_update_accumulators.add(memory)
    system.integrator.run(400)
    spread.finalize()
    memory.finalize()
    t, relaxation = spread.lag_times(), mass / gamma
    decay = np.exp(-t / relaxation)
    # Even a single origin of time would give each average this standard error.
    error = np.sqrt(2 / (3 * count))
    expected = 2 * kT / gamma * (t - relaxation * (1 - decay))
    assert_allclose(spread.result().mean(axis=(1, 2)), expected, rtol=2 * error)
    assert_allclose(memory.result()[:, 0] * mass / (3 * count * kT), decay, atol=2 * error)
