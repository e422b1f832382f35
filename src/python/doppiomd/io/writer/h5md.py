"""Trajectories in H5MD, the layout for HDF5 that h5py and MDAnalysis read."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from doppiomd import _live_systems
from doppiomd._arguments import checked
from doppiomd._bound import BoundObject
from doppiomd._reprs import as_call
from doppiomd._types import AnyPath
from doppiomd.system import System

__all__ = ["H5md", "UnitSystem"]


class UnitSystem:
    """The names of units. They are only stored, and nothing is converted."""

    @checked
    def __init__(
        self, mass: str = "", length: str = "", time: str = "", charge: str = "", **others: str
    ) -> None:
        if others:
            raise AssertionError(
                f"there are units of mass, length, time and charge, not of {[*others]}"
            )
        self.mass, self.length, self.time, self.charge = mass, length, time, charge
        self.velocity = f"{length} {time}-1" if length and time else ""
        self.force = f"{length} {mass} {time}-2" if length and mass and time else ""

    def __repr__(self) -> str:
        base_units = {name: getattr(self, name) for name in ("mass", "length", "time", "charge")}
        return as_call(self, base_units)


def _listed(chosen: object) -> object:
    return (
        list(chosen) if isinstance(chosen, Iterable) and not isinstance(chosen, str) else [chosen]
    )


class H5md(BoundObject, table="H5md", private=["open"]):
    """Appends frames of `system`, by default the newest, to a file that a kill leaves whole.

    `fields` are among `valid_fields()`. `types` and `ids` choose particles anew for each frame.
    `unit_system` names the units, and `float32` halves the size of the numbers.
    `compression` is True, or a level of deflate. A writer that has been restored from a checkpoint
    drops the later frames at its next `write`, and looks for a relative path from the working
    directory in which it was loaded.
    """

    __slots__ = ()
    UNUSED = -10  # in the rows beyond those of a frame

    @checked
    def __init__(
        self,
        file_path: AnyPath,
        unit_system: UnitSystem | None = None,
        fields: str | Iterable[str] = "all",
        chunk_size: int | None = None,
        *,
        compression: bool | int | str | None = None,
        float32: bool = False,
        types: int | Iterable[int] | None = None,
        ids: Iterable[int] | None = None,
        system: System | None = None,
    ) -> None:
        system = _live_systems.given_or_newest(system)
        script = Path(sys.argv[0] if sys.argv else "")
        self._construct(
            file_path=str(Path(file_path)),
            fields=_listed(fields),
            chunk_size=chunk_size,
            compression=4 if compression is True or compression == "gzip" else compression or 0,
            float32=float32,
            types=None if types is None else _listed(types),
            ids=None if ids is None else _listed(ids),
            script_path=str(script.absolute()) if script.is_file() else "",
            **{f"{name}_unit": unit for name, unit in vars(unit_system or UnitSystem()).items()},
        )
        self._bind(system)
        self._open(system)

    def write(self) -> None:
        """Appends the present frame. From now on it outlasts a kill of the job."""
        self._write(self._system)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
