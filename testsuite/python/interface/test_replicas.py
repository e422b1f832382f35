"""`doppio --replicas`: the queue, the logs, failures and signals."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from doppiomd import _cli, replicas
from doppiomd._replicas import processes, slots
from support.processes import python

pytestmark = pytest.mark.one_rank


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("OMP_NUM_THREADS", "DOPPIO_REPLICA", "DOPPIO_REPLICAS", "DOPPIO_ACCELERATION"):
        monkeypatch.delenv(name, raising=False)


def test_a_script_alone_is_the_only_replica(monkeypatch):
    assert (replicas.index(), replicas.count()) == (0, 1)
    monkeypatch.setenv("DOPPIO_REPLICA", "3")
    with pytest.raises(ValueError, match="DOPPIO_REPLICAS must be above"):
        replicas.index()
    monkeypatch.setenv("DOPPIO_REPLICAS", "4")
    assert (replicas.index(), replicas.count()) == (3, 4)
    monkeypatch.setenv("DOPPIO_REPLICA", "-1")
    with pytest.raises(ValueError, match="whole number"):
        replicas.index()


@pytest.mark.parametrize(
    ("visible", "device_count", "expected"),
    [
        (None, 2, ["0", "1", "0"]),
        (None, 0, [None] * 3),
        ("5, 2", 2, ["5", "2", "5"]),
        ("GPU-8932f937,-1,0", 1, ["GPU-8932f937"] * 3),
        ("", 0, [""] * 3),
    ],
)
def test_the_visible_gpus_are_dealt_out(visible, device_count, expected):
    given = {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible}
    dealt = slots.slot_environments(given, 3, slots.gpu_names(given, device_count))
    assert [slot.get("CUDA_VISIBLE_DEVICES") for slot in dealt] == expected


@pytest.mark.parametrize(
    ("threads", "gpus", "count"),
    [("", 0, 8), ("3", 0, 2), ("4,2", 0, 2), ("16", 0, 1), ("", 2, 2), ("4", 3, 2)],
)
def test_slots_follow_cores_threads_and_gpus(threads, gpus, count):
    given = {"OMP_NUM_THREADS": threads}
    assert slots.slot_count(given, 8, ["0"] * gpus) == count
    assert slots.slot_environments(given, 1, [])[0]["OMP_NUM_THREADS"] == (threads or "1")


def test_copies_queue_for_one_core_and_outlast_a_failure():
    Path("my sweep.py").write_text(
        "import os, sys, espressomd\n"
        "from doppiomd import replicas\n"
        "os.mkdir('busy')\n"
        "print(replicas.index(), replicas.count(), os.environ['OMP_NUM_THREADS'], sys.argv[1:])\n"
        "espressomd.System(box_l=[5, 5, 5], time_step=0.1).integrator.run(1000)\n"
        "os.rmdir('busy')\n"
        "assert replicas.index() != 1, 'bad luck'\n"
    )
    logs = Path("my sweep-logs")
    logs.mkdir()
    (logs / "2.log").write_text("yesterday")
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    arguments = ["$(x) y", "--jobs"]
    result = python("-m", "doppiomd", "--replicas", 3, "my sweep.py", *arguments, wrapper=one_core)

    assert (result.returncode, result.stdout) == (1, "")
    assert "3 replicas, 1 at a time" in result.stderr
    assert result.stderr.splitlines()[-2:] == [
        "doppio: replica 1 ended with status 1; see my sweep-logs/1.log",
        "doppio: 2 of 3 replicas have finished",
    ]
    first, failed, continued = ((logs / f"{k}.log").read_text().splitlines() for k in range(3))
    assert first == [f"0 3 1 {arguments}"]
    assert (failed[0], failed[-1]) == (f"1 3 1 {arguments}", "AssertionError: bad luck")
    assert continued[::2] == ["yesterday", f"2 3 1 {arguments}"]


def test_a_log_that_cannot_be_written_fails_only_its_copy(capsys):
    Path("0.log").mkdir()
    sweep = processes.Sweep(["-c", "print('ran')"], 2, [dict(os.environ)], Path())
    assert sweep.run() == 1
    assert "replica 0 could not start" in capsys.readouterr().err
    assert Path("1.log").read_text() == "ran\n"


@contextlib.contextmanager
def waiting_replica(source):
    """The first of two, once it has run `source`, and the pids that this has put into `pids`."""
    source = (
        f"import os, signal, time; pids = [os.getpid()]\n{source}\nprint(*pids); time.sleep(99)"
    )
    options = ["--replicas", "2", "--jobs", "1", "--logs", "."]
    # Tests that were started in the background would hand on an ignored SIGINT.
    command = ["env", "--default-signal=INT", sys.executable, "-m", "doppiomd", *options]
    with subprocess.Popen([*command, "-c", source], stderr=subprocess.PIPE, text=True) as job:
        try:
            log = Path("0.log")
            while not (log.exists() and log.read_text().endswith("\n")):
                assert job.poll() is None
                time.sleep(0.02)
            watched = [os.pidfd_open(int(pid)) for pid in log.read_text().split()]
            yield job
            for process in watched:
                assert select.select([process], [], [], 60)[0], "an orphan is left"
                os.close(process)
            assert not Path("1.log").exists()
        finally:
            job.kill()


def test_sigterm_lets_a_copy_save_and_ends_what_it_started():
    source = """
import doppiomd, subprocess
doppiomd.checkpointing.on_signal(signal.SIGTERM, lambda: print("saved"))
pids.append(subprocess.Popen(["env", "--ignore-signal=TERM", "sleep", "99"]).pid)
"""
    with waiting_replica(source) as job:
        job.terminate()
        assert "from 1 on were not started" in job.stderr.read()
        assert job.wait() == 128 + signal.SIGTERM
    assert Path("0.log").read_text().endswith("saved\n")


def test_a_second_ctrl_c_kills_a_copy_that_ignores_it():
    with waiting_replica("signal.signal(signal.SIGINT, signal.SIG_IGN)") as job:
        job.send_signal(signal.SIGINT)
        assert any("stopping" in line for line in job.stderr)
        job.send_signal(signal.SIGINT)
        assert "replica 0 was ended by signal 9" in job.stderr.read()
        assert job.wait() == 128 + signal.SIGINT


def test_a_killed_command_takes_its_copies_along():
    with waiting_replica("") as job:
        job.kill()
        assert job.wait() == -signal.SIGKILL


def test_mpirun_is_refused():
    result = python("-m", "doppiomd", "--replicas", 2, "-c", "pass", ranks=2)
    assert result.returncode == 2
    assert result.stderr.count("without mpirun") == 1
    assert not any(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--replicas 0 -c pass", "above 0"),
        ("--replicas 2", "needs a script"),
        ("--replicas 2 absent.py", "cannot read absent.py"),
        ("--replicas 2 --logs file/logs -c pass", "cannot make the folder"),
        ("--jobs 2 -c pass", "go with --replicas"),
    ],
)
def test_bad_options_start_nothing(arguments, message, monkeypatch, capsys):
    Path("file").touch()
    monkeypatch.setattr(sys, "argv", ["doppio", *arguments.split()])
    with pytest.raises(SystemExit, match="2"):
        _cli.main()
    assert message in capsys.readouterr().err
    assert list(Path().iterdir()) == [Path("file")]
