"""Bonds and exclusions on particles."""

import numpy as np
import pytest

from doppiomd.interactions import AngleCosine, Dihedral, FeneBond, HarmonicBond, Virtual


def exclusions(particles):
    return [own.tolist() for own in particles.exclusions]


def test_a_bond_is_held_by_one_end(system, chain, spring):
    a, b, c, *_ = chain
    a.add_bond((spring, b))
    a.add_bond((spring._bond_id, np.int64(c.id)))
    assert chain.bonds[:2] == [((spring, 1), (spring, 2)), ()]
    assert isinstance(a.bonds[0][0], HarmonicBond)
    a.delete_bond((spring, b))
    assert a.bonds == ((spring, 2),)
    a.delete_all_bonds()
    assert a.bonds == ()


def test_bonds_in_bulk_reach_the_energy(system, chain, spring):
    system.part.add_bonds(spring, np.column_stack([chain.id[:-1], chain.id[1:]]))
    assert [len(own) for own in chain.bonds] == [1, 1, 1, 1, 0]
    each = 0.5 * 10 * (np.sqrt(2) - 1) ** 2
    assert system.analysis.energy()["bonded", 0] == pytest.approx(4 * each)
    system.part.by_id(2).remove()
    assert system.part.by_id(1).bonds == ()
    assert system.analysis.energy()["bonded"] == pytest.approx(2 * each)


def test_angles_and_dihedrals_take_their_number_of_partners(system, chain):
    angle, dihedral = AngleCosine(bend=2, phi0=3), Dihedral(bend=1, mult=3, phase=0.5)
    for bond in angle, dihedral:
        system.bonded_inter.add(bond)
    holder = system.part.by_id(1)
    holder.add_bond((angle, 0, 2))
    system.part.add_bonds(dihedral, [[1, 0, 2, 7]])
    for bad, message in [
        ((angle, 0), "2 partners"),
        ((dihedral, 0, 2), "3 partners"),
        ((angle, 2, 2), "itself"),
    ]:
        with pytest.raises(ValueError, match=message):
            holder.add_bond(bad)
    assert holder.bonds == ((angle, 0, 2), (dihedral, 0, 2, 7))
    assert system.max_cut_bonded == 0
    system.part.by_id(7).remove()
    assert holder.bonds == ((angle, 0, 2),)


def test_the_multiplicity_of_a_dihedral_is_an_integer():
    assert repr(Dihedral(bend=1, mult=3, phase=0)) == "Dihedral(bend=1.0, mult=3, phase=0.0)"
    for mult in 1.5, 2**40:
        with pytest.raises(ValueError, match="mult"):
            Dihedral(bend=1, mult=mult, phase=0)


def test_virtual_bonds_lead_to_exclusions_and_angles_do_not(system, chain):
    for bond, row in (Virtual(), [0, 9]), (AngleCosine(bend=2, phi0=3), [1, 0, 2]):
        system.part.add_bonds(system.bonded_inter.add(bond), [row])
    system.auto_exclusions(distance=2)
    assert exclusions(chain) == [[9], [], [], [], [0]]
    assert system.analysis.energy()["bonded", 0] == 0


def test_a_partner_may_come_later(system, spring):
    system.part.add(pos=[4, 5, 5], bonds=(spring, 1))
    system.part.add(pos=[6, 5, 5])
    assert system.analysis.energy()["bonded"] == pytest.approx(5)


def test_nesting_tells_bonds_for_all_from_a_list_each(system, chain, spring):
    two = system.part.by_ids([0, 1])
    two.bonds = (spring, 7)
    assert two.bonds == [((spring, 7),)] * 2
    two.bonds = [(spring, 7), (spring, 9)]
    assert two.bonds == [((spring, 7), (spring, 9))] * 2
    two.bonds = [[], [(spring, 9)]]
    assert two.bonds == [(), ((spring, 9),)]
    two.bonds = [[], []]
    assert two.bonds == [(), ()]


def test_slice_methods_apply_to_each_member(system, chain, spring):
    two = system.part.by_ids([0, 1])
    two.add_bond((spring, 7))
    two.add_bond((spring, 9))
    two.delete_bond((spring, 7))
    assert two.bonds == [((spring, 9),)] * 2
    two.delete_all_bonds()
    assert two.bonds == [(), ()]
    two.add_exclusion(9)
    assert exclusions(chain) == [[9], [9], [], [], [0, 1]]
    two.delete_exclusion(system.part.by_id(9))
    assert exclusions(chain) == [[]] * 5


def test_exclusions_are_symmetric(system, chain):
    first = system.part.by_id(0)
    first.exclusions = [1, 2]
    first.exclusions = 7
    assert exclusions(chain) == [[7], [], [], [0], []]
    chain.exclusions = [[1], [], [9], [], [2]]
    assert exclusions(chain) == [[1], [0], [9], [], [2]]
    first.remove()
    assert len(system.part.by_id(1).exclusions) == 0


def test_auto_exclusions_follow_bonds(system, chain, spring):
    system.part.add_bonds(spring, [[0, 1], [2, 1], [2, 7]])
    system.auto_exclusions(distance=2)
    assert exclusions(chain) == [[1, 2], [0, 2, 7], [0, 1, 7], [1, 2], []]


def test_the_registry_of_bonds(system):
    registry = system.bonded_inter
    soft, stiff = HarmonicBond(k=1, r_0=0), HarmonicBond(k=4, r_0=0)
    fene = FeneBond(k=30, d_r_max=1.5)
    assert soft._bond_id == -1
    assert [registry.add(soft), registry.add(fene)] == [0, 1]
    assert (list(registry), len(registry), fene._bond_id) == ([soft, fene], 2, 1)
    assert registry[1].params == {"k": 30, "d_r_max": 1.5, "r_0": 0}
    assert "FeneBond" in str(fene)
    assert soft != HarmonicBond(k=1, r_0=0)

    holder = system.part.add(pos=[4, 5, 5])
    holder.add_bond((soft, system.part.add(pos=[6, 5, 5])))
    registry[0] = stiff
    assert holder.bonds == ((stiff, 1),)
    assert system.analysis.energy()["bonded", 0] == pytest.approx(8)

    del registry[1]
    registry.remove(17)
    assert list(registry) == [stiff]
    registry.clear()
    assert len(registry) == 0
    assert registry.add(soft) == 0


def test_a_bond_outlives_the_scripts_reference(system):
    system.bonded_inter.add(FeneBond(k=7, d_r_max=2))
    system.analysis.energy()
    assert system.bonded_inter[0].k == 7


def test_new_particles_take_a_bond_and_an_exclusion_each(system, chain, spring):
    links = {"bonds": [(spring, 0), (spring, 1)], "exclusions": [7, 9]}
    pair = system.part.add(pos=np.ones((2, 3)), **links)
    assert pair.bonds == [((spring, 0),), ((spring, 1),)]
    assert exclusions(pair) == [[7], [9]]
    pair.update(links)
    for shared in pair, system.part.add(pos=np.ones((3, 3)), **links):
        assert shared.bonds == [((spring, 0), (spring, 1))] * len(shared)
        assert exclusions(shared) == [[7, 9]] * len(shared)
