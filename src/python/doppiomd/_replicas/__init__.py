"""What `doppio --replicas` does."""

import os
from collections.abc import Sequence
from pathlib import Path

from doppiomd import acceleration, cuda_init
from doppiomd._replicas import slots
from doppiomd._replicas.processes import Sweep, end_with_parent

__all__ = ["end_with_parent", "prepare"]


def prepare(arguments: Sequence[str], count: int, jobs: int | None, logs: Path) -> Sweep:
    """For the cores and GPUs of this process. A ValueError says why there can be no replicas."""
    if "_DOPPIO_CLAIMED_TASK" in os.environ:  # the import sets it on several ranks
        raise ValueError("--replicas starts its own processes; run it without mpirun, or as 1 task")
    gpus = slots.gpu_names(os.environ, cuda_init.device_count())
    needs_gpus = acceleration.is_gpu(os.environ.get("DOPPIO_ACCELERATION") or "none")
    cores = len(os.sched_getaffinity(0))
    jobs = jobs or slots.slot_count(os.environ, cores, gpus if needs_gpus else [])
    try:
        logs.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cannot make the folder {logs}: {error.strerror}") from None
    return Sweep(
        arguments, count, slots.slot_environments(os.environ, min(jobs, count), gpus), logs
    )
