"""How the replicas share the cores and GPUs. A slot is a place in which one runs at a time."""

from collections.abc import Mapping, Sequence


def gpu_names(environment: Mapping[str, str], device_count: int) -> list[str]:
    """What CUDA_VISIBLE_DEVICES must be for a process to see just one of the GPUs at hand."""
    listed = environment.get("CUDA_VISIBLE_DEVICES")
    if listed is None:
        return [str(device) for device in range(device_count)]
    # The driver has counted the entries up to the first that it could not use.
    return [name.strip() for name in listed.split(",")][:device_count]


def slot_count(environment: Mapping[str, str], cores: int, needed_gpus: Sequence[str]) -> int:
    """`needed_gpus` is empty for a run on the host. Processes on one GPU would only take turns."""
    outermost = environment.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    threads = max(int(outermost), 1) if outermost.isdecimal() else 1
    return max(min(cores // threads, len(needed_gpus) or cores), 1)


def slot_environments(
    environment: Mapping[str, str], slots: int, gpus: Sequence[str]
) -> list[dict[str, str]]:
    """The variables of each slot. The GPUs are dealt out in turn."""
    shared = {
        "PYTHONUNBUFFERED": "1",  # so that a log is current, and whole after a kill
        **environment,
        "OMP_NUM_THREADS": environment.get("OMP_NUM_THREADS") or "1",
    }
    return [
        shared | ({"CUDA_VISIBLE_DEVICES": gpus[slot % len(gpus)]} if gpus else {})
        for slot in range(slots)
    ]
