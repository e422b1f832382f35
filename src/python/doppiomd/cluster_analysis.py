"""Clusters: the particles that a pair criterion links, directly or through others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from doppiomd import _live_systems
from doppiomd._arguments import checked
from doppiomd._errors import ArgumentError, SimulationError
from doppiomd._particles.reference import id_of
from doppiomd._reprs import as_call, counted
from doppiomd._types import Floats
from doppiomd.pair_criteria import PairCriterion
from doppiomd.particle_data import ParticleHandle, ParticleSlice
from doppiomd.system import System

__all__ = ["Cluster", "ClusterStructure", "Clusters"]


class Cluster:
    """Some ids. Its geometry is that of the present, by the minimum image, under shear too."""

    def __init__(self, system: System, ids: Any) -> None:
        self._system = system
        self._ids = ids

    def __repr__(self) -> str:
        return as_call(self, {"id": self._ids}, counted(self.size(), "particle"))

    def particle_ids(self) -> list[int]:
        """In ascending order."""
        return list(self._ids.tolist())

    def particles(self) -> ParticleSlice:
        """The members, as a slice."""
        return self._system.part.by_ids(self._ids)

    def size(self) -> int:
        """The number of members."""
        return len(self._ids)

    def _from(self, origin: Floats, places: Floats) -> Floats:
        return np.asarray(self._system.analysis._minimum_images(places - origin))

    def center_of_mass(self) -> Floats:
        """From the images nearest to the first member, and folded."""
        members = self.particles()
        places = members.pos_folded
        arm = np.average(self._from(places[0], places), axis=0, weights=members.mass)
        return np.asarray(self._system.analysis._folded(places[0] + arm))

    def _arms(self) -> Floats:
        return self._from(self.center_of_mass(), self.particles().pos_folded)

    def radius_of_gyration(self) -> float:
        """The root mean square distance from that centre, without weights."""
        return float(np.sqrt((self._arms() ** 2).sum() / self.size()))

    def longest_distance(self) -> float:
        """Between two members."""
        places = self.particles().pos_folded
        squares = ((self._from(places[k], places[k:]) ** 2).sum(axis=1) for k in range(len(places)))
        return float(np.sqrt(max(map(np.max, squares))))

    @checked
    def fractal_dimension(self, dr: float) -> tuple[float, float]:
        """The slope of ln n against ln 2 Rg, and the mean squared residual of that fit.

        The n members nearest the centre give a point each time their radius has grown by `dr`.
        """
        if not dr >= 0:
            raise ValueError("dr must be >= 0")
        arms = self._arms()
        order = np.argsort(radii := np.linalg.norm(arms, axis=1), kind="stable")
        counts, last = [], 0.0
        for count, radius in enumerate(radii[order].tolist(), start=1):
            if radius >= last + dr:
                counts.append(count)
                last = radius
        rows = np.array([count - 1 for count in counts if count > 1], int)
        if len(rows) < 2:
            raise ValueError("this dr leaves fewer than two points to fit")

        arms, masses = arms[order], self.particles().mass[order, None]
        centres = np.cumsum(masses * arms, axis=0)[rows] / np.cumsum(masses, axis=0)[rows]
        means = np.cumsum(arms, axis=0)[rows] / (rows[:, None] + 1)
        squares = np.cumsum(radii[order] ** 2)[rows] / (rows + 1)
        sizes = np.sqrt(squares + (centres * (centres - 2 * means)).sum(axis=1))
        x, y = np.log(2 * sizes), np.log(rows + 1)
        slope, offset = np.polyfit(x, y, 1)
        return float(slope), float(np.mean((y - slope * x - offset) ** 2))


class Clusters:
    """By id. Iteration gives pairs of an id and a cluster."""

    def __init__(self, structure: "ClusterStructure") -> None:
        self._structure = structure

    def __repr__(self) -> str:
        return as_call(self, {}, counted(len(self), "cluster"))

    def __len__(self) -> int:
        return len(self._structure._members)

    @checked
    def __getitem__(self, cluster_id: int) -> Cluster:
        if not 1 <= cluster_id <= len(self):
            raise IndexError(f"there is no cluster {cluster_id}")
        return Cluster(self._structure._system, self._structure._members[cluster_id - 1])

    @checked
    def __contains__(self, cluster_id: int) -> bool:
        return bool(1 <= cluster_id <= len(self))

    def __iter__(self) -> Iterator[tuple[int, Cluster]]:
        return ((cluster_id, self[cluster_id]) for cluster_id in self._structure.cluster_ids())


class ClusterStructure:
    """The clusters of at least two particles in `system`, by default the newest, as last found."""

    @checked
    def __init__(
        self, pair_criterion: PairCriterion | None = None, system: System | None = None
    ) -> None:
        self._system = _live_systems.given_or_newest(system)
        self.pair_criterion = pair_criterion
        self.clear()

    @property
    def clusters(self) -> Clusters:
        """Those that were last found, by id."""
        return Clusters(self)

    def __repr__(self) -> str:
        return as_call(self, self.get_params(), counted(len(self.clusters), "cluster"))

    def get_params(self) -> dict[str, Any]:
        """All parameters, by name."""
        return {"pair_criterion": self.pair_criterion}

    @checked
    def set_params(self, pair_criterion: PairCriterion) -> None:
        """Sets the `pair_criterion`, which decides whether two particles are linked."""
        self.pair_criterion = pair_criterion

    def clear(self) -> None:
        """Forgets the clusters."""
        self._take(np.empty((0, 2), np.int64))

    def _take(self, rows: Any) -> None:
        self._ids = rows[:, 0]
        _, self._labels, sizes = np.unique(rows[:, 1], return_inverse=True, return_counts=True)
        by_cluster = self._ids[np.argsort(self._labels, kind="stable")]
        self._members = np.split(by_cluster, np.cumsum(sizes))[:-1]

    def _run(self, only_bonded: bool) -> None:
        if self.pair_criterion is None:
            raise SimulationError("No cluster criterion defined: set pair_criterion")
        if not isinstance(self.pair_criterion, PairCriterion):
            raise ArgumentError("pair_criterion must be one of doppiomd.pair_criteria")
        self._take(self.pair_criterion._clusters(self._system, only_bonded))

    def run_for_all_pairs(self) -> None:
        """Finds the clusters anew."""
        self._run(only_bonded=False)

    def run_for_bonded_particles(self) -> None:
        """The same, but tests only the pairs that have a two-body bond."""
        self._run(only_bonded=True)

    def cluster_ids(self) -> list[int]:
        """They count from 1, in the order of the clusters' lowest particle ids."""
        return list(range(1, len(self._members) + 1))

    def cid_for_particle(self, p: ParticleHandle | int) -> int:
        """The id of its cluster."""
        row = np.searchsorted(self._ids, particle := id_of(p, "p"))
        if row == len(self._ids) or self._ids[row] != particle:
            raise IndexError(f"particle {particle} is in no cluster")
        return int(self._labels[row]) + 1
