"""GPU contexts: the device, the stream on which work is ordered, and CUDA's libraries."""

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Self

from doppiomd._errors import GpuError
from doppiomd._objects import ScriptObject
from doppiomd._types import AnyPath

__all__ = ["Context", "GpuError", "Library"]


def _numbers(version: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if version is None else tuple(version)


def _text(path: AnyPath | None) -> str | None:
    return os.path.expanduser(path) if isinstance(path, str | os.PathLike) else path  # noqa: PTH111


def _stream_address(stream: Any) -> Any:
    if (protocol := getattr(stream, "__cuda_stream__", None)) is not None:
        # The protocol began with an attribute, which is now a method.
        version, address = protocol() if callable(protocol) else protocol
        if version != 0:
            raise ValueError(f"version {version} of the __cuda_stream__ protocol is not known")
        return address
    return getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))  # PyTorch, CuPy


class Library(ScriptObject, table="Library"):
    __slots__ = ()

    @property
    def version(self) -> tuple[int, ...] | None:
        """Major, minor and patch; None until it is loaded."""
        return _numbers(self._version)


class Context(ScriptObject, table="Context"):
    __slots__ = ("_lent_stream",)

    def __init__(
        self,
        device: int | None = None,
        stream: object = None,
        cublas: int | None = None,
        cusolver: int | None = None,
        jit_cache_dir: AnyPath | None = None,
        jit_threads: int | None = None,
    ) -> None:
        """`stream` may also be one of CuPy or PyTorch, or have a `__cuda_stream__` method."""
        if device is None:
            # The default streams of all devices have one address, but PyTorch knows which it is.
            device = getattr(stream, "device_index", None)
        address = _stream_address(stream)
        self._construct(device, address, cublas, cusolver, _text(jit_cache_dir), jit_threads)
        self._lent_stream = stream

    @property
    def libraries(self) -> Mapping[str, Library]:
        """CUDA's libraries, by name."""
        return MappingProxyType({name: Library(self, name) for name in self._library_names()})

    @property
    def version(self) -> tuple[int, ...]:
        """Major, minor and patch of Doppio."""
        return tuple(self._version)

    @property
    def compute_capability_target(self) -> tuple[int, ...] | None:
        """Major and minor of the GPU for which algorithms and launch shapes are chosen.

        By default, and after None is written, that of the device; None if there is no device.
        """
        return _numbers(self._compute_capability_target)

    @compute_capability_target.setter
    def compute_capability_target(self, target: Sequence[int] | None) -> None:
        self._compute_capability_target = target

    @property
    def jit_cache_dir(self) -> str:
        """Where compiled kernels are kept. None restores the default."""
        return str(self._jit_cache_dir)

    @jit_cache_dir.setter
    def jit_cache_dir(self, path: AnyPath | None) -> None:
        self._jit_cache_dir = _text(path)

    def _shown_params(self) -> dict[str, Any]:
        # To read the others would start the driver.
        return {"closed": True} if self.closed else {"math_mode": self.math_mode}

    def __enter__(self) -> Self:
        if self.closed:
            raise RuntimeError("the GPU context is closed")
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
