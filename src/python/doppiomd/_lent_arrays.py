"""Arrays that the engine lends to a script, for a `with` block or for one call of a callback."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from doppiomd import _dlpack
from doppiomd._objects import ScriptObject

_NO_ORDER, _DEFAULT_STREAM = -1, 1  # as DLPack numbers streams


class DeviceArray(_dlpack.Tensor):
    """An array on a GPU, for `cupy.from_dlpack`, `torch.from_dlpack` and the like.

    It notes the streams of those who take it, so that the engine can wait for their work.
    """

    def __init__(self, **description: Any) -> None:
        super().__init__(**description)
        self._place: tuple[int, int] = description["device"], description["stream"]
        self._consumers: set[int] | None = set()

    def __dlpack__(self, *, stream: int | None = None, **options: Any) -> Any:
        if self._consumers is None:
            raise BufferError("the lease of this array has ended")
        if stream != _NO_ORDER:
            self._consumers.add(_DEFAULT_STREAM if stream is None else stream)
        return super().__dlpack__(stream=stream, **options)

    def _recall(self) -> None:
        consumers, self._consumers = self._consumers or (), None
        for stream in consumers:
            _dlpack.wait_for(*self._place, stream)


def lent(**description: Any) -> Any:
    if description["device"] is None:
        return np.asarray(_dlpack.Tensor(**description))
    return DeviceArray(**description)


def recall(*arrays: object) -> None:
    """Orders the engine's further work behind that of the script on these."""
    for array in arrays:
        if isinstance(array, DeviceArray):
            array._recall()


class Lease(ScriptObject, table="Lease"):
    __slots__ = ()


@contextlib.contextmanager
def lease(system: object, names: tuple[str, ...]) -> Iterator[Any]:
    owner = Lease(system)
    arrays: list[Any] = []
    descriptions = owner.open(names)
    is_complete = False
    try:
        arrays = [lent(**description, owner=owner) for description in descriptions]
        yield arrays[0] if len(arrays) == 1 else tuple(arrays)
        is_complete = True
    finally:
        recall(*arrays)
        owner.close(keep=is_complete)
