"""The particle list, handles and slices."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import doppiomd
from doppiomd._particles import calls
from doppiomd.particle_data import ParticleHandle, ParticleSlice
from doppiomd.utils import array_locked

OFF_DEFAULT = {
    "pos": [1.0, 2.0, 3.0],
    "v": [0.1, 0.2, 0.3],
    "f": [4.0, 5.0, 6.0],
    "type": 100,
    "mol_id": 3,
    "mass": 2.5,
    "q": -1.0,
    "ext_force": [0.0, 0.0, -9.8],
    "fix": [True, False, True],
}


def test_defaults(system):
    p = system.part.add(pos=[1, 2, 3])
    assert isinstance(p, ParticleHandle)
    assert (p.id, p.type, p.mol_id, p.mass, p.q, p.bonds) == (0, 0, 0, 1.0, 0.0, ())
    assert [type(value) for value in (p.id, p.type, p.mass)] == [int, int, float]
    assert p.fix.dtype == bool
    for name in ("v", "f", "ext_force", "image_box", "fix"):
        assert_array_equal(getattr(p, name), [0, 0, 0])
    assert len(p.exclusions) == 0


@pytest.mark.parametrize(("name", "value"), OFF_DEFAULT.items())
def test_a_write_reaches_only_its_particle(system, chain, name, value):
    expected = getattr(chain, name)
    expected[3] = value
    setattr(system.part.by_id(7), name, value)
    assert_array_equal(getattr(system.part.by_id(7), name), value)
    assert_array_equal(getattr(chain, name), expected)


def test_positions_unfold(system):
    p = system.part.add(pos=[-0.5, 25.0, 14.0])
    assert_allclose(p.pos, [-0.5, 25.0, 14.0])
    assert_allclose(p.pos_folded, [9.5, 1.0, 0.0])
    assert_array_equal(p.image_box, [-1, 2, 1])


def test_ids_count_up_from_the_highest(system):
    assert system.part.highest_particle_id == -1
    system.part.add(id=5, pos=[0, 0, 0])
    assert system.part.add(pos=np.zeros((2, 3))).id.tolist() == [6, 7]
    system.part.by_id(7).remove()
    assert system.part.highest_particle_id == 6
    assert [p.id for p in system.part] == [5, 6]
    assert system.part.exists(5) is True
    assert system.part.exists([4, 5, 7, -1]).tolist() == [False, True, False, False]
    system.part.clear()
    assert len(system.part) == 0
    assert system.part.add(pos=[0, 0, 0]).id == 0


def test_one_value_is_given_to_all(system):
    three = system.part.add(pos=np.eye(3), type=2, v=[1, 2, 3], q=[1, 2, 3])
    assert isinstance(three, ParticleSlice)
    assert three.type.tolist() == [2, 2, 2]
    assert three.v.tolist() == [[1, 2, 3]] * 3
    assert three.q.tolist() == [1, 2, 3]
    three.mass = 4
    assert three.mass.tolist() == [4, 4, 4]


@pytest.mark.parametrize(
    "convert",
    [
        lambda rows: rows.tolist(),
        list,
        lambda rows: rows.astype(np.float32),
        lambda rows: rows.astype(np.uint8),
        lambda rows: rows.astype(">f8"),
        lambda rows: rows.astype(object),
        np.asfortranarray,
        lambda rows: np.repeat(rows, 2, axis=0)[::2],
        lambda rows: np.frombuffer(b"\0" + rows.tobytes(), offset=1).reshape(4, 3),
    ],
)
def test_any_kind_of_array_is_taken(system, convert):
    rows = np.arange(12.0).reshape(4, 3)
    assert_array_equal(system.part.add(pos=convert(rows)).pos, rows)


def test_numpy_scalars_and_ranges_are_taken(system):
    p = system.part.add(pos=(1, 2, 3), id=np.int8(1), q=np.float32(0.5), type=np.array(3))
    assert (p.id, p.q, p.type) == (1, 0.5, 3)
    system.part.add(pos=np.zeros((2, 3)), id=range(2, 4))
    assert system.part.by_ids({3: 0, 1: 0}.keys()).id.tolist() == [3, 1]


def test_many_particles_come_back_in_the_order_asked(system):
    rng = np.random.default_rng(1)
    ids, pos = rng.permutation(40_000)[:20_000], rng.uniform(-30, 30, (20_000, 3))
    system.part.add(id=ids, pos=pos)
    assert_allclose(system.part.by_ids(ids).pos, pos, atol=1e-13)
    assert_allclose(system.part.all().pos, pos[np.argsort(ids)], atol=1e-13)


def test_vectors_of_a_handle_are_locked_copies(system):
    p = system.part.add(pos=[1, 2, 3])
    assert isinstance(p.pos, array_locked)
    with pytest.raises(ValueError, match="read-only"):
        p.pos[0] = 5
    with pytest.raises(ValueError, match="read-only"):
        p.pos += 1
    for derived in (p.pos + p.v, p.pos - 1, np.copy(p.pos)):
        assert type(derived) is np.ndarray
        assert derived.flags.writeable
    assert repr(p.pos) == "array([1., 2., 3.])"
    assert type(p.pos.sum()) is np.float64


def test_arrays_of_a_slice_are_writeable_copies(chain):
    before = chain.pos
    chain.pos[0] = 0
    chain.id[0] = 3
    assert_array_equal(chain.pos, before)
    chain.pos += 0.5
    assert_array_equal(chain.pos, before + 0.5)


def test_the_script_may_reuse_its_array(system):
    rows = np.ones((2, 3))
    pair = system.part.add(pos=rows)
    rows[:] = 9
    assert_array_equal(pair.pos, np.ones((2, 3)))


def test_an_empty_slice(system):
    empty = system.part.all()
    assert (len(empty), empty.pos.shape, empty.q.shape, empty.bonds) == (0, (0, 3), (0,), [])
    empty.remove()
    with pytest.raises(AttributeError):
        empty.v = [1, 2, 3]
    assert len(system.part.add(pos=np.empty((0, 3)))) == 0


def test_select(system, chain):
    chain.update({"type": [0, 1, 1, 0, 1], "q": [1, 1 + 1e-7, -1, 1, 1]})
    assert system.part.select(type=1).id.tolist() == [1, 2, 9]
    assert system.part.select(type=1, q=1).id.tolist() == [1, 9]
    assert system.part.select(pos=[4, 5, 7]).id.tolist() == [1]
    assert system.part.select(lambda p: p.pos[0] > 5.5).id.tolist() == [7, 9]
    assert len(system.part.select(type=5, q=1)) == 0


def test_select_finds_a_particle_by_any_of_its_properties(system, chain):
    particle = system.part.by_id(2)
    angle = doppiomd.interactions.AngleHarmonic(bend=1, phi0=1)
    spring = doppiomd.interactions.HarmonicBond(k=1, r_0=1)
    for bond in (angle, 1, 9), (spring, 1):
        system.bonded_inter.add(bond[0])
        particle.add_bond(bond)
    particle.add_exclusion(9)
    particle.vs_auto_relate_to(1)
    for name in calls.PROPERTIES:
        assert 2 in system.part.select(**{name: getattr(particle, name)}), name
    for name in "bonds", "exclusions", "vs_relative":
        assert system.part.select(**{name: getattr(particle, name)}).id.tolist() == [2]


def test_in_takes_a_particle_or_its_id(system, chain):
    some = system.part.by_ids([2, 9])
    assert [k for k in range(-1, 11) if k in system.part] == chain.id.tolist()
    assert [k for k in range(-1, 11) if k in some] == [2, 9]
    assert [p.id for p in chain if p in some and p in system.part] == [2, 9]
    stranger = doppiomd.System(box_l=[9, 9, 9]).part.add(id=2, pos=[1, 1, 1])
    assert stranger not in system.part


def test_in_finds_the_ids_that_indexing_takes(system, chain):
    bond, other = (doppiomd.interactions.HarmonicBond(k=1, r_0=1) for _ in range(2))
    system.bonded_inter.clear()
    system.bonded_inter[3] = bond
    assert [key in system.bonded_inter for key in (3, bond, 0, other)] == [True, True, False, False]
    criterion = doppiomd.pair_criteria.DistanceCriterion(cut_off=4.0)
    structure = doppiomd.cluster_analysis.ClusterStructure(criterion, system)
    structure.run_for_all_pairs()
    assert [k for k in range(4) if k in structure.clusters] == [1]


def test_select_takes_no_list_of_alternatives(system, chain):
    for wanted in ({"type": [0, 1]}, {"type": [0, 1, 2, 3, 4]}, {"pos": chain.pos}):
        with pytest.raises(doppiomd.ArgumentError, match="give it a function"):
            system.part.select(**wanted)
    assert len(system.part.select(type=[0], v=0)) == 5
    assert len(system.part.select(type=5, pos=[4, 5, 7], quat=[1, 0, 0, 0])) == 0


@pytest.mark.parametrize("types", [None, ["0"]])
def test_types_that_are_no_numbers_write_no_empty_file(system, chain, tmp_path, types):
    with pytest.raises(doppiomd.ArgumentError, match="types must be"):
        system.part.writevtk(tmp_path / "chain.vtk", types=types)
    with pytest.raises(doppiomd.ArgumentError, match="types must be"):
        doppiomd.io.writer.vtf.vtf_pid_map(system, types=types)
    assert not (tmp_path / "chain.vtk").exists()


def test_pairs(system):
    system.part.add(id=[4, 1, 2], pos=np.eye(3))
    assert [(a.id, b.id) for a, b in system.part.pairs()] == [(1, 2), (1, 4), (2, 4)]


def test_add_takes_what_to_dict_gives(system, chain, spring):
    first = system.part.by_id(0)
    first.update(OFF_DEFAULT | {"bonds": (spring, 1), "exclusions": [2, 9]})
    saved = chain.to_dict()
    system.part.clear()
    np.testing.assert_equal(system.part.add(saved).to_dict(), saved)
    saved = first.to_dict()
    first.remove()
    np.testing.assert_equal(system.part.add(saved).to_dict(), saved)


def test_handles_are_equal_within_one_system(system, chain):
    other = doppiomd.System(box_l=[5, 5, 5])
    assert system.part.by_id(0) == next(iter(chain))
    assert system.part.by_id(0) != other.part.add(pos=[0, 0, 0])
    assert len({*chain, *system.part}) == 5


def test_the_owning_rank_follows_the_position(system):
    corners = system.part.add(pos=np.random.default_rng(2).uniform(0, 1, (200, 3)) * system.box_l)
    counts = system.cell_system.resort()
    assert len(counts) == system.cell_system.n_nodes
    assert min(counts) > 0
    assert np.bincount(corners.node).tolist() == counts


def test_types_are_counted(system, chain):
    chain.type = [0, 3, 3, 0, 3]
    system.setup_type_map([0])
    system.part.by_id(9).remove()
    assert [system.number_of_particles(type=t) for t in (0, 3, 8)] == [2, 2, 0]


def test_an_update_takes_the_later_orientation_and_no_unknown_name(system, chain):
    turned = {"quat": [0, 1, 0, 0], "director": [1, 0, 0]}
    particle = system.part.by_id(0)
    particle.update(turned)
    assert particle.director == pytest.approx([1, 0, 0])
    chain.update(dict(reversed(turned.items())))
    assert particle.quat.tolist() == [0, 1, 0, 0]
    for error in AttributeError, ValueError:
        with pytest.raises(error, match="did you mean 'mass'"):
            chain.update({"mas": 2})


@pytest.mark.parametrize("types", [1, np.array(1), [1], {1}, {1: "a"}.keys()], ids=repr)
def test_writevtk_takes_any_collection_of_types(system, chain, tmp_path, types):
    chain.type = [0, 1, 1, 2, 0]
    system.part.writevtk(tmp_path / "some.vtk", types=types)
    assert "POINTS 2 " in (tmp_path / "some.vtk").read_text()


def test_a_copy_of_a_slice_names_the_same_particles(chain):
    copy.copy(chain).q = 2
    assert chain.q.tolist() == [2] * 5
