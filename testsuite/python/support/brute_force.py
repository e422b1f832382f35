"""Forces, energy and virial as plain sums over all pairs, with no cells, lists or ranks."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass
class Radial:
    """A potential at an array of distances.

    The sizes add the magnitudes of terms that may cancel, since rounding errors go with those.
    """

    energy: np.ndarray
    force: np.ndarray  # -dU/dr
    energy_size: np.ndarray
    force_size: np.ndarray


def lennard_jones(r, precision, epsilon, sigma, cutoff, shift, offset=0.0, min=0.0):
    if shift == "auto":
        shift = (sigma / cutoff) ** 6 - (sigma / cutoff) ** 12
    s = r - offset
    six = (sigma / s) ** 6
    inside = (min < s) & (s < cutoff)
    # Rounding may put a pair at an end of the range on either side, so all of it is uncertain.
    undecided = np.minimum(abs(s - cutoff), abs(s - min)) < 0.1 * precision * r
    weight = np.where(undecided, 1 / precision, inside)
    return Radial(
        energy=inside * 4 * epsilon * (six**2 - six + shift),
        force=inside * 24 * epsilon * (2 * six**2 - six) / s,
        energy_size=weight * 4 * epsilon * (six**2 + six + abs(shift)),
        force_size=weight * 24 * epsilon * (2 * six**2 + six) / abs(s),
    )


def wca(r, precision, epsilon, sigma):
    return lennard_jones(r, precision, epsilon, sigma, cutoff=2 ** (1 / 6) * sigma, shift=0.25)


def harmonic(r, k, r_0, r_cut=np.inf):
    assert (r <= r_cut).all()
    return Radial(k / 2 * (r - r_0) ** 2, -k * (r - r_0), k * (r + r_0) ** 2, k * (r + r_0))


def fene(r, k, d_r_max, r_0):
    slack = 1 - ((r - r_0) / d_r_max) ** 2
    energy = -k / 2 * d_r_max**2 * np.log(slack)
    size = k * (r + r_0) / slack
    return Radial(energy, -k * (r - r_0) / slack, energy + size * r, size)


PAIR_POTENTIALS = {"lennard_jones": lennard_jones, "wca": wca}
BOND_POTENTIALS = {"HarmonicBond": harmonic, "FeneBond": fene}


def reach(model):
    """A distance well beyond every pair potential."""
    terms = [term for potentials in model.pairs.values() for term in potentials.values()]
    ranges = [term.get("cutoff", term["sigma"]) + term.get("offset", 0) for term in terms]
    return 1.2 * max(ranges, default=0)


class Sums:
    """The sums of a model. Energies and virials have the keys of `analysis.energy()`."""

    def __init__(self, model, precision=1e-10):
        self.forces = np.zeros((len(model), 3))
        self.force_tolerance = np.zeros((len(model), 1))
        self.energy = {"total": 0.0, "bonded": 0.0, "non_bonded": 0.0}
        self.virial = {key: np.zeros((3, 3)) for key in self.energy}
        self.energy_tolerance = self.virial_tolerance = 0.0
        self._precision = precision
        self._row = {particle: row for row, particle in enumerate(model.ids.tolist())}
        self._add_kinetic(model)
        self._add_pairs(model)
        self._add_bonds(model)

    def _credit(self, keys, energy, virial):
        for key in ["total", *keys]:
            self.energy[key] = self.energy.get(key, 0.0) + energy
            self.virial[key] = self.virial.get(key, 0.0) + virial

    def _add_kinetic(self, model):
        tensor = (model.mass * model.v.T) @ model.v
        self._credit(["kinetic"], np.trace(tensor) / 2, tensor)
        self.energy_tolerance = self.virial_tolerance = 1e-12 * np.trace(tensor)

    def _add(self, key, first, second, separation, potential, **parameters):
        r = np.linalg.norm(separation, axis=1)
        radial = potential(r, **parameters)
        force = (radial.force / r)[:, None] * separation
        for rows, sign in (first, 1), (second, -1):
            np.add.at(self.forces, rows, sign * force)
            np.add.at(self.force_tolerance[:, 0], rows, self._precision * radial.force_size)
        self._credit([key[0], key], radial.energy.sum(), separation.T @ force)
        self.energy_tolerance += self._precision * radial.energy_size.sum()
        self.virial_tolerance += self._precision * (radial.force_size @ r)

    def _add_pairs(self, model):
        first, second, separation = model.separations()
        excluded = np.zeros((len(model), len(model)), dtype=bool)
        for a, b in model.exclusions:
            excluded[self._row[a], self._row[b]] = excluded[self._row[b], self._row[a]] = True
        counts = ~excluded[first, second] & (np.linalg.norm(separation, axis=1) < reach(model))
        first, second, separation = first[counts], second[counts], separation[counts]
        low = np.minimum(model.types[first], model.types[second])
        high = np.maximum(model.types[first], model.types[second])
        for types, potentials in model.pairs.items():
            acts = (low == min(types)) & (high == max(types))
            pairs = first[acts], second[acts], separation[acts]
            for name, parameters in potentials.items():
                key = ("non_bonded", *sorted(types))
                potential = PAIR_POTENTIALS[name]
                self._add(key, *pairs, potential, precision=self._precision, **parameters)

    def _add_bonds(self, model):
        for index, (name, parameters) in enumerate(model.bond_types):
            rows = [(self._row[a], self._row[b]) for a, bond, b in model.bonds if bond == index]
            first, second = np.array(rows, dtype=int).reshape(-1, 2).T
            separation = model.minimum_image(model.pos[first] - model.pos[second])
            potential = BOND_POTENTIALS[name]
            self._add(("bonded", index), first, second, separation, potential, **parameters)


def velocity_verlet(model, steps):
    """The model after that many steps."""
    model = replace(model)
    half_kick = model.time_step / (2 * model.mass[:, None])
    forces = Sums(model).forces
    for _ in range(steps):
        model.v += half_kick * forces
        model.pos += model.time_step * model.v
        forces = Sums(model).forces
        model.v += half_kick * forces
    return model


def assert_within(actual, expected, tolerance, what=""):
    assert np.shape(actual) == np.shape(expected), what
    error = np.abs(np.subtract(actual, expected, dtype=float))
    wrong = ~(error <= tolerance)  # true for NaN too
    assert not wrong.any(), (
        f"{what}: {wrong.sum()} of {wrong.size} values are off, by up to {error[wrong].max():.3g}; "
        f"the first at {np.argwhere(wrong)[0]}"
    )


def assert_forces(system, model, engine):
    """The forces that the system holds now are those of the model."""
    sums = Sums(model, engine.precision)
    assert_within(model.read(system, "f"), sums.forces, sums.force_tolerance, "forces")
    return sums


def assert_agrees(system, model, engine):
    """Forces, and every part of the energy and the pressure, are those of the model."""
    system.integrator.run(0)
    sums = assert_forces(system, model, engine)
    energy, pressure = system.analysis.energy(), system.analysis.pressure()
    tensor, volume = system.analysis.pressure_tensor(), model.box.prod()
    for key, virial in sums.virial.items():
        assert_within(energy[key], sums.energy[key], sums.energy_tolerance, f"energy {key}")
        assert_within(volume * tensor[key], virial, sums.virial_tolerance, f"tensor {key}")
        scalar = np.trace(virial) / 3
        assert_within(volume * pressure[key], scalar, sums.virial_tolerance, f"pressure {key}")
