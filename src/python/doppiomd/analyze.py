"""Measurements of the present state."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from doppiomd import _modes, _terms
from doppiomd._arguments import finite_floats
from doppiomd._objects import SystemMember
from doppiomd._particles.reference import ParticleReference, id_of
from doppiomd._types import Floats

__all__ = ["Analysis", "autocorrelation"]


class Analysis(SystemMember, table="Analysis", private=["calculate"]):
    __slots__ = ()

    def energy(self, remove_flow: bool = False) -> Mapping[_terms.Key, Any]:
        """The energy and its terms.

        The keys are "total", which includes "kinetic"; "bonded" and `("bonded", bond_id)`;
        "non_bonded" and `("non_bonded", i, j)` for the types i <= j; and the same for
        "non_bonded_intra" and "non_bonded_inter", which split it by equal or different mol_id.
        `remove_flow` takes velocities relative to the profile of the shear, and to the drift.
        """
        return _terms.by_key(self._energy(None, remove_flow), float)

    def pressure(self, remove_flow: bool = False) -> Mapping[_terms.Key, Any]:
        """The scalar pressure and its terms, with the keys of `energy`."""
        return _terms.by_key(self._pressure(None, remove_flow), float)

    def pressure_tensor(self, remove_flow: bool = False) -> Mapping[_terms.Key, Any]:
        """The pressure tensor and its terms as 3 x 3 arrays, with the keys of `energy`."""
        return _terms.by_key(
            self._pressure_tensor(None, remove_flow), functools.partial(np.zeros, (3, 3))
        )

    def gyration_tensor(self, p_type: int | list[int] | None = None) -> dict[str, Any]:
        """Of the unfolded positions of some types, without weights.

        "Rg^2" is its trace. "eva0" to "eva2" are its falling eigenvalues, each with its vector.
        "shape" is the asphericity, the acylindricity and the relative anisotropy.
        """
        ascending, vectors = np.linalg.eigh(self._gyration_tensor(p_type))
        least, middle, most = ascending.tolist()
        size, sphere, cylinder = least + middle + most, most - (middle + least) / 2, middle - least
        anisotropy = (sphere**2 + 0.75 * cylinder**2) / size**2 if size > 0 else 0.0
        axes = {f"eva{k}": (ascending[2 - k], vectors[:, 2 - k]) for k in range(3)}
        return {"Rg^2": size, "shape": [sphere, cylinder, anisotropy], **axes}

    def normal_modes(
        self, k: int, tolerance: float = 1e-10, max_iterations: int = 100
    ) -> tuple[Floats, Floats]:
        """The k lowest eigenvalues of the mass-weighted Hessian, and a 3N x k matrix of its modes.

        The eigenvalues ascend, and are squared angular frequencies. The modes are orthonormal.
        `tolerance` bounds each residual, relative to the norm of that Hessian. On the host this
        needs SciPy.
        """
        found = None
        if not self._solves_modes_on_device(k, tolerance, max_iterations):
            weighted = self.hessian(mass_weighted=True)
            found = _modes.lowest_eigenpairs(weighted, int(k), tolerance, int(max_iterations))
        values, modes = found or self._normal_modes(k, tolerance, max_iterations)
        return values, modes

    def particle_energy(self, particle: ParticleReference | int) -> float:
        """The sum of its pair potentials; no charges, bonds or constraints."""
        return float(self._particle_energy(id_of(particle)))

    particle_non_bonded_energy = particle_energy

    def particle_neighbor_pids(self) -> dict[int, list[int]]:
        """For each id, those that are closer than the shortest edge of a cell."""
        system = self._system
        reach = np.min(system.cell_system.get_state().get("cell_size", 1e100))
        neighbours: dict[int, list[int]] = {one: [] for one in system.part.all().id.tolist()}
        for first, second in system.cell_system._pairs(reach).tolist():
            neighbours[first].append(second)
            neighbours[second].append(first)
        return neighbours


def autocorrelation(time_series: npt.ArrayLike) -> Floats:
    """For each lag the mean of x(t) . x(t + lag), with no mean removed and no normalisation."""
    series = finite_floats(time_series, "time_series", [1, 2])
    if (count := len(series)) == 0:
        return np.empty(0)
    power = np.abs(np.fft.rfft(series.reshape(count, -1), 2 * count, axis=0)) ** 2
    return np.fft.irfft(power.sum(axis=1))[:count] / np.arange(count, 0, -1)
