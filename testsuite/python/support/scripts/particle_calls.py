"""Calls on particles, bonds and exclusions. Each changes a script's System and its record alike."""

import numpy as np

from support.libraries import opened
from support.scripts.record import SPELLINGS, TYPES, as_keywords, write_column

CALLS = []


def call(function):
    CALLS.append(function)
    return function


def some_rows(record, rng, most=None):
    return rng.permutation(len(record))[: rng.integers(1, most or len(record) + 2)]


def vacancies(record, count, rng):
    """Places near other particles but not on them, in any image."""
    taken = record.fold(record.pos)
    for _ in range(count):
        places = rng.uniform(0, 1, (20, 1, 3)) * record.box
        distances = np.linalg.norm(record.minimum_image(places - taken), axis=2)
        taken = np.vstack([taken, places[abs(distances.min(axis=1, initial=9) - 1).argmin()]])
    images = rng.integers(-1, 2, (count, 3)) * rng.integers(2) * record.periodic
    return taken[len(record) :] + images * record.box


def random_columns(record, count, rng):
    """Some of those that may have any value."""
    columns = {
        "v": rng.normal(0, 3, (count, 3)),
        "types": rng.choice(TYPES, count),
        "mass": rng.uniform(0.7, 3, count),
        "q": rng.choice([-1.0, 0.0, 1.0], count),
        "ext_force": rng.normal(size=(count, 3)),
        "fix": rng.uniform(size=(count, 3)) < 0.1,
        "diameter": rng.uniform(0.3, 0.9, count),
        "dye": rng.uniform(0, 2, count),
    }
    names = [name for name in columns if name in record.columns]
    return {name: columns[name] for name in rng.permutation(names)[: rng.integers(1, 6)].tolist()}


@call
def add_particles(script, rng):
    record, count = script.record, rng.choice([1, 3, 25] if len(script.record) < 40 else [1])
    columns = {"pos": vacancies(record, count, rng), **random_columns(record, count, rng)}
    if rng.integers(2):
        free = np.setdiff1d(np.arange(rng.choice([150, 5000])), record.ids)
        columns["ids"] = rng.choice(free, count, replace=False)
    record.append(**{"ids": script.system.part.add(**as_keywords(columns)).id} | columns)


@call
def remove_particles(script, rng):
    script.remove(script.record.ids[some_rows(script.record, rng, 4)].tolist())


@call
def clear_and_perhaps_refill(script, rng):
    script.system.part.clear()
    script.record.remove(script.record.ids.tolist())
    for _ in range(rng.choice([0, 4, 4, 4])):
        add_particles(script, rng)


@call
def replace_a_particle(script, rng):
    """The count and the ids stay as they were."""
    record = script.record
    for row in some_rows(record, rng, 2):
        kept = {name: getattr(record, name)[[row]] for name in ("ids", "pos")}
        script.remove(kept["ids"].tolist())
        script.system.part.add(**as_keywords(kept))
        record.append(**kept)


@call
def edit_particles(script, rng):
    rows = some_rows(script.record, rng)
    script.write(rows, **random_columns(script.record, len(rows), rng))


@call
def edit_one_property(script, rng):
    for row in some_rows(script.record, rng, 2):
        name, (value,) = random_columns(script.record, 1, rng).popitem()
        write_column(script.system.part.by_id(script.record.ids[row]), name, value)
        getattr(script.record, name)[row] = value


@call
def move_particles(script, rng):
    rows = some_rows(script.record, rng, 4)
    script.write(rows, pos=vacancies(script.record, len(rows), rng))


def kept_between_walls(record, pos):
    """Or just behind them: from farther out, the next step might put one on another."""
    for axis in record.walls:
        pos[:, axis] = pos[:, axis].clip(-0.05, record.box[axis] + 0.05)
    return pos


@call
def shift_all(script, rng):
    """By less than any skin, by about the skin, or by boxes."""
    record = script.record
    shift = rng.normal(size=3) * rng.choice([0.01, 0.2, 9]) * record.periodic
    pos = record.pos + shift + rng.normal(0, 0.02, record.pos.shape)
    script.write(slice(None), pos=kept_between_walls(record, pos))


def assign(lent, values):
    if isinstance(lent, np.ndarray):
        lent[...] = values
    elif np.size(values):
        array = opened(lent)
        array.set(np.ascontiguousarray(np.broadcast_to(values, array.shape), array.dtype))


@call
def write_through_a_lease(script, rng):
    record = script.record
    columns = random_columns(record, len(record), rng)
    if rng.integers(2):
        columns["pos"] = kept_between_walls(
            record, record.pos + rng.normal(0, 0.1, record.pos.shape)
        )
    spellings = SPELLINGS | {"diameter": "parameters.d", "dye": "species.dye"}
    with script.system.part.lease("id", *(spellings.get(name, name) for name in columns)) as lent:
        for array, (name, values) in zip(lent[1:], columns.items(), strict=True):
            rows = some_rows(record, rng)
            getattr(record, name)[rows] = values[rows]
            assign(array, getattr(record, name)[record.ids.argsort()])


def random_chain(record, length, rng):
    """Neighbours, or any particles."""
    rows = rng.permutation(len(record))
    if rng.integers(3):
        pos = record.fold(record.pos)
        rows = np.linalg.norm(record.minimum_image(pos - pos[rows[0]]), axis=1).argsort()
    return record.ids[rows[:length]].tolist()


@call
def add_bonds(script, rng):
    record = script.record
    for kind in rng.integers(len(record.bond_types), size=rng.choice([1, 8])).tolist():
        members = {"AngleHarmonic": 3, "Dihedral": 4}.get(record.bond_types[kind][0], 2)
        if len(record) < members:
            continue
        holder, *partners = random_chain(record, members, rng)
        if (holder, kind, *partners) in record.bonds:
            continue
        record.bonds.append((holder, kind, *partners))
        if rng.integers(2):
            script.system.part.by_id(holder).add_bond((kind, *partners))
        else:
            script.system.part.add_bonds(script.system.bonded_inter[kind], [[holder, *partners]])


@call
def delete_bonds(script, rng):
    record = script.record
    if not record.bonds:
        return
    holder, *bond = record.bonds.pop(rng.integers(len(record.bonds)))
    if rng.integers(2):
        script.system.part.by_id(holder).delete_bond(bond)
    else:
        script.system.part.by_id(holder).delete_all_bonds()
        record.bonds = [bond for bond in record.bonds if bond[0] != holder]


@call
def add_exclusions(script, rng):
    record = script.record
    for _ in range(rng.choice([1, 6]) * (len(record) > 1)):
        first, second = random_chain(record, 2, rng)
        if {first, second} not in map(set, record.exclusions):
            record.exclusions.append((first, second))
            script.system.part.by_id(first).add_exclusion(second)


@call
def delete_an_exclusion(script, rng):
    if exclusions := script.record.exclusions:
        first, second = rng.permutation(exclusions.pop(rng.integers(len(exclusions))))
        script.system.part.by_id(first).delete_exclusion(second)
