"""Hypothesis strategies for awkward systems.

Hypothesis draws the structure, so that a failure shrinks to a simple one, and a seed for the rest.
"""

import itertools

import numpy as np
from hypothesis import strategies as st

from support.model import (
    Model,
    angle_cosine,
    angle_harmonic,
    dihedral,
    fene,
    harmonic,
    lennard_jones,
    wca,
)
from support.systems import SPACING, lattice, maxwell

LONGEST_RANGE = 2.5
FENE_BOND, HARMONIC_BOND, SPRING = range(3)

# Around the sizes of a cluster, a warp and a block.
COUNTS = [33, 0, 1, 2, 5, 31, 64, 130, 257]


def block_of_sites(count, rng):
    """`count` lattice sites of a randomly shaped block, and the block's edges."""
    shape = rng.integers(5, 8, 3)
    while shape.prod() < count:
        shape[rng.integers(3)] += 1
    return rng.permutation(lattice(shape, rng))[:count], shape * SPACING


def dense(count, rng):
    """A box as small as the particles and the cutoff allow."""
    pos, box = block_of_sites(count, rng)
    return pos + rng.uniform(0, 1, 3) * box, box


def clumped(count, rng):
    """One drop in a large box: across its corner, at its centre or inside one domain."""
    pos, edges = block_of_sites(count, rng)
    box = rng.uniform(40, 90, 3)
    return pos - edges / 2 + rng.choice([0, 0.5, 0.85]) * box, box


def dilute(count, rng):
    """Groups of up to eight, far from each other in a huge box."""
    box = 10 ** rng.uniform(2, 4, 3)
    centres = rng.permutation(np.indices((4, 4, 4)).reshape(3, -1).T) * box / 4
    groups = [centre + lattice((2, 2, 2), rng) - SPACING for centre in centres]
    return np.concatenate(groups)[:count], box


def potentials(rng):
    """The potentials of one pair of types."""
    epsilon, sigma = rng.uniform(0.5, 2.0), rng.uniform(0.8, 1.05)
    cutoff = rng.uniform(1.3, LONGEST_RANGE - 0.2)
    choices = [
        {},
        wca(epsilon, sigma),
        lennard_jones(epsilon, sigma, LONGEST_RANGE),
        lennard_jones(epsilon, sigma, cutoff, shift=0.1),
        lennard_jones(epsilon, sigma, cutoff, offset=rng.uniform(-0.2, 0.2), min=1.0),
        lennard_jones(epsilon, sigma, cutoff) | wca(sigma, 1.1),
    ]
    return choices[rng.integers(len(choices))]


def some(pairs, count, rng):
    return rng.permuted(rng.permutation(pairs)[:count], axis=1).tolist()


def pairs_within(model, distance):
    first, second, separation = model.separations()
    close = np.linalg.norm(separation, axis=1) < distance
    return model.ids[np.column_stack([first, second])[close]]


def add_bonds(model, reach, rng):
    # Stiffer springs across a huge box would tear the hub of a star from its FENE bonds.
    spring = harmonic(0.5 / model.box.max(), 0.0)
    model.bond_types = [fene(20.0, 0.9, 0.8), harmonic(15.0, 1.1), spring]
    if reach == "none":
        return
    for bond in FENE_BOND, HARMONIC_BOND:
        model.bonds += [(a, bond, b) for a, b in some(pairs_within(model, 1.4), len(model), rng)]
    if reach == "any length":
        model.bonds += [(a, SPRING, b) for a, b in some(pairs_within(model, np.inf), 20, rng)]
    if reach == "star" and len(model):
        hub, *arms = model.ids[:70].tolist()
        model.bonds += [(hub, SPRING, arm) if arm % 2 else (arm, SPRING, hub) for arm in arms]


def add_angles_and_dihedrals(model, rng):
    """Along random walks over the bonds, so that they are as long and as crowded as those."""
    linked = {}
    for a, _, b in model.bonds:
        linked.setdefault(a, set()).add(b)
        linked.setdefault(b, set()).add(a)
    kinds = [
        (3, angle_harmonic(3.0, rng.choice([np.pi, 1.9]))),
        (3, angle_cosine(2.0, rng.choice([np.pi, 1.2]))),
        (4, dihedral(0.3, int(rng.integers(1, 4)), rng.uniform(-3, 3))),
    ]
    for members, bond_type in kinds:
        for start in list(linked)[::2]:
            walk = [start]
            while len(walk) < members and (onward := sorted(linked[walk[-1]] - set(walk))):
                walk.append(onward[rng.integers(len(onward))])
            if len(walk) == members:
                model.bonds.append((walk[1], len(model.bond_types), walk[0], *walk[2:]))
        model.bond_types.append(bond_type)


@st.composite
def models(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    count = draw(st.sampled_from(COUNTS))
    pos, box = draw(st.sampled_from([dense, clumped, dilute]))(count, rng)
    periodic = draw(st.just((True,) * 3) | st.tuples(*[st.booleans()] * 3))
    if draw(st.booleans(), label="far outside"):
        images = max(1, int(2000 / box.max()))
        pos = pos + np.where(periodic, rng.integers(-images, images, pos.shape) * box, -777.0)
    types = draw(st.sampled_from([[0], [0, 1], [3], [0, 2, 17]]))
    mass = rng.uniform(0.5, 2.0, count)
    model = Model(
        box=box,
        pos=pos,
        periodic=periodic,
        ids=rng.choice(draw(st.sampled_from([count, 100_000])), count, replace=False),
        types=rng.choice(types, count),
        mass=mass,
        v=maxwell(mass, 1.0, rng),
        pairs={pair: potentials(rng) for pair in itertools.combinations_with_replacement(types, 2)},
        time_step=0.002,
        skin=draw(st.sampled_from([None, 0.0, 0.3, 1.5])),
    )
    add_bonds(model, draw(st.sampled_from(["none", "short", "any length", "star"])), rng)
    if draw(st.booleans(), label="angles and dihedrals"):
        add_angles_and_dihedrals(model, rng)
    model.exclusions = some(pairs_within(model, 2.0), draw(st.sampled_from([0, 3, 500])), rng)
    return model
