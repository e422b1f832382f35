"""Quantities of a System that can be calculated again and again."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from doppiomd import _live_systems
from doppiomd._errors import ArgumentError
from doppiomd._particles.calls import id_of

if TYPE_CHECKING:
    from doppiomd.system import System

__all__ = ["Observable", "ParticleDistances"]


class Observable(ABC):
    """The base of the observables. Each belongs to `system`, by default the newest."""

    def __init__(self, system: "System | None" = None) -> None:
        self._system = _live_systems.given_or_newest(system)

    @abstractmethod
    def shape(self) -> list[int]:
        """Of what `calculate` returns."""

    @abstractmethod
    def calculate(self) -> npt.NDArray[np.float64]:
        """The present value."""


class ParticleDistances(Observable):
    """The minimum-image distance from each of `ids` to the next."""

    def __init__(self, ids: Iterable[int], system: "System | None" = None) -> None:
        super().__init__(system)
        self._ids = [id_of(particle) for particle in ids]
        if len(self._ids) < 2:
            raise ArgumentError("ParticleDistances needs at least two ids")

    @property
    def ids(self) -> list[int]:
        return list(self._ids)

    def get_params(self) -> dict[str, Any]:
        return {"ids": self.ids}

    def shape(self) -> list[int]:
        return [len(self._ids) - 1]

    def calculate(self) -> npt.NDArray[np.float64]:
        folded = self._system.part.by_ids(self._ids).pos_folded
        return np.array(list(map(self._system.distance, folded[:-1], folded[1:])))
