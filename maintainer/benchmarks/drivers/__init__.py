"""One module per program. Each has a function `measure` that turns a Job into a Result.

Run as `python -m drivers JOB`, with the job in JSON, it prints the result in JSON. That gives each
measurement a fresh process, which can be started by mpirun.
"""

import subprocess
from dataclasses import dataclass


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

    @property
    def warm_up_steps(self) -> int:
        return self.steps // 2


@dataclass(frozen=True)
class Result:
    seconds: float
    kT: float
    potential: float  # per particle
    coulomb_error: float = 0.0


def output_of(command: list[str], folder: str) -> str:
    """Runs a command in a folder. If it fails, stops with the end of what it printed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed:\n{done.stdout[-1500:]}{done.stderr[-1500:]}")
    return done.stdout
