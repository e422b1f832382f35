"""One module per program. Each has a function `measure` that turns a Job into a Result.

Run as `python -m drivers JOB`, with the job in JSON, it prints the result in JSON. That gives each
measurement a fresh process, which can be started by mpirun.
"""

import json
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Job:
    program: str  # the name of a module here
    precision: str  # "fp64" or "mixed"
    executable: str  # of a program that is not a Python package
    workload: str
    tiles: int
    steps: int  # timed, after half as many untimed ones
    cores: int
    gpu: bool
    threads: int = 1  # of each of Doppio's ranks
    shape: str = "even"  # see workloads.SHAPES

    @property
    def warm_up_steps(self) -> int:
        return self.steps // 2


@dataclass(frozen=True)
class Result:
    seconds: float
    kT: float
    potential: float  # per particle
    coulomb_error: float = 0.0
    # Of Doppio alone, on its first rank.
    particles: int = 0
    host_bytes: int = 0  # at the peak, beyond those of the script
    device_bytes: int = 0
    timings: dict[str, float] = field(default_factory=dict)


def output_of(command: list[str], folder: str) -> str:
    """Runs a command in a folder. If it fails, stops with the end of what it printed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout[-1500:]}{done.stderr[-1500:]}")
    return done.stdout


def result_of(job: Job) -> Result:
    """From a fresh process."""
    command = [sys.executable, "-m", "drivers", json.dumps(asdict(job))]
    if job.program == "doppio" and job.cores > job.threads and not job.gpu:
        unbound = ["--bind-to", "none"] if job.threads > 1 else []
        command = ["mpirun", "-n", str(job.cores // job.threads), *unbound, *command]
    output = output_of(command, str(Path(__file__).parents[1]))
    return Result(**json.loads(output.splitlines()[-1]))
