"""Forces from functions of the script: `system.callbacks`."""

import dataclasses
import importlib
import itertools
import math
from collections.abc import Callable
from typing import Any, Literal

from doppiomd import _bridge
from doppiomd._arguments import checked
from doppiomd._errors import ArgumentError
from doppiomd._lent_arrays import DeviceArray, lent, recall
from doppiomd._objects import MemberList

__all__ = ["Callbacks", "Frame"]

_LIBRARIES = ("numpy", "cupy", "torch")
_keys = itertools.count(1)


@dataclasses.dataclass(slots=True)
class Frame:
    """What a callback gets. The arrays have a row for each particle, by ascending id."""

    pos: Any
    """Unfolded positions. Changing them moves no particle."""
    f: Any
    """Zero at first. The callback adds its forces."""
    energy: Any
    """Zero at first. The callback adds its energy: a number, or an array that holds one."""
    box_l: tuple[float, float, float]
    time: float
    step: int
    wants_energy: bool
    """Whether the energy will be used, and not the forces. A callback may always give both."""


class _Function:
    """What the bridge calls."""

    def __init__(self, name: str, function: Callable[[Frame], object], library: str) -> None:
        self.name = name
        self.function = function
        self.library = importlib.import_module(library)

    def _converted(self, array: Any) -> Any:
        if isinstance(array, DeviceArray):
            return self.library.from_dlpack(array)
        return getattr(self.library, "from_numpy", self.library.asarray)(array)

    def __call__(
        self,
        positions: dict[str, Any],
        forces: dict[str, Any],
        box_l: tuple[float, float, float],
        time: float,
        step: int,
        wants_energy: bool,
        again: bool,
    ) -> float:
        arrays = lent(**positions), lent(**forces)
        try:
            pos, f = map(self._converted, arrays)
            if again:
                f[...] = 0
            frame = Frame(pos, f, 0.0, box_l, time, step, wants_energy)
            if self.function(frame) is not None:
                raise ArgumentError(
                    f"the callback '{self.name}' must add to frame.f and frame.energy, "
                    "and return nothing"
                )
            if frame.f is not f:
                f[...] = frame.f
            if self.library.__name__ == "cupy" and forces["device"] is None:
                f.get(out=arrays[1])
            # Reading a number from a GPU waits for it, which a step need not.
            return self._energy(frame.energy) if wants_energy else 0.0
        finally:
            recall(*arrays)

    def _energy(self, given: Any) -> float:
        energy = float(given.item() if hasattr(given, "item") else given)
        if not math.isfinite(energy):
            raise ValueError(f"the callback '{self.name}' has given the energy {energy}")
        return energy


class Callbacks(MemberList[str], table="Callbacks", private=["members"]):
    """Functions that add forces and energy in each step. It reads like the list of their names."""

    __slots__ = ("_functions",)

    def __init__(self, system: object) -> None:
        self._construct(system)
        self._functions: dict[str, _Function] = {}

    @checked
    def add(
        self,
        name: str,
        function: Callable[[Frame], object],
        arrays: Literal["numpy", "cupy", "torch"] = "numpy",
    ) -> None:
        """Has `function(frame)` called for each evaluation of the forces or the energy.

        `arrays` names the library in which it is written. One of the same name is replaced. A
        checkpoint keeps only the name, and cannot run until the function has been added again.
        """
        if not isinstance(arrays, str) or arrays not in _LIBRARIES:
            raise ValueError(f"arrays must be one of {', '.join(_LIBRARIES)}, not {arrays!r}")
        made, key = _Function(name, function, arrays), next(_keys)
        _bridge.callbacks[key] = made
        self._add(name, key, arrays == "numpy")
        self._functions[name] = made

    def remove(self, name: str) -> None:
        """Removes one."""
        self._remove(name)
        self._functions.pop(name, None)
