"""The members of the reaction methods, and what they refuse."""

import numpy as np
import pytest

import doppiomd
from doppiomd.reaction_methods import (
    ConstantpHEnsemble,
    ReactionAlgorithm,
    ReactionEnsemble,
    WidomInsertion,
)
from support.electrolyte import (
    ACID,
    BASE,
    CHARGES,
    PROTON,
    add_acid,
    add_exchange,
    electrolyte,
    snapshot,
    titration,
)
from support.engines import SCALAR

SETTINGS = {"kT": 1.0, "exclusion_range": 0.5, "seed": 1}
ACID_REACTION = {
    "gamma": 2.0,
    "reactant_types": [ACID],
    "reactant_coefficients": [1],
    "product_types": [BASE, PROTON],
    "product_coefficients": [1, 1],
    "default_charges": CHARGES,
}


@pytest.fixture
def system():
    return doppiomd.System([10, 10, 10])


@pytest.fixture
def method(system):
    return add_acid(ReactionEnsemble(**SETTINGS, system=system), 2.0)


def test_reactions_are_listed_changed_and_deleted(method):
    add_exchange(method, [7], {7: 0.0}, gamma=4.0)
    method.change_reaction_constant(reaction_id=1, gamma=8.0)
    assert [each.gamma for each in method.reactions] == [2, 0.5, 8, 0.125]
    assert [each.nu_bar for each in method.reactions] == [1, -1, 1, -1]
    assert method.default_charges == CHARGES | {7: 0.0}
    method.delete_reaction(reaction_id=0)
    assert method.get_status()["reactions"][1] == {
        "gamma": 0.125,
        "reactant_types": [7],
        "reactant_coefficients": [1],
        "product_types": [],
        "product_coefficients": [],
    }


def test_a_reactant_keeps_its_place_and_a_product_takes_the_lowest_free_id(system):
    system.part.add(id=[0, 2], pos=[[1, 1, 1], [12, 2, 2]], type=[9, ACID])
    spring = doppiomd.interactions.HarmonicBond(k=0.0, r_0=1.0)
    system.bonded_inter.add(spring)
    system.part.by_id(2).add_bond((spring, 0))
    titration(system, pH=14.0).reaction(reaction_steps=20)
    acid = system.part.by_id(2)
    assert (acid.type, acid.q, acid.pos.tolist(), len(acid.bonds)) == (BASE, -1, [12, 2, 2], 1)
    assert system.part.by_id(1).type == PROTON


@pytest.mark.parametrize(
    ("radii", "least"), [({}, 1.0), ({0: 0.75}, 1.0), ({0: 0.75, 1: 1.25}, 2.0), ({1: 0.0}, 0.0)]
)
def test_the_exclusion_distance(system, radii, least):
    system.box_l = [5, 5, 5]
    system.part.add(pos=[2.5] * 3, type=0)
    nearest = np.inf
    for seed in range(15):
        method = ReactionEnsemble(
            kT=1.0, exclusion_range=1.0, seed=seed, exclusion_radius_per_type=radii
        )
        add_exchange(method, [1], {1: 0.0}, gamma=1e6).reaction(100)
        nearest = min(nearest, system.analysis.min_dist([0], [1]))
        system.part.select(type=1).remove()
    assert least <= nearest < least + 0.5


def test_a_subclass_that_changes_nothing_gives_the_same():
    class Wrapped(ReactionEnsemble):
        def calculate_acceptance_probability(self, reaction_id, E_pot_diff):
            return super().calculate_acceptance_probability(reaction_id, E_pot_diff)

    systems = electrolyte(SCALAR), electrolyte(SCALAR)
    for kind, system in zip((ReactionEnsemble, Wrapped), systems, strict=True):
        add_acid(kind(**SETTINGS, system=system), 0.1).reaction(40)
    assert len(systems[0].part) != 80
    np.testing.assert_equal(*map(snapshot, systems))


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: ReactionAlgorithm(**SETTINGS), RuntimeError),
        (lambda: ReactionEnsemble(kT=1.0, seed=1), RuntimeError),
        (lambda: ReactionEnsemble(**SETTINGS | {"kT": -1.0}), ValueError),
        (lambda: ReactionEnsemble(**SETTINGS, colour=1), ValueError),
        (lambda: ReactionEnsemble(**SETTINGS, exclusion_radius=1.0), KeyError),
        (lambda: ReactionEnsemble(**SETTINGS, search_algorithm="fast"), ValueError),
        (lambda: ReactionEnsemble(**SETTINGS, exclusion_radius_per_type={0: -1.0}), ValueError),
        (lambda: ConstantpHEnsemble(**SETTINGS), RuntimeError),
        (lambda: ReactionEnsemble(**SETTINGS).get_status(), RuntimeError),
        (lambda: ReactionEnsemble(**SETTINGS).reaction(1), RuntimeError),
    ],
)
def test_bad_settings(system, make, error):
    with pytest.raises(error):
        make()


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"gamma": 0.0}, ValueError),
        ({"product_coefficients": [1]}, ValueError),
        ({"product_coefficients": [1, 2]}, ValueError),
        ({"product_types": [BASE, 8]}, KeyError),
        ({"product_types": [BASE, 8], "check_for_electroneutrality": False}, RuntimeError),
        ({"default_charges": [0, 1]}, TypeError),
        ({"default_charges": CHARGES | {BASE: -2.0, PROTON: 2.0}}, ValueError),
    ],
)
def test_a_bad_reaction_is_not_added(method, change, error):
    with pytest.raises(error):
        method.add_reaction(**ACID_REACTION | change)
    assert (len(method.reactions), method.default_charges) == (2, CHARGES)


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("set_non_interacting_type", [-1], ValueError),
        ("set_volume", [0.0], ValueError),
        ("set_wall_constraints_in_z_direction", [3, 2], ValueError),
        ("set_wall_constraints_in_z_direction", [3, 11], ValueError),
        ("get_wall_constraints_in_z_direction", [], RuntimeError),
        ("set_cylindrical_constraint_in_z_direction", [11, 1, 1], ValueError),
        ("get_acceptance_rate_reaction", [2], IndexError),
        ("change_reaction_constant", [1, 1.0], IndexError),
        ("change_reaction_constant", [0, -1.0], ValueError),
        ("displacement_mc_move_for_particles_of_type", [0, -1], ValueError),
        ("delete_particle", [-1], ValueError),
        ("delete_particle", [5], RuntimeError),
    ],
)
def test_bad_arguments(method, name, arguments, error):
    with pytest.raises(error):
        getattr(method, name)(*arguments)


def test_constant_ph_takes_only_an_acid(system):
    method = ConstantpHEnsemble(**SETTINGS, constant_pH=3.0)
    with pytest.warns(FutureWarning):
        method.add_reaction(**ACID_REACTION)
    with pytest.raises(ValueError, match="HA"):
        method.add_reaction(**ACID_REACTION | {"reactant_coefficients": [2]})


def test_widom_needs_its_reactants(system):
    widom = WidomInsertion(kT=1.0, seed=1)
    widom.add_reaction(**{key: value for key, value in ACID_REACTION.items() if key != "gamma"})
    with pytest.raises(RuntimeError, match="too few reactants"):
        widom.calculate_particle_insertion_potential_energy(reaction_id=0)
    system.part.add(pos=[1, 1, 1], type=ACID)
    assert widom.calculate_particle_insertion_potential_energy(reaction_id=0) == 0


@pytest.mark.parametrize(
    ("properties", "fields", "words"),
    [
        ({"ext_force": [0, 0, -1]}, [], "ext_force"),
        ({}, [doppiomd.constraints.Gravity(g=[0, 0, -1])], "Gravity"),
        ({"fix": [False, False, True]}, [], "'fix'"),
    ],
)
def test_a_trial_says_what_it_ignores(properties, fields, words):
    system = doppiomd.System([10, 10, 10])
    system.part.add(pos=[9, 9, 9], **properties)
    for field in fields:
        system.constraints.add(field)
    with pytest.warns(RuntimeWarning, match=words):
        assert ReactionEnsemble(**SETTINGS).displacement_mc_move_for_particles_of_type(0)


def test_a_pulled_acid_is_titrated_without_a_warning(recwarn):
    system = doppiomd.System([10, 10, 10])
    acid = system.part.add(pos=[9, 9, 9], type=ACID, ext_force=[0, 0, -1], fix=[True, True, False])
    method = ConstantpHEnsemble(**SETTINGS, constant_pH=12.0)
    add_acid(method, gamma=1e-4)
    method.reaction(20)
    assert acid.type == BASE
    assert not recwarn


@pytest.mark.parametrize("moving", [1, 2, 3])
def test_a_displacement_keeps_a_molecule_whole(moving):
    system = doppiomd.System([10, 10, 10])
    # Two such bonds cannot reach round the box.
    spring = doppiomd.interactions.HarmonicBond(k=0.01, r_0=0.0, r_cut=2.4)
    system.bonded_inter.add(spring)
    beads = system.part.add(pos=[[39, -25, 5], [40, -25, 5], [41, -25, 5]])
    system.part.add_bonds(spring, [[0, 1], [1, 2]])
    method = ReactionEnsemble(kT=1.0, exclusion_range=0.0, seed=1)
    accepted = 0
    for _ in range(12_000):
        if method.displacement_mc_move_for_particles_of_type(0, moving):
            accepted += 1
            assert np.linalg.norm(np.diff(beads.pos, axis=0), axis=1).max() <= 2.4
    assert accepted > 20
