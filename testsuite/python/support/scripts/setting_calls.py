"""Calls that change the interactions, the box or how a script's System is computed."""

import functools
import itertools

import numpy as np

from doppiomd import boundaries, electrostatics, fluxes
from support.model import (
    angle_harmonic,
    dihedral,
    fene,
    harmonic,
    lennard_jones,
    make_bond,
    set_potentials,
    wca,
)
from support.scripts.record import DIAMETER, SPECIES, TYPES, WALL_TYPE, make, set_shear
from support.scripts.sums import MESH_ERROR, PARTICLE_FORMULA, PLAIN_FORMULA, SPRING_FORMULA

SHORTEST_EDGE, LONGEST_EDGE, LONGEST_RANGE = 5.6, 24.0, 2.5
CALLS = []


def call(function):
    CALLS.append(function)
    return function


def pick(choices, rng):
    return choices[rng.integers(len(choices))]


def random_types(rng):
    return tuple(sorted(rng.choice(TYPES, 2).tolist()))


def random_bond_types(rng):
    """So soft that they bear any length."""
    return [
        harmonic(rng.uniform(0.2, 2), 1.0),
        fene(rng.uniform(0.2, 2), 500.0, 0.5),
        ("ExpressionBond", {"energy": SPRING_FORMULA, "k": rng.uniform(0.2, 2), "r_0": 1.2}),
        angle_harmonic(rng.uniform(1, 3), 2.0),
        dihedral(rng.uniform(0.1, 0.3), 2, 0.4),
    ]


def random_core(rng):
    epsilon, sigma = rng.uniform(0.5, 1), rng.uniform(0.7, 0.85)
    cutoff = rng.uniform(1.2, LONGEST_RANGE - 0.1)
    shifted = lennard_jones(epsilon, sigma - 0.1, cutoff, shift=0.1, offset=0.1)
    return pick(
        [wca(epsilon, sigma), lennard_jones(epsilon, sigma, cutoff, offset=0.0), shifted], rng
    )


def add_potentials(script, types, potentials):
    set_potentials(script.system, types, potentials)
    script.record.pairs[types] = script.record.pairs.get(types, {}) | potentials


@call
def set_a_potential(script, rng):
    add_potentials(script, random_types(rng), random_core(rng))


@call
def make_a_giant(script, rng):
    """One particle whose range is so much longer than the others' that it leaves the cells."""
    record = script.record
    script.system.non_bonded_inter.reset()
    record.pairs.clear()
    add_potentials(script, (0, 0), wca(sigma=0.7))
    add_potentials(script, (0, 2), lennard_jones(sigma=0.8, cutoff=LONGEST_RANGE, offset=0.0))
    script.write(slice(None), types=2 * (rng.permutation(len(record)) == 0))


@call
def set_a_formula(script, rng):
    formula = pick([PLAIN_FORMULA, PARTICLE_FORMULA], rng)
    if formula == PARTICLE_FORMULA and not script.record.has_diameters:
        script.system.particle_parameters.add("d", default=DIAMETER)
        script.record.has_diameters = True
    term = {"energy": formula, "A": rng.uniform(0.5, 2), "cutoff": rng.uniform(1, LONGEST_RANGE)}
    add_potentials(script, random_types(rng), {"expression": term})


@call
def drop_potentials(script, rng):
    pairs, types = script.record.pairs, random_types(rng)
    if rng.integers(8) == 0:
        script.system.non_bonded_inter.reset()
        pairs.clear()
    elif terms := pairs.get(types):
        name = pick(list(terms), rng)
        getattr(script.system.non_bonded_inter[types], name).deactivate()
        del terms[name]


@call
def change_a_bond_type(script, rng):
    kind, bond_type = pick(list(enumerate(random_bond_types(rng))), rng)
    script.system.bonded_inter[kind] = make_bond(bond_type)
    script.record.bond_types[kind] = bond_type


@call
def rescale_the_box(script, rng):
    record, axis = script.record, rng.integers(3)
    edge = np.clip(record.box[axis] * rng.uniform(0.85, 1.15), SHORTEST_EDGE, LONGEST_EDGE)
    script.system.change_volume_and_rescale_particles(edge, "xyz"[axis])
    record.pos[:, axis] *= edge / record.box[axis]
    record.box[axis] = edge


@call
def set_the_box(script, rng):
    record = script.record
    box = np.clip(record.box * rng.uniform(0.9, 1.1, 3), SHORTEST_EDGE, LONGEST_EDGE)
    for axis in record.walls:
        box[axis] = max(box[axis], record.box[axis])
    script.system.box_l = record.box = box


def drop_the_mesh(script):
    if script.record.has_mesh:
        script.system.electrostatics.solver = script.record.solver = None


def drop_the_shear(script):
    if script.record.shear:
        script.system.lees_edwards.protocol = script.record.shear = None


def set_periodic(script, axis, is_periodic):
    record = script.record
    if not is_periodic:
        drop_the_mesh(script)
        if record.shear and axis in record.shear[:2]:
            drop_the_shear(script)
    record.periodic = tuple(is_periodic if k == axis else record.periodic[k] for k in range(3))
    record.walls.pop(axis, None)


def make_periodic(script, axes):
    for axis in axes:
        if not script.record.periodic[axis]:
            set_periodic(script, axis, True)
            script.system.boundaries["xyz"[axis]] = boundaries.Periodic()


@call
def flip_the_periodicity(script, rng):
    axis = int(rng.integers(3))
    set_periodic(script, axis, not script.record.periodic[axis])
    script.system.periodicity = script.record.periodic


@call
def set_walls(script, rng):
    record, axis = script.record, int(rng.integers(3))
    if axis not in record.walls:
        make_periodic(script, [axis])  # along an open axis the particles may be far outside
        record.pos[:, axis] %= record.box[axis]
    sliding = {"velocity": np.roll([0, 2.0, 0], axis), "restore": 0.7}
    name, parameters = pick([("FreeSlip", {}), ("NoSlip", {}), ("Velocity", sliding)], rng)
    if rng.integers(2):
        parameters["particle_type"] = WALL_TYPE
        hat = {"F_max": rng.uniform(5, 20), "cutoff": rng.uniform(1, 2)}
        add_potentials(script, (pick(TYPES, rng), WALL_TYPE), {"hat": hat})
    set_periodic(script, axis, False)
    record.walls[axis] = name, parameters
    script.system.boundaries["xyz"[axis]] = make(boundaries, record.walls[axis])


@call
def change_the_shear(script, rng):
    if script.record.shear and rng.integers(2):
        return drop_the_shear(script)
    axes = rng.permutation(3)[:2].tolist()
    drop_the_mesh(script)
    make_periodic(script, axes)
    script.record.shear = *axes, rng.uniform(-15, 15), pick([0.0, 1.0, -6.0], rng)
    return set_shear(script.system, *script.record.shear)


@call
def set_a_cutoff_solver_or_none(script, rng):
    keys = {"prefactor": 0.7, "kappa": rng.uniform(0, 1), "r_cut": rng.uniform(1.5, LONGEST_RANGE)}
    script.record.solver = solver = pick([None, ("DH", keys | {"check_neutrality": False})], rng)
    script.system.electrostatics.solver = solver and make(electrostatics, solver)


@call
def set_p3m(script, rng):
    if script.record.box.max() > 12:  # the mesh would take most of the time
        return
    drop_the_shear(script)
    make_periodic(script, range(3))
    cells = script.system.cell_system
    cells.set_regular_decomposition()
    cells.node_grid = sorted(cells.node_grid, reverse=True)
    common = {"prefactor": 0.7, "check_neutrality": False, "verbose": False}
    # The reference cuts the near pairs off as the solver does, so only the mesh must be fine.
    mesh = 2 * np.ceil(script.record.box * 1.5).astype(int)
    fixed = {"accuracy": 1e3, "tune": False, "mesh": mesh, "cao": 6, "r_cut": 2.5, "alpha": 0.6}
    # Tuning is for the force, and the virial of a lone charge has some thirty times its error.
    tuned = {"accuracy": MESH_ERROR / 100, "retune": True}
    script.system.electrostatics.solver = electrostatics.P3M(**common, **pick([fixed, tuned], rng))
    script.record.solver = "P3M", common | fixed


@call
def add_or_remove_a_flux(script, rng):
    system, record = script.system, script.record
    if not record.has_dye:
        system.species.add("dye", **SPECIES)
        record.has_dye = True
    if len(record.fluxes) > rng.integers(3):
        system.fluxes.remove(system.fluxes[0])
        del record.fluxes[0]
        return
    keys = {"species": "dye", "types": random_types(rng), "k": rng.uniform(1, 5)}
    keys["cutoff"] = rng.uniform(1, LONGEST_RANGE)
    record.fluxes.append(pick([("Fick", keys), ("Secretion", keys | {"target": 0.3})], rng))
    system.fluxes.add(make(fluxes, record.fluxes[-1]))


@call
def change_the_thermostat(script, rng):
    bath = {"kT": rng.uniform(0, 3), "gamma": rng.uniform(0.5, 3), "seed": int(rng.integers(99))}
    script.record.langevin = pick([None, bath], rng)
    if script.record.langevin:
        script.system.thermostat.set_langevin(**bath)
    else:
        script.system.thermostat.turn_off()


@call
def set_the_time_step(script, rng):
    script.system.time_step = script.record.time_step = rng.uniform(0.001, 0.004)


@call
def set_the_time(script, rng):
    script.system.time = script.record.time = rng.uniform(0, 3)


@call
def set_the_skin(script, rng):
    script.system.cell_system.skin = pick([0.0, 0.05, 0.3, 1.2], rng)


@call
def change_the_cells(script, rng):
    cells = script.system.cell_system
    hybrid = functools.partial(
        cells.set_hybrid_decomposition, n_square_types=[1], cutoff_regular=LONGEST_RANGE
    )
    pick([cells.resort, cells.set_regular_decomposition, cells.set_n_square, hybrid], rng)()


@call
def arrange_the_ranks(script, rng):
    ranks = script.system.cell_system.n_nodes
    grids = itertools.product(range(1, ranks + 1), repeat=3)
    script.system.cell_system.node_grid = pick([g for g in grids if np.prod(g) == ranks], rng)


@call
def change_the_engine(script, rng):
    script.engine = pick(script.engines, rng)
    script.engine.select(script.system)
    script.precision = max(script.precision, script.engine.precision)
