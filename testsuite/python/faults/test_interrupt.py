"""Ctrl-C stops a long call, and going on is as if it had not."""

import functools
import os
import signal
import threading

import numpy as np
import pytest

import doppiomd.polymer
from support.systems import melt


def thermostatted_melt(engine):
    system = melt(shape=(5, 4, 4), time_step=2.0**-8).build(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    system.integrator.run(1)
    return system


def press_ctrl_c_in(call, *arguments, **keywords):
    # A process that was started in the background ignores the signal unless told otherwise.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    call(*arguments, **keywords)


def test_an_interrupted_run_continues_exactly(engine):
    interrupted, unbroken = thermostatted_melt(engine), thermostatted_melt(engine)
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_in(interrupted.integrator.run, 10**9)
    interrupted.integrator.run(10)
    unbroken.integrator.run(round((interrupted.time - unbroken.time) / unbroken.time_step))
    assert np.array_equal(interrupted.part.all().pos, unbroken.part.all().pos)
    assert np.array_equal(interrupted.part.all().v, unbroken.part.all().v)


def test_an_interrupted_call_without_a_result_raises_keyboard_interrupt():
    system = doppiomd.System(box_l=[2, 2, 2])
    build = functools.partial(
        doppiomd.polymer.linear_polymer_positions,
        system=system,
        n_polymers=1,
        bond_length=1.0,
        min_distance=1.0,
        seed=1,
    )
    before = build(beads_per_chain=3)
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_in(build, beads_per_chain=100, max_tries=10**6)  # which find no room
    assert np.array_equal(build(beads_per_chain=3), before)
