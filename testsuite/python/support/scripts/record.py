"""All that a random script has set up, as plain data from which a fresh System can be built."""

from dataclasses import dataclass, field, replace

import numpy as np

import doppiomd
from doppiomd import boundaries, electrostatics, fluxes, lees_edwards
from support.counters import with_clock
from support.model import Model, make_bond, set_potentials

TYPES, WALL_TYPE = [0, 1, 2], 3
DIAMETER, DYE = 0.8, 0.5
SPECIES = {"types": [0, 1], "constant_types": [2], "initial": DYE, "decay": 0.3}

# Each array with a row per particle, and what a particle starts with.
INITIAL = {
    "ids": -1,
    "pos": [0.0] * 3,
    "v": [0.0] * 3,
    "types": 0,
    "mass": 1.0,
    "q": 0.0,
    "ext_force": [0.0] * 3,
    "fix": [False] * 3,
    "diameter": DIAMETER,
    "dye": DYE,
}
SPELLINGS = {"ids": "id", "types": "type"}


def make(module, description):
    name, parameters = description
    return getattr(module, name)(**parameters)


def set_shear(system, along, normal, offset, velocity):
    protocol = lees_edwards.LinearShear(initial_pos_offset=offset, shear_velocity=velocity)
    system.lees_edwards.set_boundary_conditions("xyz"[along], "xyz"[normal], protocol)


def as_keywords(columns):
    """For `part.add`."""
    keywords = {SPELLINGS.get(name, name): values for name, values in columns.items()}
    if "diameter" in keywords:
        keywords["parameters"] = {"d": keywords.pop("diameter")}
    if "dye" in keywords:
        keywords["species"] = {"dye": keywords.pop("dye")}
    return keywords


def read_column(particles, name):
    if name == "diameter":
        return particles.parameters["d"]
    if name == "dye":
        return particles.species["dye"]
    values = getattr(particles, SPELLINGS.get(name, name))
    return np.reshape(values, (-1, *np.shape(INITIAL[name])))


def write_column(particles, name, values):
    if name == "diameter":
        particles.parameters["d"] = values
    elif name == "dye":
        particles.species["dye"] = values
    else:
        setattr(particles, SPELLINGS.get(name, name), values)


@dataclass
class Record(Model):
    q: np.ndarray = None
    ext_force: np.ndarray = None
    fix: np.ndarray = None
    diameter: np.ndarray = None
    dye: np.ndarray = None
    has_diameters: bool = False
    has_dye: bool = False
    fluxes: list = field(default_factory=list)  # (class, parameters)
    walls: dict = field(default_factory=dict)  # axis -> (class, parameters)
    shear: tuple | None = None  # along, normal, offset at time 0, velocity
    solver: tuple | None = None  # class, parameters
    langevin: dict | None = None
    time: float = 0.0
    counters: dict = field(default_factory=dict)  # of noise, by their names in a checkpoint

    def __post_init__(self):
        super().__post_init__()
        for name, value in INITIAL.items():
            if getattr(self, name) is None:
                setattr(self, name, np.full((len(self), *np.shape(value)), value))

    @property
    def columns(self):
        """The names of those that the System has."""
        declared = {"diameter": self.has_diameters, "dye": self.has_dye}
        return [name for name in INITIAL if declared.get(name, True)]

    @property
    def has_mesh(self):
        return self.solver is not None and self.solver[0] == "P3M"

    def append(self, **columns):
        count = len(columns["ids"])
        for name, value in INITIAL.items():
            rows = np.broadcast_to(columns.get(name, value), (count, *np.shape(value)))
            setattr(self, name, np.concatenate([getattr(self, name), rows]))

    def remove(self, ids):
        gone, stays = set(ids), ~np.isin(self.ids, ids)
        for name in INITIAL:
            setattr(self, name, getattr(self, name)[stays])
        self.bonds = [bond for bond in self.bonds if not gone & {bond[0], *bond[2:]}]
        self.exclusions = [pair for pair in self.exclusions if not gone & set(pair)]

    def fold(self, pos):
        return np.where(self.periodic, pos % self.box, pos)

    def folded(self):
        """Only positions in the box differ by whole sheared images."""
        return replace(self, pos=self.fold(self.pos))

    def minimum_image(self, separation):
        if self.shear:
            along, normal, offset, velocity = self.shear
            layers = np.round(separation[..., [normal]] / self.box[normal])
            separation = separation - layers * (offset + velocity * self.time) * np.eye(3)[along]
        return super().minimum_image(separation)

    def build(self, engine):
        system = doppiomd.System(self.box, periodicity=self.periodic, time_step=self.time_step)
        system = with_clock(system, time=self.time, **self.counters)
        engine.select(system)
        for axis, wall in self.walls.items():
            system.boundaries["xyz"[axis]] = make(boundaries, wall)
        if self.shear:
            set_shear(system, *self.shear)
        if self.has_diameters:
            system.particle_parameters.add("d", default=DIAMETER)
        if self.has_dye:
            system.species.add("dye", **SPECIES)
        for flux in self.fluxes:
            system.fluxes.add(make(fluxes, flux))
        for types, potentials in self.pairs.items():
            set_potentials(system, types, potentials)
        for bond_type in self.bond_types:
            system.bonded_inter.add(make_bond(bond_type))
        if len(self):
            system.part.add(**as_keywords({name: getattr(self, name) for name in self.columns}))
        for holder, *bond in self.bonds:
            system.part.by_id(holder).add_bond(bond)
        for first, second in self.exclusions:
            system.part.by_id(first).add_exclusion(second)
        if self.solver:
            system.electrostatics.solver = make(electrostatics, self.solver)
        if self.langevin:
            system.thermostat.set_langevin(**self.langevin)
        return system
