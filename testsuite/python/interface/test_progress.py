"""A run that shows its progress: where it does, and that nothing else changes."""

import io
import logging
import os
import pty
import signal
import sys
import threading

import numpy as np
import pytest

import doppiomd
from doppiomd import _progress, accumulators, electrostatics, observables
from support.engines import ENGINES
from support.processes import output, python
from support.scenarios import SCENARIOS, STEPS, outcome


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    """As short as they can be, whatever the speed of the machine."""
    monkeypatch.delenv("DOPPIO_PROGRESS", raising=False)
    monkeypatch.setattr(_progress, "_STRETCH_SECONDS", 0)
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 0)


@pytest.mark.parametrize(
    "name", ["swimmers", "sheared_dpd_with_sites", "charged_bonds_under_a_piston", "rigid_chains"]
)
def test_the_stretches_change_no_bit(name):
    outcomes = []
    for progress in (False, True):
        system = SCENARIOS[name](ENGINES[0])
        series = accumulators.TimeSeries(observables.ComVelocity(types=[0]), delta_N=7)
        system.auto_update_accumulators.add(series)
        system.integrator.run(1)
        assert system.integrator.run(STEPS, True, progress=progress) is None
        outcomes.append(outcome(system) | {"series": series.time_series()})
    np.testing.assert_equal(*outcomes)


def test_a_piston_does_not_make_p3m_tune_within_a_run(monkeypatch):
    system = doppiomd.System(box_l=[8, 8, 8], time_step=0.01)
    system.part.add(pos=[[1, 1, 1], [5, 5, 5]], q=[1, -1])
    system.electrostatics.solver = electrostatics.P3M(prefactor=1, accuracy=1e-2, retune=True)
    system.thermostat.set_npt(kT=1, gamma0=1, gammav=1, seed=1)
    system.integrator.set_isotropic_npt(ext_pressure=0, piston=1)
    monkeypatch.delattr(_progress.Pace, "timed")
    system.integrator.run(30, progress=True)
    assert system.step == 30


@pytest.mark.parametrize("f_max", [0, 1e-3])
def test_steepest_descent_counts_its_steps(system, spring, f_max):
    pair = system.part.add(pos=np.zeros((2, 3)))
    system.part.add_bonds(spring, [[0, 1]])
    system.integrator.set_steepest_descent(f_max=f_max, gamma=0.003, max_displacement=0.1)
    outcomes = []
    for progress in (False, True):
        pair.pos = [[1, 1, 1], [2, 2, 3]]
        outcomes.append((system.integrator.run(300, progress=progress), pair.pos))
    np.testing.assert_equal(*outcomes)
    assert outcomes[0][0] == 300 if f_max == 0 else 100 < outcomes[0][0] < 300


def test_until_step_and_reused_forces(system, chain):
    chain.f = [100.0, 0, 0]
    system.integrator.run(until_step=np.int64(45), reuse_forces=True, progress=True)
    assert system.step == 45
    assert np.array_equal(chain.v, [[0.5, 0, 0]] * 5)
    system.integrator.run(until_step=45, progress=True)
    assert system.step == 45


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        ([-1], {}, "steps"),
        ([200.0], {}, "steps"),
        ([2**70], {}, "64 bits"),
        ([200], {"steps": 200}, "steps"),
        ([200], {"until_step": 300}, "not both"),
        ([200, True, True], {}, "contradict"),
        ([200], {"recalc_force": True}, "recalc_forces"),
        ([200], {"progress": "yes"}, "progress must be"),
        ([200], {"progress": 2}, "progress must be"),
    ],
)
def test_bad_arguments_take_no_step(system, arguments, keywords, message):
    with pytest.raises(ValueError, match=message):
        system.integrator.run(*arguments, **{"progress": True} | keywords)
    assert system.step == 0


def test_a_fault_ends_the_run_at_its_step(system):
    system.part.add(pos=[[1, 1, 1], [2, 1, 1]], v=[[0, 0, 0], [1, 0, 0]])
    bond = doppiomd.interactions.HarmonicBond(k=0, r_0=1, r_cut=1.345)
    system.part.add_bonds(system.bonded_inter.add(bond), [[0, 1]])
    with pytest.raises(doppiomd.SimulationError, match="step 35"):
        system.integrator.run(200, progress=True)
    assert system.step == 35


def test_ctrl_c_ends_the_run_though_its_handler_returns(system, chain):
    def handle(*_):
        seen.append(system.step)

    seen = []
    earlier = signal.signal(signal.SIGINT, handle)
    try:
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        system.integrator.run(10**15, progress=True)
        assert signal.getsignal(signal.SIGINT) is handle
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert len(seen) == 1


@pytest.mark.one_rank
def test_a_signal_saves_and_the_bar_leaves_no_thread():
    result = python(
        "-c",
        """if True:
        import doppiomd, multiprocessing, signal, sys, threading
        assert not {"tqdm", "matplotlib", "logging"} & sys.modules.keys()
        sys.stderr.isatty = lambda: True
        system = doppiomd.System(box_l=[5, 5, 5], time_step=0.1)
        system.integrator.run(10, progress=True)
        multiprocessing.set_start_method("spawn")
        assert threading.active_count() == 1
        doppiomd.checkpointing.on_signal(signal.SIGALRM, lambda: print(system.step >= 10))
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            system.integrator.run(10**15)
        except SystemExit as end:
            print(end.code)
        """,
    )
    assert output(result).split() == ["True", str(signal.SIGALRM.value)]


@pytest.mark.one_rank
@pytest.mark.parametrize(
    ("stream", "variable", "progress", "shown"),
    [
        (Terminal, "", None, "\rrun:"),
        (Notebook, "", None, "\rrun:"),
        (Terminal, "0", None, ""),
        (Terminal, "1", False, ""),
        (io.StringIO, "", None, ""),
        (io.StringIO, "1", None, "run: "),
        (io.StringIO, "0", True, "run: "),
    ],
)
def test_who_sees_it(system, monkeypatch, stream, variable, progress, shown):
    monkeypatch.setenv("DOPPIO_PROGRESS", variable)
    monkeypatch.setattr(sys, "stderr", stream())
    system.integrator.run(200, progress=progress)
    assert sys.stderr.getvalue()[:5] == shown
    assert ("step/s" in sys.stderr.getvalue()) == bool(shown)


@pytest.mark.one_rank
def test_a_terminal_that_tells_no_size_gets_the_bar(system, monkeypatch):
    screen, device = pty.openpty()
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(device, "w") as terminal:
        assert os.get_terminal_size(device) == (0, 0)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", terminal)
            system.integrator.run(100)
        print("end", file=terminal, flush=True)
        assert b"0/100" in shown.readline()


def test_a_short_run_shows_nothing(system, monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    system.integrator.run(99)
    monkeypatch.setattr(_progress, "_QUIET_SECONDS", 1e9)
    system.integrator.run(200)
    monkeypatch.setattr(_progress, "_STRETCH_SECONDS", 1e9)
    system.integrator.run(200)
    assert (sys.stderr.getvalue(), system.step) == ("", 499)


@pytest.mark.one_rank
def test_messages_obey_logging(system, capsys, caplog):
    with caplog.at_level(logging.INFO):
        system.integrator.run(30, progress=True)
    assert caplog.messages[-1].startswith("run: 30/30 steps")
    assert {record.name for record in caplog.records} == {"doppiomd"}
    with caplog.at_level(logging.WARNING, logger="doppiomd"):
        system.integrator.run(30, progress=True)
    assert capsys.readouterr() == ("", "")
