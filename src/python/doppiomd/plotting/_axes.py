"""Where matplotlib is imported, which is optional and takes longer than all of Doppio."""

from typing import TYPE_CHECKING

from doppiomd import _optional
from doppiomd._arguments import refusal

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def given_or_new(ax: "Axes | None") -> "Axes":
    if ax is None:
        pyplot = _optional.imported("matplotlib.pyplot", "a picture")
        ax = pyplot.figure(layout="constrained").add_subplot()
    elif not hasattr(ax, "plot"):
        raise refusal("ax", "the Axes of a matplotlib figure", ax)
    return ax
