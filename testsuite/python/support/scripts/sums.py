"""The brute-force sums, with the formulas, walls and charges of random scripts."""

from dataclasses import replace

import numpy as np
from scipy import special

from support.brute_force import PAIR_POTENTIALS, Radial, Sums
from support.philox import uniform_noise
from support.scripts.record import WALL_TYPE

SPRING_FORMULA = "k / 2 * (r - r_0)**2"
PLAIN_FORMULA = "A * (cutoff - r)**2"
PARTICLE_FORMULA = "A * (d1 * d2 + q1 * q2) * (cutoff - r)**2"

# What the mesh of P3M may add to the force, the energy and the virial of one charge.
MESH_ERROR = 1e-3


def parabola(r, strength, cutoff):
    depth, size = np.maximum(cutoff - r, 0), abs(strength) * (r < 1.01 * cutoff)
    return Radial(strength * depth**2, 2 * strength * depth, size * cutoff**2, 2 * size * cutoff)


def screened(r, strength, screening, cutoff, precision):
    """`screening` gives the factor on 1/r, and minus its slope."""
    factor, decay = screening(r)
    energy, force = strength * factor / r, strength * (factor / r + decay) / r
    inside = r < cutoff
    weight = np.where(abs(r - cutoff) < 0.1 * precision * r, 2 / precision, inside)
    size = weight * abs(strength) / r
    return Radial(inside * energy, inside * force, size, size * (1 / r + 1))


class ScriptSums(Sums):
    """`forces` lacks the thermostat. The tolerances lack the mesh, whose error is given apart."""

    def __init__(self, record, precision):
        record = record.folded()
        pairs = {
            types: {name: term for name, term in terms.items() if name in PAIR_POTENTIALS}
            for types, terms in record.pairs.items()
        }
        springs = [
            ("HarmonicBond", {"k": term["k"], "r_0": term["r_0"]})
            if "energy" in term
            else (name, term)
            for name, term in record.bond_types
        ]
        super().__init__(replace(record, pairs=pairs, bond_types=springs), precision)
        self._credit(["coulomb"], 0.0, np.zeros((3, 3)))
        self._add_formulas(record)
        self._add_walls(record)
        if record.solver and record.q.any():
            self._add_charges(record, **record.solver[1])
        self.forces += record.ext_force
        self.force_tolerance += precision * abs(record.ext_force).sum(axis=1, keepdims=True)
        self.mesh_error = MESH_ERROR * record.has_mesh * abs(record.q)[:, None]

    def _add_formulas(self, record):
        first, second, separation = record.separations()
        excluded = set(map(frozenset, record.exclusions))
        ids = np.column_stack([record.ids[first], record.ids[second]]).tolist()
        counts = np.array([frozenset(pair) not in excluded for pair in ids], dtype=bool)
        types = np.sort([record.types[first], record.types[second]], axis=0).T
        for pair, terms in record.pairs.items():
            if term := terms.get("expression"):
                acts = counts & (types == pair).all(axis=1)
                a, b, strength = first[acts], second[acts], term["A"]
                if term["energy"] == PARTICLE_FORMULA:
                    sizes = record.diameter[a] * record.diameter[b]
                    strength = strength * (sizes + record.q[a] * record.q[b])
                rows = ("non_bonded", *pair), a, b, separation[acts]
                self._add(*rows, parabola, strength=strength, cutoff=term["cutoff"])

    def _add_walls(self, record):
        """They add to the energy, and not to the pressure."""
        for (kind, _), terms in record.pairs.items():
            if hat := terms.get("hat"):
                strength = (record.types == kind) * hat["F_max"] / (2 * hat["cutoff"])
                for axis, (_, wall) in record.walls.items():
                    if wall.get("particle_type") == WALL_TYPE:
                        self._add_wall(record, kind, axis, strength, hat["cutoff"])

    def _add_wall(self, record, kind, axis, strength, cutoff):
        height = record.pos[:, axis]
        for sign, distance in (1, height), (-1, record.box[axis] - height):
            radial = parabola(distance, strength * (distance > 0), cutoff)
            self.forces[:, axis] += sign * radial.force
            self.force_tolerance[:, 0] += self._precision * radial.force_size
            self.energy_tolerance += self._precision * radial.energy_size.sum()
            keys = ["non_bonded", ("non_bonded", kind, WALL_TYPE)]
            self._credit(keys, radial.energy.sum(), np.zeros((3, 3)))

    def _add_charges(self, record, prefactor, r_cut, kappa=None, alpha=None, **_):
        def screening(r):
            if alpha is None:
                return np.exp(-kappa * r), kappa * np.exp(-kappa * r)
            return special.erfc(alpha * r), 2 * alpha / np.sqrt(np.pi) * np.exp(-((alpha * r) ** 2))

        first, second, separation = record.separations()
        strength = prefactor * record.q[first] * record.q[second]
        pair = {"screening": screening, "cutoff": r_cut, "precision": self._precision}
        self._add(("coulomb", 0), first, second, separation, screened, strength=strength, **pair)
        if alpha is not None:
            self._add_waves(record, prefactor, alpha)

    def _add_waves(self, record, prefactor, alpha):
        """The rest of Ewald's sum, in a conductor and with a background for a net charge."""
        q, volume = record.q, record.box.prod()
        longest = 8 * alpha  # exp(-16) is 1e-7
        reach = (longest * record.box / (2 * np.pi)).astype(int)
        k = 2 * np.pi * (np.indices(2 * reach + 1).reshape(3, -1).T - reach) / record.box
        k = k[: len(k) // 2]  # one of each two opposite waves
        k = k[(k**2).sum(axis=1) < longest**2]
        k2 = (k**2).sum(axis=1)
        weight = 4 * np.pi * prefactor / volume * np.exp(-k2 / (4 * alpha**2)) / k2
        waves = q[q != 0, None] * np.exp(1j * (record.pos[q != 0] @ k.T))
        energies = weight * abs(waves.sum(axis=0)) ** 2
        self.forces[q != 0] += 2 * (weight * waves * waves.sum(axis=0).conj()).imag @ k
        in_volume = energies.sum() - prefactor * np.pi * q.sum() ** 2 / (2 * volume * alpha**2)
        with_themselves = prefactor * alpha / np.sqrt(np.pi) * q @ q
        virial = in_volume * np.eye(3) - (k.T * energies * (2 / k2 + 0.5 / alpha**2)) @ k
        self._credit(["coulomb"], in_volume - with_themselves, virial)
        self.force_tolerance[:, 0] += self._precision * prefactor * abs(q)
        self.energy_tolerance += self._precision * with_themselves
        self.virial_tolerance += self._precision * with_themselves


def langevin_force(record, v):
    if not record.langevin:
        return np.zeros_like(v)
    kT, gamma, seed = (record.langevin[key] for key in ("kT", "gamma", "seed"))
    noise = uniform_noise(seed, record.counters.get("langevin_counter", 0), record.ids)
    return np.sqrt(24 * kT * gamma / record.time_step) * noise - gamma * v
