"""The benchmark systems, in reduced units: cells of 4,000 particles, tiled to size."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

CELL_PARTICLES = 4000
FENE_K, FENE_R_MAX = 30.0, 1.5
BJERRUM_LENGTH, FORCE_ACCURACY = 2.0, 1e-3
DPD_DENSITY, DPD_REPULSION, DPD_FRICTION = 3.0, 25.0, 4.5  # the water of Groot and Warren


@dataclass(frozen=True)
class Workload:
    """Lennard-Jones particles, with the potential shifted to zero at the cutoff, or a DPD fluid."""

    name: str
    cutoff: float
    time_step: float
    gamma: float | None  # Langevin friction at kT = 1, or None for constant energy
    kT: float  # kT and the potential energy per particle are what every program must find
    potential: float
    is_dpd: bool = False
    is_charged: bool = False


WORKLOADS = {
    workload.name: workload
    for workload in [
        Workload("lj", cutoff=2.5, time_step=0.005, gamma=None, kT=0.774, potential=-5.134),
        Workload("melt", cutoff=2 ** (1 / 6), time_step=0.01, gamma=0.5, kT=1.0, potential=20.97),
        Workload("salt", 2 ** (1 / 6), 0.01, gamma=1.0, kT=1.0, potential=-0.658, is_charged=True),
        Workload(
            "dpd", cutoff=1.0, time_step=0.02, gamma=None, kT=1.02, potential=4.56, is_dpd=True
        ),
    ]
}


@dataclass(frozen=True)
class State:
    edge: float
    pos: NDArray[np.float64]  # unfolded, so that a chain stays whole in a tiled box
    v: NDArray[np.float64]
    bonds: NDArray[np.int64]  # FENE bonds, as pairs of rows


def charges(count: int) -> NDArray[np.float64]:
    """Of the workload `salt`."""
    with np.load(Path(__file__).with_name("cells") / "salt.npz") as cell:
        return np.resize(cell["q"].astype(float), count)


def coulomb_error(forces: ArrayLike) -> float:
    """The root mean square error of the Coulomb forces in the first state of `salt`."""
    with np.load(Path(__file__).with_name("cells") / "salt.npz") as cell:
        errors = np.reshape(forces, (-1, CELL_PARTICLES, 3)) - cell["coulomb_force"]
    return float(np.sqrt(np.mean(np.sum(errors**2, axis=2))))


def load(workload: Workload, tiles: int) -> State:
    """The workload's cell, repeated `tiles` times along each axis."""
    if workload.is_dpd:  # so soft that random positions settle during the warm-up
        rng, count = np.random.default_rng(0), CELL_PARTICLES * tiles**3
        edge = float(np.cbrt(count / DPD_DENSITY))
        return State(
            edge,
            rng.uniform(0, edge, (count, 3)),
            rng.normal(size=(count, 3)),
            np.empty((0, 2), np.int64),
        )
    with np.load(Path(__file__).with_name("cells") / f"{workload.name}.npz") as cell:
        edge, pos, v, bonds = float(cell["edge"]), cell["pos"], cell["v"], cell["bonds"]
    corners = edge * np.indices([tiles] * 3).reshape(3, -1).T
    first_rows = CELL_PARTICLES * np.arange(len(corners))
    # Shuffled velocities make the copies part ways.
    shuffled = np.random.default_rng(0).permutation(np.tile(v.astype(float), (len(corners), 1)))
    return State(
        edge=edge * tiles,
        pos=(corners[:, None] + pos).reshape(-1, 3),
        v=shuffled,
        bonds=(first_rows[:, None, None] + bonds).reshape(-1, 2),
    )


def droplet(state: State) -> State:
    """The same liquid as a cube in a corner of a box of eight times the volume."""
    return replace(state, edge=2 * state.edge, pos=state.pos % state.edge)


def dilute(state: State) -> State:
    """The same pattern, blown up to the density 0.01."""
    edge = float(np.cbrt(len(state.pos) / 0.01))
    return replace(state, edge=edge, pos=state.pos * edge / state.edge)


def thousand(state: State) -> State:
    """A lattice of 1,000 at the same density, which melts during the warm-up."""
    edge = state.edge * float(np.cbrt(1000 / len(state.pos)))
    sites = np.indices([10] * 3).reshape(3, -1).T * edge / 10
    return replace(state, edge=edge, pos=sites, v=state.v[:1000])


# The other shapes are for a workload without bonds.
SHAPES: dict[str, Callable[[State], State]] = {
    "even": lambda state: state,
    "droplet": droplet,
    "dilute": dilute,
    "thousand": thousand,
}
