"""Collect the samples of observables, by hand or within a run."""

from typing import TYPE_CHECKING, Any

import numpy as np

from doppiomd._objects import MemberList, ScriptObject
from doppiomd._types import Floats
from doppiomd.observables import Observable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "Accumulator",
    "AutoUpdateAccumulators",
    "ContactTimes",
    "Correlator",
    "MeanVarianceCalculator",
    "TimeSeries",
]


class Accumulator(ScriptObject):
    """The base of the accumulators."""

    __slots__ = ("_observable",)
    _observable: Observable  # whose handle knows the System

    def __init__(self, *arguments: object, **keywords: object) -> None:
        if not hasattr(type(self), "_table"):
            raise TypeError(f"{type(self).__name__} is abstract")
        self._construct(*arguments, **keywords)
        self._attach()

    def _attach(self) -> None:
        self._observable = getattr(self, self._table.constructor.arguments[0].name)

    def _rejoin(self, system: Any) -> None:
        self._observable._rejoin(system)

    def _check_move_to(self, system: Any) -> None:
        """Raises if it cannot leave the System that it was made for."""

    def update(self) -> None:
        """Takes a sample now."""
        self._observable._system.auto_update_accumulators._update(self)

    def _shaped(self, values: Any, first_axis: int = 0) -> Floats:
        return np.reshape(values, self.shape()[first_axis:])


class TimeSeries(Accumulator, table="TimeSeries", private=["__init__"]):
    __slots__ = ()

    def time_series(self) -> Floats:
        """All samples, along the first axis."""
        return self._shaped(self._time_series())

    def blocking_error(self) -> Floats:
        """The error of their mean, from the means of blocks that outlast the correlation."""
        return self._shaped(self._blocking_error(), first_axis=1)

    def plot(self, ax: "Axes | None" = None, *, index: object = None, **style: Any) -> "Axes":
        """Draws each entry against time, or those at an `index` into a sample.

        Of more than twelve it draws the mean of the rows. Other keywords are matplotlib's.
        """
        from doppiomd.plotting import _results

        return _results.time_series(self, ax, index, **style)


class MeanVarianceCalculator(Accumulator, table="MeanVarianceCalculator", private=["__init__"]):
    __slots__ = ()

    def mean(self) -> Floats:
        """Of the samples."""
        return self._shaped(self._mean())

    def variance(self) -> Floats:
        """Of the samples, with n - 1; the largest float for a single one."""
        return self._shaped(self._variance())

    def std_error(self) -> Floats:
        """The error of the mean, if the samples were independent."""
        return self._shaped(self._std_error())

    def blocking_error(self) -> Floats:
        """The error of the mean, from the means of blocks that outlast the correlation."""
        return self._shaped(self._blocking_error())

    def plot(self, ax: "Axes | None" = None, **keywords: Any) -> "Axes":
        """Draws the mean, in a band of `std_error`. The keywords are the observable's."""
        from doppiomd.plotting import _results

        return _results.mean(self, ax, **keywords)


class Correlator(Accumulator, table="Correlator"):
    __slots__ = ()

    def __init__(self, *arguments: object, **keywords: object) -> None:
        obs1 = arguments[0] if arguments else keywords.get("obs1")
        if isinstance(obs1, Observable):
            keywords.setdefault("time_step", obs1._system.time_step)
        if keywords.get("time_step") == -1:
            raise RuntimeError("the System's time_step must be set before a Correlator is made")
        super().__init__(*arguments, **keywords)

    def _check_move_to(self, system: Any) -> None:
        if self.time_step != system.time_step:
            raise RuntimeError("this Correlator was made for a System with another time_step")

    def result(self) -> Floats:
        """The averages, by lag; 0 where there is no sample."""
        return self._shaped(self._result())

    def plot(self, ax: "Axes | None" = None, *, index: object = None, **style: Any) -> "Axes":
        """Draws each entry against the lags that have samples, as `TimeSeries.plot` does."""
        from doppiomd.plotting import _results

        return _results.correlation(self, ax, index, **style)


class ContactTimes(Accumulator, table="ContactTimes", private=["__init__"]):
    __slots__ = ()


class AutoUpdateAccumulators(
    MemberList[Accumulator], table="AutoUpdateAccumulators", private=["members", "update"]
):
    __slots__ = ()

    def add(self, accumulator: Accumulator) -> None:
        """Adds an accumulator. From then on its observable belongs to this System."""
        system = self._system
        moves = (
            isinstance(accumulator, Accumulator)
            and accumulator._observable._notes != system._identity
        )
        if moves:
            accumulator._check_move_to(system)
        self._add(accumulator)
        if moves:
            accumulator._observable._bind(system)
