"""Seeded test systems."""

import numpy as np

from support.model import Model, angle_cosine, angle_harmonic, dihedral, fene, lennard_jones, wca

SPACING = 1.1


def lattice(shape, rng, spacing=SPACING, jitter=0.1):
    """Displaced lattice sites, which fill a box of `shape * spacing` without overlaps."""
    sites = np.indices(shape).reshape(3, -1).T
    return (sites + 0.5) * spacing + rng.uniform(-jitter, jitter, sites.shape)


def maxwell(mass, kT, rng):
    return rng.normal(size=(len(mass), 3)) * np.sqrt(kT / mass)[:, None]


def liquid(shape=(7, 6, 5), kT=1.0, potentials=None, seed=1, **settings):
    """A dense fluid of unequal masses in a non-cubic box; by default Lennard-Jones."""
    rng = np.random.default_rng(seed)
    pos = lattice(shape, rng)
    mass = rng.uniform(0.5, 2.0, len(pos))
    return Model(
        box=np.multiply(shape, SPACING),
        pos=pos,
        mass=mass,
        v=maxwell(mass, kT, rng),
        pairs={(0, 0): potentials or lennard_jones()},
        **settings,
    )


def melt(shape=(7, 6, 5), **settings):
    """Kremer-Grest chains, which start out along the lattice rows."""
    bonds = [(i, 0, i + 1) for i in range(np.prod(shape)) if (i + 1) % shape[2]]
    return liquid(shape, potentials=wca(), bond_types=[fene()], bonds=bonds, **settings)


def molecules(shape=(7, 6, 6), **settings):
    """Chains that zigzag along pairs of lattice rows, with bonds, angles and dihedrals."""
    model = liquid(shape, potentials=wca(), time_step=0.002, **settings)
    model.bond_types = [
        fene(),
        angle_harmonic(20.0, 1.7),
        angle_cosine(25.0, 1.9),
        dihedral(1.5, 3, 0.4),
    ]
    for ladder in model.ids.reshape(-1, 2, shape[2]).tolist():
        chain = [ladder[(k + 1) // 2 % 2][k // 2] for k in range(2 * shape[2])]
        model.bonds += [(chain[k], 0, chain[k - 1]) for k in range(1, len(chain))]
        for k in range(1, len(chain) - 1):
            model.bonds.append((chain[k], 1 + k % 2, chain[k - 1], chain[k + 1]))
        for k in range(1, len(chain) - 2):
            model.bonds.append((chain[k], 3, chain[k - 1], chain[k + 1], chain[k + 2]))
    return model


def ideal_gas(count, kT=0.0, mass=1.0, seed=1, **settings):
    rng = np.random.default_rng(seed)
    mass = np.full(count, mass, dtype=float)
    pos = rng.uniform(0, 20, (count, 3))
    return Model(box=20, pos=pos, mass=mass, v=maxwell(mass, kT, rng), time_step=0.01, **settings)
