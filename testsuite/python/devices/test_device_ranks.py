"""Whole jobs on the GPU: on several rank counts, and under NVIDIA's memory checker."""

import shutil

import numpy as np
import pytest

from support.processes import WITH_SUPPORT, output, python

pytestmark = [pytest.mark.gpu, pytest.mark.one_rank]

JOB = """
import sys
import doppiomd
import numpy as np
from support.engines import Engine
from support.systems import molecules

path, acceleration, math_mode, edge = sys.argv[1:]
model = molecules(shape=(int(edge),) * 3)
system = model.build(Engine(acceleration, math_mode))
system.thermostat.set_langevin(kT=1, gamma=1, seed=5)
system.cell_system.skin = 0.1
system.integrator.run(100)
assert system.cell_system.verlet_reuse < 30
np.save(path, [model.read(system, "pos"), model.read(system, "v")])
print(system.analysis.energy()["total"], system.analysis.pressure()["total"])
"""


def test_one_two_and_four_ranks_follow_the_host(tmp_path):
    def outcome(acceleration, ranks):
        path = tmp_path / "state.npy"
        printed = output(
            python("-c", JOB, path, acceleration, "fp64", 16, ranks=ranks, **WITH_SUPPORT)
        )
        return np.load(path), list(map(float, printed.split()))

    state, totals = outcome("none", 1)
    for ranks in 1, 2, 4:
        on_device = outcome("gpu-cuda", ranks)
        np.testing.assert_allclose(on_device[0], state, rtol=0, atol=1e-8)
        np.testing.assert_allclose(on_device[1], totals, rtol=1e-9)


@pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="no compute-sanitizer")
@pytest.mark.parametrize(("math_mode", "ranks"), [("mixed", 1), ("fp64", 2)])
def test_compute_sanitizer_is_clean(tmp_path, math_mode, ranks):
    checker = ["compute-sanitizer", "--error-exitcode", "9"]
    arguments = tmp_path / "state.npy", "gpu-cuda", math_mode, 6
    printed = output(python("-c", JOB, *arguments, ranks=ranks, wrapper=checker, **WITH_SUPPORT))
    assert printed.count("ERROR SUMMARY: 0 errors") == ranks
