"""What the `plot` methods of observables and accumulators draw."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from doppiomd._types import Floats
from doppiomd.accumulators import Correlator, MeanVarianceCalculator, TimeSeries
from doppiomd.observables import RDF, Observable, ProfileObservable
from doppiomd.plotting._axes import given_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LINES = 12
_PROFILE_QUANTITIES = {
    "DensityProfile": "number density",
    "FluxDensityProfile": "flux density",
    "ForceDensityProfile": "force density",
    "VelocityProfile": "velocity",
}
_CORRELATIONS = {
    "square_distance_componentwise": "mean square change",
    "fcs_acf": "FCS correlation",
}


def _name(observable: Observable) -> str:
    return type(observable).__name__


def _lines(
    ax: "Axes | None",
    x: Floats,
    columns: Floats,
    names: Sequence[str],
    style: dict[str, Any],
    errors: Floats | None = None,
) -> "Axes":
    ax = given_or_new(ax)
    for column, name in enumerate(names):
        label = " ".join(filter(None, [style.get("label"), name]))
        own_style: dict[str, Any] = style | {"label": label or None}
        (line,) = ax.plot(x, columns[:, column], **own_style)
        colour = line.get_color()
        if errors is not None and len(x) == 1:  # a band would have no width
            ax.errorbar(x, columns[:, column], errors[:, column], fmt="none", ecolor=colour)
        elif errors is not None:
            low, high = (columns[:, column] + sign * errors[:, column] for sign in (-1, 1))
            ax.fill_between(x, low, high, color=colour, alpha=0.3, linewidth=0)
    if any(names) or "label" in style:
        ax.legend()
    return ax


def _entry_names(shape: tuple[int, ...]) -> list[str]:
    if np.prod(shape) == 1:
        return [""]
    if set(shape) == {3} and len(shape) == 1:
        return list("xyz")
    return [str(list(index)) for index in np.ndindex(*shape)]


def _columns(series: Floats, index: object) -> tuple[Floats, list[str], str]:
    """Few enough lines for an array whose first axis is time, their names, and what they are."""
    chosen: Any = () if index is None else index
    try:
        series = series[(slice(None), *(chosen if isinstance(chosen, tuple) else [chosen]))]
    except IndexError as error:
        raise IndexError(f"index must fit a sample of shape {series.shape[1:]}: {error}") from None
    remark = "" if index is None else f" [{index}]"
    while np.prod(series.shape[1:]) > _MOST_LINES:
        series = series.mean(axis=1)
        remark = ",\nmean of the rows"
    return series.reshape(len(series), -1), _entry_names(series.shape[1:]), remark


def rdf(
    observable: RDF, values: Floats, errors: Floats | None, ax: "Axes | None", **style: Any
) -> "Axes":
    spread = None if errors is None else errors[:, None]
    ax = _lines(ax, observable.bin_centers(), values[:, None], [""], style, spread)
    ax.set(xlabel="distance r", ylabel="g(r)")
    return ax


def _kept_axes(
    observable: ProfileObservable, counts: Sequence[int], along: str | None
) -> list[int]:
    if along is None:
        finest = np.argsort(np.negative(counts), kind="stable")[:2].tolist()
        return sorted(finest) if counts[finest[1]] > 1 else finest[:1]
    if not isinstance(along, str) or along not in observable._axes:
        raise ValueError(f"along must be one of {observable._axes}, not {along!r}")
    return [observable._axes.index(along)]


def profile(
    observable: ProfileObservable,
    values: Floats,
    errors: Floats | None,
    ax: "Axes | None",
    along: str | None = None,
    **style: Any,
) -> "Axes":
    names, edges = observable._axes, observable._edges()
    kept = _kept_axes(observable, values.shape[:3], along)
    others = tuple(axis for axis in range(3) if axis not in kept)
    values = values.reshape(*values.shape[:3], -1)
    volumes = np.diff(edges[0] ** 2 if names[0] == "r" else edges[0]).reshape(-1, 1, 1, 1)
    weights = np.broadcast_to(volumes, values.shape)
    kind = observable._table.name.removeprefix("Cylindrical")
    if kind == "VelocityProfile":  # an empty bin has no velocity, but holds 0
        weights = weights * values.any(axis=-1, keepdims=True)
    total = weights.sum(axis=others)
    means = (weights * values).sum(axis=others) / np.where(total > 0, total, 1)
    quantity, is_vector = _PROFILE_QUANTITIES.get(kind, kind), values.shape[-1] > 1

    if len(kept) == 1:
        # Errors do not add up over bins that are correlated.
        spread = None if errors is None or errors.size > means.size else errors.reshape(means.shape)
        centres = (edges[kept[0]][:-1] + edges[kept[0]][1:]) / 2
        ax = _lines(ax, centres, means, names if is_vector else [""], style, spread)
        ax.set(xlabel=names[kept[0]], ylabel=quantity)
        return ax
    ax = given_or_new(ax)
    shades = np.linalg.norm(means, axis=-1) if is_vector else means[..., 0]
    mesh = ax.pcolormesh(edges[kept[0]], edges[kept[1]], shades.T, **style)
    ax.figure.colorbar(mesh, ax=ax, label=f"magnitude of the {quantity}" if is_vector else quantity)
    ax.set(xlabel=names[kept[0]], ylabel=names[kept[1]])
    return ax


def mean(accumulator: MeanVarianceCalculator, ax: "Axes | None", **keywords: Any) -> "Axes":
    observable, values = accumulator._observable, accumulator.mean()
    has_spread = accumulator._state["memory"]["count"] > 1
    errors = accumulator.std_error() if has_spread else None
    if isinstance(observable, RDF):
        return rdf(observable, values, errors, ax, **keywords)
    if isinstance(observable, ProfileObservable):
        return profile(observable, values, errors, ax, **keywords)
    rows = values.reshape(len(values), -1)
    spread = None if errors is None else errors.reshape(rows.shape)
    names = _entry_names(values.shape[1:])
    ax = _lines(
        ax, np.arange(len(rows), dtype=float), rows, names, {"marker": "."} | keywords, spread
    )
    ax.set(xlabel="index", ylabel=f"mean of {_name(observable)}")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    return ax


def time_series(accumulator: TimeSeries, ax: "Axes | None", index: object, **style: Any) -> "Axes":
    if accumulator.shape()[0] == 0:
        raise RuntimeError("this accumulator has no samples yet")
    columns, names, remark = _columns(accumulator.time_series(), index)
    system = accumulator._observable._system
    # Nothing is known of the time between samples that are taken by hand.
    is_timed = accumulator in system.auto_update_accumulators and system.time_step > 0
    interval: float = accumulator.delta_N * system.time_step if is_timed else 1.0
    ax = _lines(ax, np.arange(len(columns), dtype=np.float64) * interval, columns, names, style)
    ax.set_xlabel("time since the first sample" if is_timed else "sample")
    ax.set_ylabel(_name(accumulator._observable) + remark)
    return ax


def correlation(accumulator: Correlator, ax: "Axes | None", index: object, **style: Any) -> "Axes":
    lags, shown = accumulator.lag_times(), accumulator.sample_sizes() > 0
    if not shown.any():
        raise RuntimeError("this accumulator has no samples yet")
    grows = accumulator.corr_operation == "square_distance_componentwise"
    shown &= (lags > 0) | (not grows)
    if not shown.any():
        raise RuntimeError("this accumulator needs a second sample")
    columns, names, remark = _columns(accumulator.result()[shown], index)
    ax = _lines(ax, lags[shown], columns, names, style)
    if grows:
        ax.set(xscale="log", yscale="log" if columns.any() else "linear")
    elif len(lags) > accumulator.tau_lin + 1:  # the lags of the upper levels grow geometrically
        ax.set_xscale("symlog", linthresh=lags[1], linscale=0.5)
        ax.set_xlim(left=0)
    sources = " and ".join(dict.fromkeys(map(_name, [accumulator.obs1, accumulator.obs2])))
    operation = _CORRELATIONS.get(accumulator.corr_operation, "correlation")
    ax.set(xlabel="lag time", ylabel=f"{operation} of {sources}{remark}")
    return ax
