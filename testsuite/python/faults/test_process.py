"""A script that meets a fault, or leaves things lying about, still ends cleanly."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.one_rank

BROKEN_BOND = """
import doppiomd
system = doppiomd.System(box_l=[20, 20, 20], time_step=0.01)
fene = doppiomd.interactions.FeneBond(k=1, d_r_max=1.5)
system.bonded_inter.add(fene)
system.part.add(id=1, pos=[15, 5, 5], v=[0, 0, 90])
system.part.add(id=2, pos=[16, 5, 5]).add_bond((fene, 1))
system.integrator.run(10**9)
"""

LOOSE_ENDS = """
import sys, doppiomd
system = doppiomd.System(box_l=[9, 9, 9], time_step=0.01)
particle = system.part.add(pos=[1, 1, 1], v=[1, 0, 0])
system.integrator.run(100)
file = open(sys.argv[1], "w")
file.write(f"{particle.pos[0]:.1f}")
cycle = [system, particle]
cycle.append(cycle)
"""


def launch(ranks, *arguments):
    launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    command = [*launcher, sys.executable, "-c", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


@pytest.mark.parametrize("count", [1, 4])
def test_an_uncaught_fault_gives_one_message_and_a_failure(count):
    result = launch(count, BROKEN_BOND)
    assert result.returncode == 1
    assert result.stderr.count("is broken") == 1


def test_fifty_launches_end_quietly_and_leave_their_file(tmp_path):
    for number in range(50):
        path = tmp_path / f"{number}.txt"
        result = launch(2 if number % 10 == 0 else 1, LOOSE_ENDS, path)
        assert (result.returncode, result.stderr, path.read_text()) == (0, "", "2.0")
