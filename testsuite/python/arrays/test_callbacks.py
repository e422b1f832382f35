"""Forces from a script's functions, against the same forces built in."""

import signal
from pathlib import Path

import numpy as np
import pytest

import doppiomd
from doppiomd import constraints, reaction_methods
from support import processes, scenarios
from support.engines import VECTOR
from support.libraries import LIBRARIES, on_host
from support.systems import liquid

K = 0.3


def trap(frame):
    """It drifts along x."""
    x = frame.pos[:, 0] - frame.time
    frame.f[:, 0] -= K * x
    frame.energy += K / 2 * (x**2).sum()


def open_liquid(engine):
    system = scenarios.soft_liquid(engine)
    system.periodicity = [False, True, True]
    system.part.by_id(17).remove()
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=5)
    return system


def trapped(engine, function=trap):
    system = open_liquid(engine)
    system.callbacks.add("trap", function)
    return system


@pytest.mark.parametrize("library", LIBRARIES)
def test_it_acts_like_the_same_field(engine, library):
    pytest.importorskip(library)
    system, reference = open_liquid(engine), open_liquid(engine)
    system.callbacks.add("trap", trap, arrays=library)
    system.callbacks.add("again", trap)
    reference.constraints.add(constraints.ExpressionField("k * (x - t)**2", k=K))
    for each in (system, reference):
        each.integrator.run(40)
    for name in ("pos", "v", "f"):
        found, expected = (getattr(each.part.all(), name) for each in (system, reference))
        np.testing.assert_allclose(found, expected, atol=1e3 * engine.precision)
    energies = [each.analysis.energy()["external_fields"] for each in (system, reference)]
    assert energies[0] == pytest.approx(energies[1], rel=engine.precision)


@pytest.mark.parametrize("library", LIBRARIES)
def test_what_it_sees_and_may_keep(engine, ranks, library):
    pytest.importorskip(library)
    system, frames, positions = scenarios.sheared_molecules(engine), [], []
    system.callbacks.add("look", frames.append, arrays=library)
    system.integrator.run(0)
    for _ in range(12):
        system.integrator.run(1)
        positions.append(system.part.all().pos)
    assert [frame.step for frame in frames] == list(range(13))
    assert (frames[-1].time, frames[-1].box_l) == (system.time, tuple(system.box_l))
    np.testing.assert_allclose([on_host(frame.pos) for frame in frames[1:]], positions, atol=1e-12)
    if library == "torch":
        assert frames[0].pos.is_cuda == (engine.on_gpu and ranks == 1)
    system.analysis.energy()
    assert [frame.wants_energy for frame in frames[-2:]] == [False, True]


def test_adding_and_removing_reach_the_forces(engine):
    system = engine.system([4, 4, 4], time_step=0.01)
    particle = system.part.add(pos=[1, 1, 1])
    for push in (1.0, 2.0):
        system.callbacks.add("push", lambda frame, push=push: setattr(frame, "f", [[push, 0, 0]]))
        system.integrator.run(0)
        assert (particle.f[0], list(system.callbacks)) == (push, ["push"])
    system.callbacks.remove("push")
    system.integrator.run(0)
    assert (particle.f[0], len(system.callbacks)) == (0, 0)


class Failure(Exception):
    pass


def test_an_exception_ends_the_run_at_its_step(engine):
    def fail_at_seven(frame):
        if frame.step == 7:
            raise Failure

    system = trapped(engine, fail_at_seven)
    with pytest.raises(Failure) as error:
        system.integrator.run(100)
    assert (system.step, error.traceback[-1].name) == (7, "fail_at_seven")
    with pytest.raises(Failure):
        system.analysis.energy()
    system.callbacks.add("trap", trap)
    system.integrator.run(3)
    assert np.isfinite(system.analysis.energy()["total"])


def test_misuse_is_an_error_and_no_hang(engine):
    system = open_liquid(engine)
    for function, message in [
        (lambda frame: system.part.all().pos, "a callback cannot use"),
        (lambda frame: frame.f, "return nothing"),
        (lambda frame: frame.f.fill(np.nan), "not finite"),
    ]:
        system.callbacks.add("bad", function)
        with pytest.raises(Exception, match=message):
            system.integrator.run(5)
    system.callbacks.add("bad", lambda frame: setattr(frame, "energy", np.nan))
    with pytest.raises(ValueError, match="'bad' has given the energy nan"):
        system.analysis.energy()
    with pytest.raises(ValueError, match="arrays must be one of"):
        system.callbacks.add("bad", trap, arrays="jax")
    with pytest.raises(TypeError, match="callable"):
        system.callbacks.add("bad", None)


def test_what_would_miss_its_share_is_refused():
    system = liquid().build(VECTOR)
    system.callbacks.add("trap", trap)
    ensemble = reaction_methods.ReactionEnsemble(kT=1.0, exclusion_range=0.0, seed=1)
    with pytest.raises(RuntimeError, match="callback 'trap'"):
        ensemble.displacement_mc_move_for_particles_of_type(type_mc=0)
    with pytest.raises(RuntimeError, match="no Hessian for callbacks"):
        system.analysis.hessian()
    scenarios.hold_pressure(system)
    with pytest.raises(RuntimeError, match="cannot run with callbacks"):
        system.integrator.run(1)


def test_ctrl_c_within_it_costs_no_force(engine):
    pending = [7]

    def interrupted_once(frame):
        trap(frame)
        if frame.step in pending:
            pending.clear()
            signal.raise_signal(signal.SIGINT)

    system, unbroken = trapped(engine, interrupted_once), trapped(engine)
    with pytest.raises(KeyboardInterrupt):
        system.integrator.run(10**9)
    assert system.step == 7
    for each in (system, unbroken):
        each.integrator.run(until_step=20)
    np.testing.assert_equal(scenarios.outcome(system), scenarios.outcome(unbroken))


def test_a_restart_asks_for_the_function_and_goes_on_bit_for_bit(engine, tmp_path):
    original = trapped(engine)
    original.integrator.run(20)
    original.save(tmp_path / "state.h5")
    copy = doppiomd.load(tmp_path / "state.h5")
    for act in (copy.integrator.run, copy.analysis.energy):
        with pytest.raises(RuntimeError, match="callback 'trap' has no function"):
            act()
    copy.callbacks.add("trap", trap)
    for system in (original, copy):
        system.integrator.run(20)
    np.testing.assert_equal(scenarios.outcome(copy), scenarios.outcome(original))


@pytest.mark.one_rank
def test_a_signal_within_it_saves_after_the_step(tmp_path):
    script = """
import signal, sys, doppiomd
system = doppiomd.System([4, 4, 4], time_step=0.01)
system.part.add(pos=[1, 1, 1])
system.callbacks.add("ring", lambda frame: signal.raise_signal(10) if frame.step == 7 else None)
doppiomd.checkpointing.on_signal(10, lambda: system.save(sys.argv[1]))
system.integrator.run(10**9)
"""
    assert processes.python("-c", script, tmp_path / "state.h5").returncode == 10
    assert doppiomd.load(tmp_path / "state.h5").step == 7


@pytest.mark.gpu
@pytest.mark.one_rank
def test_the_learned_well_of_the_sample_fills_as_boltzmann_says():
    pytest.importorskip("torch")
    sample = Path(__file__).parents[3] / "doc/samples/learned_force.py"
    printed = processes.output(processes.python(sample, DOPPIO_ACCELERATION="gpu-cuda"))
    found, theory = (float(line.split()[-1]) for line in printed.splitlines())
    assert found == pytest.approx(theory, abs=0.03)
