"""A System as it is seen along an axis."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from doppiomd._arguments import checked
from doppiomd._types import Floats
from doppiomd.constraints import ShapeBasedConstraint
from doppiomd.particle_data import ParticleSlice
from doppiomd.plotting._axes import given_or_new
from doppiomd.shapes import Shape, Union
from doppiomd.system import System

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WALL_POINTS = 121
_MOST_TYPES_IN_A_LEGEND = 10


def _solids(shape: Shape) -> Iterator[Shape]:
    """A Union has no distance within its members."""
    if isinstance(shape, Union):
        for member in shape:
            yield from _solids(member)
    else:
        yield shape


def _draw_walls(ax: "Axes", system: System, plane: list[int], height: float) -> None:
    across, up = (np.linspace(0, system.box_l[axis], _WALL_POINTS) for axis in plane)
    points = np.full((_WALL_POINTS, _WALL_POINTS, 3), height)
    points[..., plane] = np.stack(np.meshgrid(across, up), axis=-1)
    walls = (each for each in system.constraints if isinstance(each, ShapeBasedConstraint))
    for shape in (solid for wall in walls for solid in _solids(wall.shape)):
        distances = [shape.calc_distance(point)[0] for point in points.reshape(-1, 3)]
        # Half a cell thicker, or a sheet and a wall on a face of the box would not be seen.
        margin = max(across[1], up[1]) / 2
        field = np.reshape(distances, points.shape[:2]) - margin
        if field.min() < 0:
            ax.contourf(across, up, field, [2 * field.min(), 0], colors=["0.8"], zorder=0)
            ax.contour(across, up, field, [0], colors=["0.4"], linewidths=1, zorder=0)


def _bond_lines(system: System, shown: ParticleSlice) -> Floats:
    """Each bond as two halves, which are apart where it crosses a face of the box."""
    ids = shown.id
    held = zip(ids.tolist(), shown.bonds, strict=True)
    pairs = [(holder, bond[1]) for holder, bonds in held for bond in bonds if len(bond) == 2]
    links = np.array(pairs, int).reshape(-1, 2)
    links = links[np.isin(links[:, 1], ids)]
    if len(links) == 0:
        return np.empty((0, 2, 3))
    first, second = shown.pos_folded[np.searchsorted(ids, links.T)]
    half = system.analysis._minimum_images(second - first) / 2
    return np.stack([np.vstack([first, second]), np.vstack([first + half, second - half])], axis=1)


def _diameters(diameter: float | Mapping[int, float], types: Any) -> Floats:
    by_type = diameter if isinstance(diameter, Mapping) else dict.fromkeys(types, diameter)
    if missing := set(types) - by_type.keys():
        raise ValueError(f"diameter has no entry for the type {min(missing)}")
    sizes = np.array([by_type[kind] for kind in types], float)
    if not (np.isfinite(sizes) & (sizes > 0)).all():
        raise ValueError("a diameter must be finite and positive")
    return sizes


@checked
def snapshot(
    system: System,
    ax: "Axes | None" = None,
    *,
    along: str = "z",
    slab: tuple[float, float] | None = None,
    diameter: float | Mapping[int, float] = 0.6,
    bonds: bool = True,
) -> "Axes":
    """The folded particles, coloured by type, with their bonds and the walls.

    `slab` keeps only those between two heights `along` the line of sight. Walls are cut in the
    middle of that, or of the box. `diameter` is a length, or a dict from type to length.
    """
    if along not in ("x", "y", "z"):
        raise ValueError(f"along must be 'x', 'y' or 'z', not {along!r}")
    if slab is not None and not (np.shape(slab) == (2,) and -np.inf < slab[0] < slab[1] < np.inf):
        raise ValueError("slab must be two rising heights")
    depth = "xyz".index(along)
    plane = [axis for axis in range(3) if axis != depth]
    shown = system.part.all()
    if slab is not None:
        heights = shown.pos_folded.reshape(-1, 3)[:, depth]
        shown = system.part.by_ids(shown.id[(slab[0] <= heights) & (heights <= slab[1])])
    places = shown.pos_folded.reshape(-1, 3)
    types, kinds = np.unique(shown.type, return_inverse=True)
    sizes = _diameters(diameter, types.tolist())

    ax = given_or_new(ax)
    from matplotlib import collections, colors, lines, patches

    edges = system.box_l[plane]
    ax.add_patch(patches.Rectangle((0, 0), *edges, fill=False, edgecolor="0.2"))
    _draw_walls(ax, system, plane, float(np.mean(slab or (0, system.box_l[depth]))))
    if bonds:
        halves = list(_bond_lines(system, shown)[..., plane])
        ax.add_collection(collections.LineCollection(halves, colors="0.25", zorder=1))

    # Far particles are paler, and are drawn first. The viewer is where the axes are right-handed.
    nearness = places[:, depth] * (-1 if along == "y" else 1)
    order = np.argsort(nearness)
    haze = np.interp(nearness[order], np.sort(nearness)[[0, -1]], [0.6, 0]) if len(order) else []
    tints = colors.to_rgba_array([f"C{kind}" for kind in range(len(types))])
    faces = tints[kinds[order]] + np.reshape(haze, (-1, 1)) * (1 - tints[kinds[order]])
    widths = sizes[kinds[order]]
    discs = collections.EllipseCollection(
        widths,
        widths,
        0,
        units="xy",
        offsets=places[order][:, plane],
        offset_transform=ax.transData,
        facecolors=faces,
        edgecolors="0.2",
        linewidths=0.4,
        zorder=2,
    )
    ax.add_collection(discs, autolim=False)
    if 1 < len(types) <= _MOST_TYPES_IN_A_LEGEND:
        marks = [lines.Line2D([], [], linestyle="", marker="o", color=tint) for tint in tints]
        ax.legend(marks, map(str, types), title="type", loc="upper left", bbox_to_anchor=(1, 1))

    corners = np.vstack([places[:, plane], [0, 0], edges])  # an open axis has particles outside
    margin = max(sizes.max(initial=0), 0.02 * edges.max())
    across, up = np.transpose([corners.min(axis=0) - margin, corners.max(axis=0) + margin])
    ax.set(xlim=across, ylim=up, xlabel="xyz"[plane[0]], ylabel="xyz"[plane[1]], aspect="equal")
    ax.set_title(f"t = {system.time:g}")
    return ax
