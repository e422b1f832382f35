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


def angle_harmonic(phi, bend, phi0):
    return bend / 2 * (phi - phi0) ** 2


def angle_cosine(phi, bend, phi0):
    return bend * (1 - np.cos(phi - phi0))


def dihedral(phi, bend, mult, phase):
    return bend * (1 - np.cos(mult * phi - phase))


def dot(a, b):
    return (a * b).sum(axis=-1)


def arctan2(y, x):
    """To first order in the imaginary parts, which is all that a complex step needs."""
    angle = np.arctan2(y.real, x.real) % (2 * np.pi)
    return angle + 1j * (x.real * y.imag - y.real * x.imag) / (x.real**2 + y.real**2)


def inner_angle(left, vertex, right):
    normal = np.cross(left - vertex, right - vertex)
    return arctan2(np.sqrt(dot(normal, normal)), dot(left - vertex, right - vertex))


def dihedral_angle(first, second, third, fourth):
    """Between the two outer links, as seen along the inner one."""
    axis = (third - second) / np.sqrt(dot(third - second, third - second))[:, None]
    near, far = (arm - dot(arm, axis)[:, None] * axis for arm in (first - second, fourth - third))
    return arctan2(dot(np.cross(near, far), axis), dot(near, far))


def complex_step_gradient(function, chain):
    """Exact to rounding: an imaginary step takes no difference."""
    step = 1e-30
    units = np.eye(3 * len(chain)).reshape(-1, len(chain), 1, 3)
    slopes = [function(chain + 1j * step * unit).imag / step for unit in units]
    return np.reshape(slopes, (len(chain), 3, -1)).transpose(0, 2, 1)


PAIR_POTENTIALS = {"lennard_jones": lennard_jones, "wca": wca}
BOND_POTENTIALS = {"HarmonicBond": harmonic, "FeneBond": fene}
ANGULAR_POTENTIALS = {
    "AngleHarmonic": (inner_angle, angle_harmonic),
    "AngleCosine": (inner_angle, angle_cosine),
    "Dihedral": (dihedral_angle, dihedral),
}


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
            key = ("bonded", index)
            # In the order along the chain, where the holder is second.
            chains = [(b, a, *rest) for a, bond, b, *rest in model.bonds if bond == index]
            rows = np.array([[self._row[member] for member in chain] for chain in chains]).T
            if not chains:
                self._credit([key], 0.0, np.zeros((3, 3)))
            elif name in ANGULAR_POTENTIALS:
                self._add_angular(key, model, rows, *ANGULAR_POTENTIALS[name], **parameters)
            else:
                separation = model.minimum_image(model.pos[rows[0]] - model.pos[rows[1]])
                self._add(key, *rows, separation, BOND_POTENTIALS[name], **parameters)

    def _add_angular(self, key, model, rows, angle, potential, **parameters):
        links = model.minimum_image(np.diff(model.pos[rows], axis=0))
        chain = np.cumsum([np.zeros_like(links[0]), *links], axis=0)

        def energy(chain):
            return potential(angle(*chain), **parameters)

        forces = -complex_step_gradient(energy, chain)
        np.add.at(self.forces, rows, forces)
        self._credit([key[0], key], energy(chain).real.sum(), np.einsum("mti,mtj", chain, forces))

        # Near a straight line, rounding turns the plane of two links by an angle of 1 / sine.
        lengths = np.linalg.norm(links, axis=2)
        sines = np.linalg.norm(np.cross(links[:-1], links[1:]), axis=2) / lengths[:-1] / lengths[1:]
        stiffness = np.pi * abs(parameters["bend"]) * parameters.get("mult", 1) ** 2
        levers = np.linalg.norm(complex_step_gradient(lambda r: angle(*r), chain), axis=2)
        error = self._precision * stiffness / sines.min(axis=0)
        np.add.at(self.force_tolerance[:, 0], rows, (error * levers.max(axis=0))[None])
        self.energy_tolerance += error.sum()
        self.virial_tolerance += error @ (levers.max(axis=0) * lengths.sum(axis=0))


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
