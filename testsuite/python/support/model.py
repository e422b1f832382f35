"""A test system as plain data, from which both Doppio and the NumPy reference start."""

from dataclasses import dataclass, field

import numpy as np

from doppiomd import interactions


def lennard_jones(epsilon=1.0, sigma=1.0, cutoff=2.5, shift="auto", **others):
    parameters = {"epsilon": epsilon, "sigma": sigma, "cutoff": cutoff, "shift": shift}
    return {"lennard_jones": parameters | others}


def wca(epsilon=1.0, sigma=1.0):
    return {"wca": {"epsilon": epsilon, "sigma": sigma}}


def fene(k=30.0, d_r_max=1.5, r_0=0.0):
    return "FeneBond", {"k": k, "d_r_max": d_r_max, "r_0": r_0}


def harmonic(k, r_0):
    return "HarmonicBond", {"k": k, "r_0": r_0}


def angle_harmonic(bend, phi0):
    return "AngleHarmonic", {"bend": bend, "phi0": phi0}


def angle_cosine(bend, phi0):
    return "AngleCosine", {"bend": bend, "phi0": phi0}


def dihedral(bend, mult, phase):
    return "Dihedral", {"bend": bend, "mult": mult, "phase": phase}


def make_bond(bond_type):
    name, parameters = bond_type
    return getattr(interactions, name)(**parameters)


def set_potentials(system, types, potentials):
    for name, parameters in potentials.items():
        getattr(system.non_bonded_inter[types], name).set_params(**parameters)


@dataclass
class Model:
    box: np.ndarray
    pos: np.ndarray
    periodic: tuple = (True, True, True)
    ids: np.ndarray = None
    types: np.ndarray = 0
    v: np.ndarray = 0.0
    mass: np.ndarray = 1.0
    pairs: dict = field(default_factory=dict)  # (type, type) -> {potential: parameters}
    bond_types: list = field(default_factory=list)
    bonds: list = field(default_factory=list)  # (holder id, index in bond_types, partner ids...)
    exclusions: list = field(default_factory=list)  # (id, id)
    time_step: float = 0.005
    skin: float | None = None

    def __post_init__(self):
        self.box = np.full(3, self.box, dtype=float)
        self.pos = np.array(self.pos, dtype=float).reshape(-1, 3)
        count = len(self.pos)
        self.ids = np.arange(count) if self.ids is None else np.array(self.ids, dtype=int)
        self.types = np.full(count, self.types, dtype=int)
        self.v = np.full((count, 3), self.v, dtype=float)
        self.mass = np.full(count, self.mass, dtype=float)

    def __len__(self):
        return len(self.pos)

    def minimum_image(self, separation):
        return separation - self.box * np.round(separation / self.box) * self.periodic

    def separations(self):
        """Rows i < j of every pair, and r_i - r_j."""
        first, second = np.triu_indices(len(self), 1)
        return first, second, self.minimum_image(self.pos[first] - self.pos[second])

    def build(self, engine, **settings):
        settings |= {"periodicity": self.periodic, "time_step": self.time_step}
        system = engine.system(self.box, **settings)
        if self.skin is not None:
            system.cell_system.skin = self.skin
        for types, potentials in self.pairs.items():
            set_potentials(system, types, potentials)
        for bond_type in self.bond_types:
            system.bonded_inter.add(make_bond(bond_type))
        if len(self):
            system.part.add(id=self.ids, pos=self.pos, v=self.v, type=self.types, mass=self.mass)
        for holder, *bond in self.bonds:
            system.part.by_id(holder).add_bond(bond)
        for first, second in self.exclusions:
            system.part.by_id(first).add_exclusion(second)
        return system

    def read(self, system, name):
        """A vector property of the system's particles, in the order of this model's rows."""
        return getattr(system.part.by_ids(self.ids), name).reshape(-1, 3)

    def follow(self, system):
        """Takes over the positions and velocities that the system has reached."""
        self.pos, self.v = self.read(system, "pos"), self.read(system, "v")
