"""What `doppio info` prints."""

import platform
from collections.abc import Iterable, Iterator

import numpy as np

from doppiomd import acceleration, cuda_init
from doppiomd._build import build
from doppiomd.gpu import Context, GpuError


def _dotted(numbers: Iterable[int]) -> str:
    return ".".join(map(str, numbers))


def _gibibytes(size: int) -> str:
    return f"{size / 2**30:.1f} GiB"


def _software() -> Iterator[tuple[str, str]]:
    yield "Doppio", f"{build.version} ({build.build_type})"
    yield "Python", f"{platform.python_version()}, NumPy {np.__version__}"
    yield "SIMD target", build.simd_target
    yield "MPI", " ".join(build.mpi_library.splitlines()[0].split())
    yield "CUDA toolkit", build.cuda_version or "none"
    yield "CUDA driver", build.driver_version or "none"
    yield "architectures", ", ".join(map(_dotted, cuda_init.architectures())) or "none"
    modes = filter(acceleration.is_available, acceleration.Mode)
    yield "available modes", ", ".join(map(acceleration.name, modes))


def _libraries() -> Iterator[tuple[str, str]]:
    with Context() as context:
        for name, library in context.libraries.items():
            try:
                library.load()
                yield name, f"{_dotted(library.version or ())}, {library.path}"
            except GpuError as error:
                yield name, str(error)


def _devices() -> Iterator[tuple[str, str]]:
    handle = cuda_init.CudaInitHandle()
    for host, devices in handle.list_devices_properties().items():
        for number, gpu in devices.items():
            capability = f"compute capability {_dotted(gpu['compute_capability'])}"
            size = f"{gpu['cores']} multiprocessors, {_gibibytes(gpu['total_memory'])}"
            yield f"{host} GPU {number}", f"{gpu['name']}, {capability}, {size}"
    for row in handle.list_ranks():
        device = "no GPU" if row["device"] is None else f"device {row['device']}, {row['uuid']}"
        free = "" if row["free_memory"] is None else f", {_gibibytes(row['free_memory'])} free"
        yield f"rank {row['rank']}", f"{row['host']}, {device}{free}"
    try:
        handle.check_device()
        yield "device check", "passed on every rank"
    except GpuError as error:
        yield "device check", str(error)


def report() -> str:
    rows = [*_software(), *_libraries(), *_devices()]
    width = max(len(label) for label, _ in rows)
    return "\n".join(f"{label:{width}}  {text}" for label, text in rows)
