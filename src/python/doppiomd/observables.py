"""Quantities of a System that can be calculated again and again.

Where one takes `ids` it also takes `types`, and is then about whichever particles have them.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from doppiomd import _live_systems
from doppiomd._bound import BoundObject
from doppiomd._objects import make_family
from doppiomd._particles.reference import id_of
from doppiomd._refusals import reject_write, stand_ins
from doppiomd._types import Floats
from doppiomd.math import CylindricalTransformationParameters

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from doppiomd.system import System


def _as_engine_takes(name: str, value: object) -> object:
    if "types" in name and isinstance(value, int | np.integer | np.ndarray):
        return np.atleast_1d(value)
    if "ids" in name and isinstance(value, Iterable) and not isinstance(value, np.ndarray):
        return [id_of(particle) for particle in value]
    return value


class Observable(BoundObject):
    """The base of the observables. Each belongs to `system`, by default the newest.

    A script's own subclass defines `shape` and `calculate`, and cannot be accumulated.
    """

    __slots__ = ()

    def __init__(self, *arguments: Any, system: "System | None" = None, **keywords: Any) -> None:
        if arguments and hasattr(type(arguments[-1]), "box_l"):
            arguments, system = arguments[:-1], arguments[-1]
        if not hasattr(type(self), "_table"):
            if type(self).calculate is Observable.calculate:
                raise TypeError(f"{type(self).__name__} is abstract")
            self._bound = _live_systems.given_or_newest(system)
            return
        names = (field.name for field in self._table.constructor.arguments)
        self._construct(
            *(_as_engine_takes(next(names, ""), value) for value in arguments),
            **{name: _as_engine_takes(name, value) for name, value in keywords.items()},
        )
        self._bind(system)

    def get_params(self) -> dict[str, Any]:
        """The parameters that it has been given or has defaults for."""
        return {name: value for name, value in super().get_params().items() if value is not None}

    def shape(self) -> list[int]:
        """Of what `calculate` returns."""
        return list(self._shape or self.calculate().shape)

    def calculate(self) -> Floats:
        """The present value."""
        return np.asarray(self._system.analysis._calculate(self))


class ProfileObservable(Observable):
    """The base of those that bin folded positions. What falls outside is left out."""

    __slots__ = ()
    _axes: ClassVar = "x", "y", "z"

    def _edges(self) -> list[Floats]:
        keys = "min_{}", "max_{}", "n_{}_bins"
        limits = ([getattr(self, key.format(axis)) for key in keys] for axis in self._axes)
        return [np.linspace(lowest, highest, count + 1) for lowest, highest, count in limits]

    def bin_edges(self) -> Floats:
        """The coordinates of the corners, of shape (n1 + 1, n2 + 1, n3 + 1, 3)."""
        return np.stack(np.meshgrid(*self._edges(), indexing="ij"), axis=-1)

    def bin_centers(self) -> Floats:
        """Those of the centres, of shape (n1, n2, n3, 3)."""
        corners = self.bin_edges()
        return (corners[:-1, :-1, :-1] + corners[1:, 1:, 1:]) / 2

    def plot(self, ax: "Axes | None" = None, *, along: str | None = None, **style: Any) -> "Axes":
        """Draws the present profile: as a curve `along` an axis, with the mean over the others.

        Without `along`, bins on more than one axis give a map of the two finest. Other keywords
        are matplotlib's.
        """
        from doppiomd.plotting import _results

        return _results.profile(self, self.calculate(), None, ax, along, **style)


class CylindricalProfileObservable(ProfileObservable):
    """Its axes, and the components of its vectors, are r, phi and z in `transform_params`."""

    __slots__ = ()
    _axes: ClassVar = "r", "phi", "z"

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        frame = CylindricalTransformationParameters
        is_positional = any(isinstance(value, frame) for value in arguments)
        if not is_positional and keywords.get("transform_params") is None:
            keywords["transform_params"] = frame()
        super().__init__(*arguments, **keywords)


_PRIVATE = ["__init__"]


class RDF(Observable, table="RDF", private=_PRIVATE):
    __slots__ = ()

    def bin_centers(self) -> Floats:
        """The distance in the middle of each bin."""
        edges = np.linspace(self.min_r, self.max_r, self.n_r_bins + 1)
        return np.asarray((edges[:-1] + edges[1:]) / 2)

    def plot(self, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draws the present g(r). Other keywords are those of matplotlib's `plot`."""
        from doppiomd.plotting import _results

        return _results.rdf(self, self.calculate(), None, ax, **style)


_CLASSES: dict[str, type[Observable]] = {
    **make_family("observable", Observable, _PRIVATE),
    **make_family("profile", ProfileObservable, _PRIVATE),
    **make_family("cylindrical profile", CylindricalProfileObservable, _PRIVATE),
}
globals().update(_CLASSES)


def _as_list(name: str, stored: property) -> property:
    def read(self: Observable) -> list[int] | None:
        numbers = stored.__get__(self)
        return None if numbers is None else list(numbers.tolist())

    return property(read, lambda *_: reject_write(name), doc=stored.__doc__)


for _class in (RDF, *_CLASSES.values()):
    for _name, _member in list(vars(_class).items()):
        if "ids" in _name or "types" in _name:
            setattr(_class, _name, _as_list(_name, _member))


__all__ = ["RDF", "CylindricalProfileObservable", "Observable", "ProfileObservable"]
__all__.extend(_CLASSES)

__getattr__ = stand_ins(__name__, __all__)
