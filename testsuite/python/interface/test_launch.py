"""How a script starts and ends: alone, under mpirun, and through the doppio command."""

import os
import shutil
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.one_rank

MPIRUN = [shutil.which("mpirun"), "-n", "3"]
DOPPIO = [sys.executable, "-m", "doppiomd"]
on_any_ranks = pytest.mark.parametrize("launcher", [[], MPIRUN], ids=["alone", "mpirun"])

SET_UP = """
import doppiomd
system = doppiomd.System(box_l=[9, 9, 9], time_step=0.01)
p = system.part.add(pos=[8, 8, 8], v=[1, 0, 0])
"""
MPI_HAS_STARTED = """
import ctypes
flag = ctypes.c_int()
mpi = ctypes.CDLL(doppiomd._bridge.__file__)
mpi.MPI_Initialized(ctypes.byref(flag))
print(flag.value)
"""


def run(command, **variables):
    environment = os.environ | variables
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=environment, check=False
    )


@pytest.fixture
def script(tmp_path):
    def write(*parts):
        path = tmp_path / "script.py"
        path.write_text("".join(map(textwrap.dedent, parts)))
        return str(path)

    return write


def output(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.split()


def test_the_script_runs_once_and_ends_quietly(script):
    path = script(
        "import atexit; atexit.register(lambda: print(p.pos[0]))",
        SET_UP,
        "cycle = [system]; cycle.append(cycle); print(system.cell_system.n_nodes)",
    )
    assert output(run([*MPIRUN, sys.executable, path])) == ["3", "8.0"]


@pytest.mark.parametrize("variables", [{}, {"SLURM_JOB_ID": "1", "SLURM_NTASKS": "4"}])
def test_mpi_does_not_start_outside_a_launcher(script, variables):
    path = script(SET_UP, "system.integrator.run(1)", MPI_HAS_STARTED)
    assert output(run([sys.executable, path], **variables)) == ["0"]


def test_a_launcher_that_mpi_does_not_know_stops_the_script(script):
    result = run([sys.executable, script(SET_UP, "print('ran')")], PMI_SIZE="4")
    assert result.returncode != 0
    assert result.stdout == ""
    assert "started 4 tasks, but MPI counts 1" in result.stderr


@on_any_ranks
def test_exit_sets_the_status(script, launcher):
    assert run([*launcher, sys.executable, script(SET_UP, "raise SystemExit(3)")]).returncode == 3


@on_any_ranks
def test_an_uncaught_error_is_printed_once_though_a_thread_is_running(script, launcher):
    path = script(
        SET_UP,
        """
        import threading, time
        threading.Thread(target=system.integrator.run, args=[10**15], daemon=True).start()
        time.sleep(0.1)
        1 / 0
        """,
    )
    result = run([*launcher, *DOPPIO, path])
    assert result.returncode == 1
    assert result.stderr.count("ZeroDivisionError") == 1
    assert "_cli.py" not in result.stderr


@on_any_ranks
def test_ctrl_c_ends_a_run_after_a_whole_step(script, launcher):
    path = script(
        SET_UP,
        """
        import math, os, signal, threading
        def run():
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            system.integrator.run(10**15)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            run()
        except KeyboardInterrupt:
            print(system.time > 0, math.isclose(p.pos[0], 8 + system.time, rel_tol=1e-7))
        signal.signal(signal.SIGINT, lambda *_: print(len(system.part)))
        run()
        """,
    )
    assert output(run([*launcher, sys.executable, path])) == ["True", "True", "1"]


@on_any_ranks
def test_import_from_a_thread(script, launcher):
    path = script(
        """
        import threading
        thread = threading.Thread(target=__import__, args=["doppiomd"])
        thread.start()
        thread.join()
        """,
        SET_UP,
        "print(p.pos[0])",
    )
    assert output(run([*launcher, sys.executable, path])) == ["8.0"]


@pytest.mark.parametrize(
    ("launcher", "method", "expected"),
    [([], "fork", "1"), ([], "spawn", "1"), (MPIRUN, "spawn", "1"), (MPIRUN, "fork", "refused")],
)
def test_process_pools(script, launcher, method, expected):
    path = script(
        f"""
        import multiprocessing
        import espressomd
        def ranks():
            try:
                return espressomd.System(box_l=[5, 5, 5]).cell_system.n_nodes
            except RuntimeError as error:
                return "refused" if "fork" in str(error) else error
        if __name__ == "__main__":
            with multiprocessing.get_context("{method}").Pool(1) as pool:
                print(pool.apply(ranks), ranks())
        """
    )
    assert output(run([*launcher, *DOPPIO, path])) == [expected, "3" if launcher else "1"]


def test_whoever_started_mpi_finalises_it(script):
    path = script(
        "from mpi4py import MPI",
        SET_UP,
        "print(system.cell_system.n_nodes, p.pos[0])",
    )
    assert output(run([*MPIRUN, sys.executable, path])) == ["3", "8.0"]


def test_espressomd_is_the_same_package(script):
    path = script(
        """
        import sys
        import espressomd.interactions
        from espressomd.utils import array_locked
        import doppiomd
        assert espressomd is doppiomd and array_locked is doppiomd.utils.array_locked
        assert sys.modules["espressomd.interactions"] is doppiomd.interactions
        assert doppiomd.interactions.__spec__.name == "doppiomd.interactions"
        print(__name__, *sys.argv[1:], espressomd.version.friendly())
        """
    )
    arguments = ["-c", "--version", "x"]
    assert output(run([*DOPPIO, path, *arguments])) == ["__main__", *arguments, "4.3"]


def test_commands_and_modules(script, tmp_path):
    source = "import espressomd, sys; print(espressomd.System([1] * 3).acceleration, *sys.argv[1:])"
    result = run([*DOPPIO, "--acceleration", "none", "-c", source, "-q"])
    assert output(result) == ["none", "-q"]
    script(source)
    search_path = os.pathsep.join([str(tmp_path), *sys.path])
    result = run(
        [*DOPPIO, "-m", "script", "-q"], PYTHONPATH=search_path, DOPPIO_ACCELERATION="none"
    )
    assert output(result) == ["none", "-q"]


def test_a_missing_script(tmp_path):
    result = run([*DOPPIO, str(tmp_path / "absent.py")])
    assert result.returncode == 2
    assert "absent.py" in result.stderr
