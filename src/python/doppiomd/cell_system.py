"""How the box is split among ranks, and how neighbours are found."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from doppiomd._arguments import checked
from doppiomd._objects import SystemMember
from doppiomd._particles.reference import id_of
from doppiomd.integrate import IntegratorHandle
from doppiomd.particle_data import ParticleHandle, ParticleList

__all__ = ["CellSystem"]


class CellSystem(SystemMember, table="CellSystem", private=["pairs", "near", "check_reach"]):
    __slots__ = ("_integrator", "_part")

    def __init__(self, system: Any) -> None:
        self._construct(system)
        self._integrator: IntegratorHandle = system.integrator
        self._part: ParticleList = system.part

    @property
    def fully_connected_boundary(self) -> dict[str, str] | None:
        """As given to `set_regular_decomposition`."""
        axes: Any = self._fully_connected_boundary
        if axes is None:
            return None
        return {"boundary": "xyz"[axes[0]], "direction": "xyz"[axes[1]]}

    @checked
    def set_regular_decomposition(
        self,
        use_verlet_lists: bool = True,
        fully_connected_boundary: Mapping[str, str] | None = None,
    ) -> None:
        """The default, in which no pair potential may reach beyond half a periodic edge.

        Both arguments are only stored: lists are always exact, and shear needs no special cells.
        """
        self._set_regular_decomposition(use_verlet_lists, **(fully_connected_boundary or {}))

    def get_state(self) -> dict[str, Any]:
        """All parameters by name, and the cells into which the range would cut a rank's brick."""
        state = self.get_params()
        if self.decomposition_type != "n_square":
            brick = self._box_l / self.node_grid
            reach = self.interaction_range
            state["cell_grid"] = np.maximum(brick // (reach if reach > 0 else brick), 1).astype(int)
            state["cell_size"] = brick / state["cell_grid"]
        if self.decomposition_type == "hybrid_decomposition":
            far = int(np.isin(self._part.all().type, self.n_square_types).sum())
            state["parts_per_decomposition"] = {"regular": len(self._part) - far, "n_square": far}
        return state

    def get_pairs(
        self, distance: float, types: str | Iterable[int] = "all"
    ) -> list[tuple[int, ...]]:
        """The ids of each pair closer than `distance`, whose two types are among `types`."""
        if isinstance(types, str) and types != "all":
            raise ValueError(f"types must be 'all' or a list, not '{types}'")
        self._check_reach(distance)
        rows = self._pairs(distance, None if isinstance(types, str) else types)
        return list(map(tuple, rows.tolist()))

    def get_neighbors(self, particle: ParticleHandle | int, distance: float) -> list[int]:
        """The ids of the other particles closer than `distance`."""
        if self.decomposition_type == "hybrid_decomposition":
            raise RuntimeError("get_neighbors() does not work with a hybrid decomposition")
        self._check_reach(distance)
        centre = self._part.by_id(id_of(particle))
        return [i for i in self._near(centre.pos_folded, distance).tolist() if i != centre.id]

    def non_bonded_loop_trace(self) -> list[tuple[Any, ...]]:
        """For each pair within range: both ids, both positions, their difference, and a rank."""
        pairs = self._pairs(max(self.max_cut_nonbonded, self.interaction_range - self.skin, 0.0))
        first, second = (self._part.by_ids(ids) for ids in pairs.T)
        ours, theirs = first.pos_folded, second.pos_folded
        differences = map(self._part._distance_vec, theirs, ours)
        columns = *pairs.T.tolist(), ours, theirs, differences, first.node.tolist()
        return list(zip(*columns, strict=True))

    @checked
    def tune_skin(
        self,
        min_skin: float,
        max_skin: float,
        tol: float,
        int_steps: int,
        adjust_max_skin: bool = False,
    ) -> float:
        """Bisects on the wall time of `int_steps` real steps, and sets and returns the skin.

        It searches from `min_skin` to `max_skin`, down to an interval as narrow as `tol`. The
        engines use at most half a periodic edge, and `adjust_max_skin` lowers the bound to that.
        """
        if not (0 <= min_skin <= max_skin and tol > 0 and int_steps > 0):
            raise ValueError(
                "tune_skin() needs 0 <= min_skin <= max_skin, and positive tol and int_steps"
            )

        def seconds(skin: float) -> float:
            self.skin = skin
            self._integrator.run(0)  # builds the lists
            start = time.perf_counter()
            self._integrator.run(int_steps, progress=False)
            return time.perf_counter() - start

        low, high = min_skin, max_skin
        if adjust_max_skin:
            high = max(low, min(high, self._unique_range))
        while high - low > tol and low < (middle := (low + high) / 2) < high:
            if seconds((low + middle) / 2) < seconds((middle + high) / 2):
                high = middle
            else:
                low = middle
        self.skin = (low + high) / 2
        return float(self.skin)
