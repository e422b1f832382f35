"""Where matplotlib is imported, which is optional and takes longer than all of Doppio."""

from typing import TYPE_CHECKING

from doppiomd import _optional

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def given_or_new(ax: "Axes | None") -> "Axes":
    if ax is None:
        pyplot = _optional.imported("matplotlib.pyplot", "a picture")
        ax = pyplot.figure(layout="constrained").add_subplot()
    return ax
