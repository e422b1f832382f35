"""Every model gives the same trajectory on every engine and number of ranks."""

import functools

import numpy as np
import pytest

from support.engines import SCALAR
from support.processes import WITH_SUPPORT, output, python
from support.scenarios import SCENARIOS, STEPS, assert_close, outcome

every_scenario = pytest.mark.parametrize("name", SCENARIOS)


def after_run(name, engine, *portions):
    system = SCENARIOS[name](engine)
    for steps in portions:
        system.integrator.run(steps)
    return outcome(system)


@functools.cache
def on_the_scalar_engine(name):
    return after_run(name, SCALAR, STEPS)


@every_scenario
def test_an_engine_follows_the_scalar_one(engine, name):
    assert_close(after_run(name, engine, STEPS), on_the_scalar_engine(name), engine.precision)


@every_scenario
def test_the_bits_do_not_depend_on_how_the_steps_are_divided(engine, name):
    whole, divided = after_run(name, engine, 30), after_run(name, engine, 1, 0, 17, 12)
    for key, values in whole.items():
        assert np.array_equal(divided[key], values), key


@pytest.mark.parametrize("name", [name for name in SCENARIOS if "shear" in name])
def test_a_reading_at_the_next_offset_of_the_shear_changes_no_bit(engine, name):
    outcomes = []
    for interval in 1, STEPS:
        system = SCENARIOS[name](engine)
        for _ in range(STEPS // interval):
            system.integrator.run(interval)
            system.analysis.pressure()
        outcomes.append(outcome(system))
    np.testing.assert_equal(*outcomes)


@every_scenario
def test_the_lists_miss_no_pair(engine, name):
    system = SCENARIOS[name](engine)
    system.integrator.run(STEPS)
    kept = system.analysis.energy()["non_bonded"]
    system.cell_system.skin = 0.0
    assert system.analysis.energy()["non_bonded"] == pytest.approx(kept, rel=1e-10)


@pytest.mark.one_rank
@pytest.mark.parametrize("count", [3, 4])
def test_several_ranks_follow_one(count, tmp_path):
    script = f"""if True:
        import sys
        import numpy as np
        from support.engines import VECTOR
        from support.scenarios import SCENARIOS, outcome
        for name, build in SCENARIOS.items():
            system = build(VECTOR)
            system.integrator.run({STEPS})
            np.savez(f"{{sys.argv[1]}}/{{name}}", **outcome(system))
    """
    output(python("-c", script, tmp_path, ranks=count, **WITH_SUPPORT))
    for name in SCENARIOS:
        with np.load(tmp_path / f"{name}.npz") as found:
            assert_close(found, on_the_scalar_engine(name), SCALAR.precision)
