"""Ctrl-C stops a run between two steps, and going on is as if it had not."""

import os
import signal
import threading

import numpy as np
import pytest

from support.systems import melt


def thermostatted_melt(engine):
    system = melt(shape=(5, 4, 4), time_step=2.0**-8).build(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    system.integrator.run(1)
    return system


def run_until_ctrl_c(system):
    # A process that was started in the background ignores the signal unless told otherwise.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    system.integrator.run(10**9)


def test_an_interrupted_run_continues_exactly(engine):
    interrupted, unbroken = thermostatted_melt(engine), thermostatted_melt(engine)
    with pytest.raises(KeyboardInterrupt):
        run_until_ctrl_c(interrupted)
    interrupted.integrator.run(10)
    unbroken.integrator.run(round((interrupted.time - unbroken.time) / unbroken.time_step))
    assert np.array_equal(interrupted.part.all().pos, unbroken.part.all().pos)
    assert np.array_equal(interrupted.part.all().v, unbroken.part.all().v)
