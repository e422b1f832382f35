"""Weak acids in salt, for the tests of Monte Carlo."""

import itertools

import numpy as np

from doppiomd import reaction_methods

ACID, BASE, PROTON, CATION, ANION, WALL = range(6)
CHARGES = {ACID: 0.0, BASE: -1.0, PROTON: 1.0, CATION: 1.0, ANION: -1.0}
BOX = np.array([9.0, 10.0, 12.0])


def electrolyte(engine, seed=1):
    """80 particles below z = 8. The acid groups have the ids 0 to 19, in rows of four."""
    rng = np.random.default_rng(seed)
    system = engine.system(BOX, time_step=0.005)
    system.cell_system.skin = 0.3
    sites = np.indices((4, 5, 4)).reshape(3, -1).T
    types = np.concatenate(
        [np.resize([ACID, BASE], 20), np.repeat([PROTON, CATION, ANION], [10, 25, 25])]
    )
    system.part.add(
        pos=(sites + 0.8) * [2.2, 2.0, 1.6] + rng.uniform(-0.2, 0.2, (80, 3)),
        type=types,
        q=[CHARGES[kind] for kind in types],
    )
    for a, b in itertools.combinations_with_replacement(range(WALL + 1), 2):
        system.non_bonded_inter[a, b].wca.set_params(epsilon=1.0, sigma=1.3 - 0.05 * (a + b))
    return system


def add_acid(method, gamma):
    coefficients = {"reactant_coefficients": [1], "product_coefficients": [1, 1]}
    if isinstance(method, reaction_methods.ConstantpHEnsemble):
        coefficients = {}
    method.add_reaction(
        gamma=gamma,
        reactant_types=[ACID],
        product_types=[BASE, PROTON],
        default_charges=CHARGES,
        **coefficients,
    )
    return method


def add_exchange(method, types, charges=CHARGES, **gamma):
    """Makes one particle of each type from nothing."""
    method.add_reaction(
        reactant_types=[],
        reactant_coefficients=[],
        product_types=types,
        product_coefficients=[1] * len(types),
        default_charges=charges,
        **gamma,
    )
    return method


def titration(system, pH=4.0, exclusion_range=0.0, seed=3):
    """Of an acid whose pK_a is 4."""
    method = reaction_methods.ConstantpHEnsemble(
        kT=1.0, exclusion_range=exclusion_range, seed=seed, constant_pH=pH, system=system
    )
    return add_acid(method, 1e-4)


class Bookkeeper(reaction_methods.ReactionEnsemble):
    """Accepts all but violent trials, and adds up their changes of energy."""

    total = 0.0
    accepted = 0

    def calculate_acceptance_probability(self, reaction_id, E_pot_diff):
        if abs(E_pot_diff) > 20:
            return 0.0
        self.total += E_pot_diff
        self.accepted += 1
        return 1.0


def potential_energy(system):
    energy = system.analysis.energy()
    return energy["total"] - energy["kinetic"]


def snapshot(system):
    particles = system.part.all()
    return [getattr(particles, name) for name in ("id", "type", "q", "pos", "v")]
