"""The curve of a pair potential, as the engine evaluates it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from doppiomd import _live_systems
from doppiomd._arguments import checked
from doppiomd._errors import SimulationError
from doppiomd._summaries import potentials_in_use
from doppiomd._types import Floats
from doppiomd.interactions import NonBondedInteraction, NonBondedInteractionHandle
from doppiomd.plotting._axes import given_or_new
from doppiomd.system import System

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = 400


def _parts(
    potential: NonBondedInteractionHandle | NonBondedInteraction,
) -> list[NonBondedInteraction]:
    if isinstance(potential, NonBondedInteraction):
        return [potential]
    interactions, first, second = potential._key
    names = potentials_in_use(interactions).get((first, second), [])
    return [getattr(potential, name) for name in names]


def _two_particles(parts: list[NonBondedInteraction]) -> System:
    """A System of its own, so that the script's stays as it is."""
    system = System(box_l=[1, 1, 1], periodicity=[False] * 3, time_step=1.0)
    _live_systems.forget(system)
    system.acceleration = "none"
    system.part.add(pos=np.zeros((2, 3)))
    for part in parts:
        copy = getattr(system.non_bonded_inter[0, 0], part._table.attribute)
        given = part.get_params()
        if repr(given) == repr(copy.get_params()):  # which are those of one that is not set
            continue
        if all(field.name != "cutoff" for field in part._table.method("set_params").arguments):
            given.pop("cutoff", None)  # it follows from the others
        copy.set_params(**given)
    return system


def _sample(system: System, distances: Floats, force: bool) -> Floats:
    moved = system.part.by_id(1)
    values = np.full(len(distances), np.nan)
    for row, distance in enumerate(distances):
        moved.pos = [distance, 0, 0]
        try:
            if force:
                system.integrator.run(0)
            values[row] = moved.f[0] if force else system.analysis.energy()["non_bonded"]
        except SimulationError:  # it is infinite here, which leaves a gap in the curve
            continue
    # The zeros within an offset would be joined to the core by a vertical line.
    if (is_felt := values != 0).any():
        values[: is_felt.argmax()] = np.nan
    return values


def _telling_range(values: Floats) -> tuple[float, float] | None:
    """None if all fits. A core that diverges would flatten the rest."""
    finite = values[np.isfinite(values)]
    if not finite.any():
        return None
    outer = finite[np.abs(finite).argmax() :]  # within an offset there may be another branch
    slopes = np.sign(np.diff(outer))
    well = np.abs(outer[1:-1][slopes[1:] != slopes[:-1]]).max(initial=0)
    heights = np.abs(outer[outer != 0])
    size = max(well, np.percentile(heights, 10))
    if heights[0] < (10 * size if well else 100 * np.median(heights)):
        return None
    return max(outer.min(), -3 * size) - 0.2 * size, min(outer.max(), 3 * size) + 0.2 * size


@checked
def pair_potential(
    potential: NonBondedInteractionHandle | NonBondedInteraction,
    ax: "Axes | None" = None,
    *,
    r_min: float = 0.0,
    r_max: float | None = None,
    force: bool = False,
    **style: Any,
) -> "Axes":
    """The energy, or the `force`, of `system.non_bonded_inter[i, j]` or of one of its potentials.

    `r_max` is by default a little beyond the cutoff. Ellipsoids lie side by side. Other keywords
    are those of matplotlib's `plot`.
    """
    parts = _parts(potential)
    system = _two_particles(parts)
    if system.max_cut_nonbonded <= 0:
        raise ValueError("there is nothing to draw: no potential is set")
    r_max = 1.15 * system.max_cut_nonbonded if r_max is None else r_max
    if not 0 <= r_min < r_max:
        raise ValueError("pair_potential() needs 0 <= r_min < r_max")
    distances = np.linspace(r_min, r_max, _POINTS + 1)[int(r_min == 0) :]
    values = _sample(system, distances, force)

    ax = given_or_new(ax)
    earlier = ax.get_ylim() if ax.has_data() else ()
    style.setdefault("label", " + ".join(part._table.attribute for part in parts))
    ax.plot(distances, values, **style)
    if (limits := _telling_range(values)) or (earlier and not ax.get_autoscaley_on()):
        ends = [*earlier, *(limits or (np.nanmin(values), np.nanmax(values)))]
        ax.set_ylim(min(ends), max(ends))
    ax.set(xlabel="distance r", ylabel="force F(r)" if force else "energy U(r)")
    ax.grid(visible=True, alpha=0.3)
    ax.legend()
    return ax
