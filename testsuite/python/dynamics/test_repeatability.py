"""How a run is cut into calls, and what is read in between, changes no bit."""

import numpy as np
import pytest

from support.systems import liquid, melt


def nve_liquid(engine):
    return liquid(kT=3.0).build(engine)


def langevin_melt(engine):
    system = melt(shape=(5, 4, 4)).build(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=0.5, seed=7)
    return system


def constrained_melt(engine):
    system = langevin_melt(engine)
    system.force_cap = 150.0
    system.part.by_id(3).fix = [True, False, True]
    system.part.by_id(40).ext_force = [1.0, 2.0, 3.0]
    return system


READS = [
    lambda system: system.analysis.energy(),
    lambda system: system.part.all().pos,
    lambda system: system.analysis.pressure_tensor(),
    lambda system: system.part.by_id(5).f,
    lambda system: system.analysis.min_dist(),
    lambda system: system.integrator.run(0),
    lambda system: system.part.all().pos_folded,
]


def assert_identical(one, other):
    for name in "pos", "v", "f":
        assert np.array_equal(getattr(one.part.all(), name), getattr(other.part.all(), name)), name
    assert one.time == other.time
    assert one.analysis.energy() == other.analysis.energy()


@pytest.mark.parametrize("make_system", [nve_liquid, langevin_melt, constrained_melt])
def test_single_steps_with_reads_between_equal_one_run(engine, make_system):
    whole, pieces = make_system(engine), make_system(engine)
    whole.integrator.run(100)
    for step in range(100):
        READS[step % len(READS)](pieces)
        pieces.integrator.run(1)
    assert_identical(whole, pieces)


def test_runs_of_any_length_add_up(engine):
    lengths = [1, 2, 3, 31, 64, 7, 150, 0, 42]
    whole, pieces = langevin_melt(engine), langevin_melt(engine)
    whole.integrator.run(sum(lengths))
    for steps in lengths:
        pieces.integrator.run(steps)
    assert_identical(whole, pieces)


@pytest.mark.one_rank
def test_ten_thousand_single_steps(engine):
    whole, pieces = langevin_melt(engine), langevin_melt(engine)
    whole.integrator.run(10_000)
    for step in range(10_000):
        pieces.integrator.run(1)
        if step % 10 == 0:
            READS[step % len(READS)](pieces)
    assert_identical(whole, pieces)
