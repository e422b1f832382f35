"""The number of threads, and the sharing of work. The `engine` fixture has their physics."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import doppiomd
from support import processes, scenarios
from support.engines import SCALAR, THREADED, VECTOR, Engine
from support.model import wca
from support.systems import liquid

CORES = sorted(os.sched_getaffinity(0))
COUNT = """
import os, sys
os.sched_setaffinity(0, map(int, sys.argv[1].split()))
import numpy as np, doppiomd
system = doppiomd.System([50, 50, 50])
for count in (1000, 99_000):
    system.part.add(pos=np.ones((count, 3)))
    print(system.threads_in_use)
"""


def chosen(cores, ranks=1, OMP_NUM_THREADS=None):
    listed = " ".join(map(str, cores))
    result = processes.python("-c", COUNT, listed, ranks=ranks, OMP_NUM_THREADS=OMP_NUM_THREADS)
    return list(map(int, processes.output(result).split()))


@pytest.mark.one_rank
def test_the_default_follows_size_affinity_variable_and_neighbours():
    two = CORES[:2]
    assert chosen(two) == [1, len(two)]
    assert chosen(two[:1]) == [1, 1]
    assert chosen(two, OMP_NUM_THREADS="5") == [1, 5]
    assert chosen(two, ranks=2) == [1, 1]
    assert chosen(two, ranks=2, OMP_NUM_THREADS="3") == [1, 3]


@pytest.mark.parametrize("threads", [2, 7, 8])
def test_any_count_follows_one_thread_and_repeats(threads):
    outcomes = []
    for count in (1, threads, threads):
        system = scenarios.salt(Engine("cpu-simd", "fp64", count))
        system.integrator.run(10)
        outcomes.append(scenarios.outcome(system))
    np.testing.assert_allclose(outcomes[1]["f"], outcomes[0]["f"], atol=1e-9)
    np.testing.assert_equal(outcomes[2], outcomes[1])


def test_the_count_may_change_between_runs():
    system, reference = (scenarios.walls_and_fields(VECTOR) for _ in range(2))
    for threads in (2, 1, 4, None):
        system.threads = threads
        system.integrator.run(5)
        assert f"threads: {threads or 1} on each" in system.explain()
    reference.integrator.run(20)
    for name, expected in scenarios.outcome(reference).items():
        np.testing.assert_allclose(
            scenarios.outcome(system)[name], expected, atol=1e-9, err_msg=name
        )
    with pytest.raises(ValueError, match="threads"):
        system.threads = 0


def droplet(engine):
    """It fills an eighth of its box, in a corner."""
    model = liquid((12, 12, 12), potentials=wca())
    system = model.build(engine)
    system.box_l = 2 * system.box_l
    return system


def test_a_droplet_is_shared_evenly(ranks):
    system = droplet(VECTOR)
    system.integrator.run(1)
    counts = np.bincount(system.part.all().node, minlength=ranks)
    assert counts.max() < 1.05 * counts.mean()


@pytest.mark.parametrize("shears", [False, True])
def test_uneven_bricks_miss_no_pair_and_restart_bit_for_bit(shears, tmp_path):
    system, reference = droplet(Engine("cpu-simd", "fp64", 2)), droplet(SCALAR)
    for each in (system, reference):
        each.part.all().pos = each.part.all().pos - 3  # across the faces
        if shears:
            scenarios.shear(each, "y", "x")
    system.integrator.run(20)
    system.save(tmp_path / "state.h5")
    copy = doppiomd.load(tmp_path / "state.h5")
    for each in (system, copy):
        each.integrator.run(20)
    np.testing.assert_equal(scenarios.outcome(copy), scenarios.outcome(system))
    reference.integrator.run(40)
    np.testing.assert_allclose(system.part.all().f, reference.part.all().f, atol=1e-8)
    # This one searches with even bricks.
    pairs = system.cell_system.get_pairs(2 ** (1 / 6))
    apart = np.array([system.distance(*map(system.part.by_id, pair)) for pair in pairs])
    expected = np.sum(4 * (apart**-12 - apart**-6) + 1)
    assert system.analysis.energy()["non_bonded"] == pytest.approx(expected, rel=1e-10)


@pytest.mark.one_rank
def test_systems_with_threads_run_side_by_side():
    def outcome(_):
        system = scenarios.salt(THREADED)
        system.integrator.run(20)
        return scenarios.outcome(system)

    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_equal(list(pool.map(outcome, range(3))), [outcome(0)] * 3)


@pytest.mark.one_rank
def test_a_forked_child_can_use_threads_again():
    script = """
import os, doppiomd
system = doppiomd.System([9, 9, 9], time_step=0.01)
system.threads = 3
system.part.add(pos=[1, 1, 1])
system.integrator.run(5)
child = os.fork()
system.integrator.run(5)
if child:
    print(os.waitpid(child, 0)[1], system.step)
"""
    assert processes.output(processes.python("-W", "ignore", "-c", script)) == "0 10\n"


@pytest.mark.one_rank
def test_a_child_that_was_forked_during_a_run_does_not_wait_for_it():
    script = """
import os, threading, doppiomd
busy, idle = (doppiomd.System([9, 9, 9], time_step=0.01) for _ in range(2))
busy.part.add(pos=[1, 1, 1])
is_running = threading.Event()
busy.callbacks.add("report", lambda frame: is_running.set())
threading.Thread(target=busy.integrator.run, args=[10**12], daemon=True).start()
is_running.wait()
if os.fork() == 0:
    print(idle.step, flush=True)
    try:
        busy.step
    except RuntimeError as error:
        print(error, flush=True)
else:
    os.wait()
os._exit(0)
"""
    printed = processes.output(processes.python("-W", "ignore", "-c", script))
    assert printed.startswith("0\nanother thread was using this object when the process was forked")


def test_timings_add_up_and_start_anew(ranks):
    system = scenarios.salt(VECTOR)
    system.integrator.run(30)
    timings = system.timings(reset=True)
    counts = {name: timings.pop(name) for name in ("steps", "list_builds", "messages", "bytes")}
    assert timings.pop("total") == pytest.approx(sum(timings.values()))
    idle = {name for name, seconds in timings.items() if seconds == 0}
    assert idle == {"bonds", "species", "callbacks", "accumulators"}
    assert counts["steps"] == 30
    assert counts["list_builds"] > 0
    assert (counts["bytes"] > 0) == (ranks > 1)
    assert not any(system.timings().values())


def test_explain_names_what_is_slow():
    system = liquid((12, 12, 14)).build(VECTOR)
    system.integrator.run(10)
    assert "slow" not in system.explain()
    system.cell_system.skin = 0.01
    system.integrator.run(10)
    assert "slow: the lists lasted" in system.explain()
    system.cell_system.skin = 3.0
    assert "slow: cell_system.skin is so wide" in system.explain()
    system.acceleration = "none"
    assert "slow: 'none' is the scalar reference" in system.explain()
