"""A script that meets a fault, or leaves things lying about, still ends cleanly."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import doppiomd
from support.processes import python

pytestmark = pytest.mark.one_rank

ON_GPU = {"DOPPIO_ACCELERATION": "gpu-cuda"}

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
writer = doppiomd.io.writer.h5md.H5md(sys.argv[1] + ".h5")
writer.write()
cycle = [system, particle, writer]
cycle.append(cycle)
"""


def assert_ends_cleanly(path, **launch):
    result = python("-c", LOOSE_ENDS, path, **launch)
    assert (result.returncode, result.stderr, path.read_text()) == (0, "", "2.0")
    (frame,) = doppiomd.io.frames(f"{path}.h5")
    assert frame.pos[0, 0] == pytest.approx(2)


@pytest.mark.parametrize("count", [1, 4])
def test_an_uncaught_fault_gives_one_message_and_a_failure(count):
    result = python("-c", BROKEN_BOND, ranks=count)
    assert result.returncode == 1
    assert result.stderr.count("is broken") == 1


def test_fifty_launches_end_quietly_and_leave_their_file(tmp_path):
    for number in range(50):
        assert_ends_cleanly(tmp_path / f"{number}.txt", ranks=2 if number % 10 == 0 else 1)


@pytest.mark.gpu
@pytest.mark.parametrize("count", [1, 4])
def test_an_uncaught_fault_on_the_device(count):
    result = python("-c", BROKEN_BOND, ranks=count, **ON_GPU)
    assert (result.returncode, result.stderr.count("is broken")) == (1, 1)


@pytest.mark.gpu
def test_fifty_launches_on_the_device(tmp_path):
    with ThreadPoolExecutor(5) as pool:
        paths = [tmp_path / f"{number}.txt" for number in range(50)]
        for launch in [pool.submit(assert_ends_cleanly, path, **ON_GPU) for path in paths]:
            launch.result()


UNWRITABLE = """
import sys, doppiomd
system = doppiomd.System(box_l=[9, 9, 9], time_step=0.01)
system.part.add(pos=[8, 8, 8])
try:
    doppiomd.io.writer.h5md.H5md(sys.argv[1]).write()
except OSError:
    system.integrator.run(3)
    print(system.step)
system.save(sys.argv[1])
"""


@pytest.mark.parametrize("count", [1, 3])
def test_an_unwritable_path_can_be_caught_or_gives_one_message(count, tmp_path):
    result = python("-c", UNWRITABLE, tmp_path / "nowhere" / "run.h5", ranks=count)
    assert (result.returncode, result.stdout) == (1, "3\n")
    assert result.stderr.count("No such file") == 1


MPI_AFTERWARDS = """
import doppiomd
system = doppiomd.System(box_l=[9, 9, 9], time_step=0.01)
import ctypes, ctypes.util
had_started = ctypes.c_int()
ctypes.CDLL(ctypes.util.find_library("mpi")).MPI_Initialized(ctypes.byref(had_started))
from mpi4py import MPI
system.integrator.run(3)
print(had_started.value, MPI.COMM_WORLD.size, end=" ")
print(system.step, doppiomd.System(box_l=[9, 9, 9]).cell_system.n_nodes)
"""


@pytest.mark.parametrize(("count", "expected"), [(1, "0 1 3 1"), (2, "1 2 3 2")])
def test_mpi_may_be_taken_up_after_the_import(count, expected):
    result = python("-c", MPI_AFTERWARDS, ranks=count)
    assert (result.returncode, result.stderr, result.stdout.strip()) == (0, "", expected)
