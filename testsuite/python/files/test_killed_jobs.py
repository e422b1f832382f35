"""Signals, kills and full disks."""

import os
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

import doppiomd
from doppiomd.io.writer import h5md
from support import processes
from support.engines import GPU_MIXED, SCALAR, VECTOR
from support.systems import melt

pytestmark = pytest.mark.one_rank

# Each frame tells its number. It prints the frames that it has written, and the steps that it has
# saved. A limit on the size of files stands in for a full disk.
WRITER = """
import os, resource, signal, sys, numpy as np, doppiomd
os.chdir(sys.argv[1])
if os.path.exists("state.h5"):
    system = doppiomd.load("state.h5")
else:
    system = doppiomd.System([10, 10, 10], time_step=1.0)
    system.part.add(pos=np.ones((900, 3)), v=[1.0, 0.0, 0.0])
    system.extra["writer"] = doppiomd.io.writer.h5md.H5md("run.h5", compression=int(sys.argv[2]))
    system.save("state.h5")
writer = system.extra["writer"]
if len(sys.argv) > 3:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]), resource.RLIM_INFINITY))
try:
    while True:
        system.integrator.run(1)
        writer.write()
        print(writer.n_frames, flush=True)
        if system.step % 7 == 0:
            system.save("state.h5")
except OSError as error:
    print(error, file=sys.stderr)
"""


def check_whole(folder, written):
    with h5py.File(folder / "run.h5") as file:
        atoms = file["particles/atoms"]
        steps = atoms["position/step"][:]
        unfolded = atoms["position/value"][:, -1, 0]
        unfolded += 10 * atoms["image/value"][: len(unfolded), -1, 0]
        assert len(unfolded) >= written
        np.testing.assert_equal(steps, np.arange(len(steps)) + 1)
        np.testing.assert_equal(unfolded, steps[: len(unfolded)] + 1)
    system = doppiomd.load(folder / "state.h5")
    assert written - 7 <= system.step == system.extra["writer"].n_frames <= len(steps)


@pytest.mark.parametrize("compression", [0, 1])
def test_kills_at_random_moments(tmp_path, compression):
    rng = np.random.default_rng(compression)
    for kill in [signal.SIGKILL, signal.SIGTERM] * 5:
        with processes.started("-c", WRITER, tmp_path, compression) as job:
            first = job.stdout.readline()
            time.sleep(rng.uniform(0, 0.03))
            job.send_signal(kill)
            check_whole(tmp_path, int([first, *job.stdout][-1]))


@pytest.mark.parametrize(
    ("ranks", "mode"), [(3, "cpu-simd"), pytest.param(1, "gpu-cuda", marks=pytest.mark.gpu)]
)
def test_a_job_on_several_ranks_or_a_gpu_is_killed(tmp_path, ranks, mode):
    script = "import doppiomd, os; print(os.getpid(), flush=True)" + WRITER
    for kill, frames in (signal.SIGKILL, 9), (signal.SIGTERM, 3):
        with processes.started(
            "-c", script, tmp_path, 0, ranks=ranks, DOPPIO_ACCELERATION=mode
        ) as job:
            first_rank, *written = (int(job.stdout.readline()) for _ in range(1 + frames))
            os.kill(first_rank, kill)
            assert job.wait(timeout=120) != 0
            check_whole(tmp_path, written[-1])


WRITE_HOOK = """
#define _GNU_SOURCE
#include <sys/syscall.h>
#include <unistd.h>
void (*before_write)(void);
ssize_t pwrite(int file, void const* bytes, size_t size, off_t offset) {
  if (before_write) before_write();
  return syscall(SYS_pwrite64, file, bytes, size, offset);
}
"""
# It keeps the file as a kill before each write of the restart would leave it.
RESTART = """
import ctypes, itertools, os, shutil, sys, numpy as np, doppiomd
os.chdir(sys.argv[1])
system = doppiomd.System([999, 9, 9], time_step=1.0)
system.part.add(pos=np.ones((4, 3)), v=[1.0, 0.0, 0.0])
fields = ["particle.position", "particle.velocity", "box.length"]
writer = doppiomd.io.writer.h5md.H5md("run.h5", fields=fields, compression=int(sys.argv[2]))
for _ in range(150):
    system.integrator.run(1)
    writer.write()
    if system.step == 50:
        system.save("state.h5", extra={"writer": writer})
writer.close()
system = doppiomd.load("state.h5")
system.integrator.run(1)
numbers = itertools.count()
keep = ctypes.CFUNCTYPE(None)(lambda: shutil.copy("run.h5", f"killed_{next(numbers)}.h5"))
hook = ctypes.c_void_p.in_dll(ctypes.CDLL(None), "before_write")
hook.value = ctypes.cast(keep, ctypes.c_void_p).value
system.extra["writer"].write()
hook.value = None
"""


@pytest.mark.parametrize("compression", [0, 1])
def test_a_kill_at_each_write_of_a_restart(tmp_path, monkeypatch, compression):
    def whole_frames():
        with h5py.File("run.h5") as file:
            steps = file["particles/atoms/position/step"][:]
            places = file["particles/atoms/position/value"][:, 0, 0]
        np.testing.assert_equal(steps, np.arange(len(steps)) + 1)
        np.testing.assert_equal(places, steps[: len(places)] + 1)
        return len(places)

    monkeypatch.chdir(tmp_path)
    compiler = ["cc", "-shared", "-fPIC", "-o", "hook.so", "-x", "c", "-"]
    subprocess.run(compiler, input=WRITE_HOOK, text=True, check=True)
    hook = tmp_path / "hook.so"
    processes.output(processes.python("-c", RESTART, tmp_path, compression, LD_PRELOAD=hook))
    moments = sorted(tmp_path.glob("killed_*"))
    assert len(moments) > 20
    for killed in moments:
        killed.replace("run.h5")
        assert whole_frames() >= 50
        system = doppiomd.load("state.h5")
        with system.extra["writer"] as writer:
            while system.step < 160:
                system.integrator.run(1)
                writer.write()
        assert whole_frames() == 160


EARLY_SIGNAL = """
import signal, sys, doppiomd
checkpoint = doppiomd.checkpointing.Checkpoint("job", sys.argv[1])
if not checkpoint.has_checkpoints():
    answer = 42
    checkpoint.register("answer")
    checkpoint.register_signal(signal.SIGUSR1)
signal.raise_signal(signal.SIGUSR1)
"""


def test_a_signal_before_loading_hides_no_checkpoint(tmp_path):
    for _ in range(2):
        assert processes.python("-c", EARLY_SIGNAL, tmp_path).returncode == signal.SIGUSR1
        assert [path.name for path in tmp_path.glob("job/*.checkpoint")] == ["0.checkpoint"]


SWEEP_ON_THREADS = """
import os, signal, sys, threading, doppiomd
from concurrent.futures import ThreadPoolExecutor
systems = [doppiomd.System([9, 9, 9], time_step=0.01) for _ in range(3)]
for system in systems:
    system.part.add(pos=[1, 1, 1], v=[1, 0, 0])
def save():
    for index, system in enumerate(systems):
        system.save(f"{sys.argv[1]}/{index}.h5")
def run(system):
    for _ in range(10**6):
        system.integrator.run(int(sys.argv[2]))
doppiomd.checkpointing.on_signal(signal.SIGUSR1, save)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGUSR1]).start()
with ThreadPoolExecutor(2) as pool:
    list(pool.map(run, systems))
"""


@pytest.mark.parametrize("steps", [1000, 10**12])
def test_a_signal_ends_the_runs_of_python_threads(tmp_path, steps):
    result = processes.python("-c", SWEEP_ON_THREADS, tmp_path, steps)
    assert (result.returncode, result.stderr) == (signal.SIGUSR1, "")
    for index in range(3):
        system = doppiomd.load(tmp_path / f"{index}.h5")
        assert system.part.by_id(0).pos[0] == pytest.approx(1 + 0.01 * system.step)


def test_a_gap_among_the_checkpoints_is_named(tmp_path):
    doppiomd.checkpointing.Checkpoint("job", tmp_path).save(3)
    checkpoint = doppiomd.checkpointing.Checkpoint("job", tmp_path)
    with pytest.warns(RuntimeWarning, match=r"0\.checkpoint is missing.*load\(3\)"):
        assert not checkpoint.has_checkpoints()


@pytest.mark.parametrize("limit", [400_000, 1_234_567, 3_000_000])
def test_a_full_disk(tmp_path, limit):
    result = processes.python("-c", WRITER, tmp_path, 0, limit)
    written = len(processes.output(result).split())
    assert result.stderr == f"cannot write '{tmp_path / 'run.h5'}': File too large\n"
    check_whole(tmp_path, written)
    with h5md.H5md(tmp_path / "run.h5", system=doppiomd.load(tmp_path / "state.h5")) as writer:
        assert writer.n_frames == written
        writer.write()


FULL_CHECKPOINT = """
import os, resource, sys, numpy as np, doppiomd
os.chdir(sys.argv[1])
system = doppiomd.System([10, 10, 10])
checkpoint = doppiomd.checkpointing.Checkpoint("job")
checkpoint.register("system")
saves = [lambda: system.save("state.h5"), checkpoint.save]
for save in saves:
    save()
system.part.add(pos=np.ones((5000, 3)))
for limit in (100, 5000, 300_000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    for save in saves:
        try:
            save()
        except OSError as error:
            print("File too large" in str(error), end=" ")
checkpoint.load(0)
print(len(system.part), len(doppiomd.load("state.h5").part), end=" ")
print(*sorted(os.listdir() + os.listdir("job")))
"""


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path):
    result = processes.python("-c", FULL_CHECKPOINT, tmp_path)
    assert processes.output(result) == "True " * 6 + "0 0 0.checkpoint job state.h5\n"
    assert result.stderr == ""


LONG_RUN = """
import os, signal, sys, numpy as np, doppiomd
from support.engines import Engine, SCALAR, VECTOR, VECTOR_MIXED, GPU, GPU_MIXED, THREADED
from support.systems import melt
checkpoint = doppiomd.checkpointing.Checkpoint("job", sys.argv[1])
if checkpoint.has_checkpoints():
    checkpoint.load()
else:
    system = melt().build(Engine(*sys.argv[2:]))
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    checkpoint.register("system")
    checkpoint.register_signal(signal.SIGUSR1)
saved = system.step
if checkpoint.counter < 2:
    print(*checkpoint.checkpoint_signals, flush=True)
    system.integrator.run(10**12)
unbroken = melt().build(Engine(*sys.argv[2:]))
unbroken.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
for each in (system, unbroken):
    each.integrator.run(until_step=saved + 20)
print(saved > 0, np.array_equal(system.part.all().pos, unbroken.part.all().pos))
"""


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    "engine", [VECTOR, pytest.param(GPU_MIXED, marks=pytest.mark.gpu)], ids=lambda e: e.name
)
def test_a_signal_saves_in_the_middle_of_a_run(tmp_path, ranks, engine):
    arguments = "-c", LONG_RUN, tmp_path, engine.acceleration, engine.math_mode
    for _ in range(2):  # the second job finds the signal in the folder
        with processes.started(*arguments, ranks=ranks, **processes.WITH_SUPPORT) as job:
            assert job.stdout.readline() == f"{signal.SIGUSR1:d}\n"
            time.sleep(0.3)
            if ranks > 1 and engine.on_gpu:  # as srun does
                subprocess.run(["pkill", "-USR1", "-P", str(job.pid)], check=True)
            else:
                job.send_signal(signal.SIGUSR1)  # which mpirun passes on to every rank
            assert job.wait(60) == signal.SIGUSR1
    result = processes.python(*arguments, ranks=ranks, **processes.WITH_SUPPORT)
    assert processes.output(result) == "True True\n"


def test_a_second_job_cannot_write_the_same_trajectory(tmp_path):
    script = (
        "import sys, doppiomd as d; s = d.System([1, 1, 1]); d.io.writer.h5md.H5md(sys.argv[1])"
    )
    with h5md.H5md(tmp_path / "run.h5", system=melt().build(SCALAR)):
        assert (
            "another job is writing it"
            in processes.python("-c", script, tmp_path / "run.h5").stderr
        )


def test_a_script_may_end_with_an_open_file_in_a_cycle(tmp_path):
    script = """
import sys, doppiomd
system = doppiomd.System([1, 1, 1])
system.part.add(pos=[0, 0, 0])
system.extra["writer"] = doppiomd.io.writer.h5md.H5md(sys.argv[1])
system.extra["writer"].write()
"""
    for count, ranks in enumerate([1, 2], start=1):
        result = processes.python("-c", script, tmp_path / "run.h5", ranks=ranks)
        assert (result.returncode, result.stderr) == (0, "")
        assert len(list(doppiomd.io.frames(tmp_path / "run.h5"))) == count


FULL_XYZ = """
import os, resource, sys, numpy as np, doppiomd
system = doppiomd.System([10, 10, 10], time_step=1.0)
system.part.add(pos=np.random.default_rng(1).uniform(0, 10, (500, 3)))
for step in range(5):
    room = os.path.getsize(sys.argv[1]) + 5000 if step == 2 else resource.RLIM_INFINITY
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    try:
        doppiomd.io.write(system, sys.argv[1], append=True)
    except OSError as error:
        print("File too large" in str(error))
    system.integrator.run(1)
"""


@pytest.mark.parametrize("name", ["run.xyz", "run.xyz.gz"])
def test_a_text_trajectory_goes_on_after_a_full_disk(tmp_path, name):
    assert processes.output(processes.python("-c", FULL_XYZ, tmp_path / name)) == "True\n"
    assert [frame.step for frame in doppiomd.io.frames(tmp_path / name)] == [0, 1, 3, 4]


@pytest.mark.parametrize("name", ["run.xyz", "run.xyz.gz"])
def test_no_frame_is_appended_where_a_torn_one_would_hide_it(tmp_path, name):
    path = tmp_path / name
    system = doppiomd.System([10, 10, 10])
    system.part.add(pos=np.random.default_rng(1).uniform(0, 10, (12, 3)))
    doppiomd.io.write(system, path, append=True)
    first = path.stat().st_size
    doppiomd.io.write(system, path, append=True)
    whole = path.read_bytes()
    for length in [*range(first + 2, len(whole) - 2, 7), first + 1]:
        path.write_bytes(whole[:length])
        with pytest.raises(doppiomd.FileError, match=name):
            doppiomd.io.write(system, path, append=True)
        assert path.read_bytes() == whole[:length]
    path.write_bytes(whole[:first])
    doppiomd.io.write(system, path, append=True)
    assert len(list(doppiomd.io.frames(path))) == 2
