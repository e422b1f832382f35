"""All that a script can read comes back from a checkpoint, with its type."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import doppiomd
from doppiomd import _bridge, interactions, shapes
from support import processes
from support.everything import crowded_system, facts, loose_objects

# These stand for the machine, or for no state at all.
NEVER_SAVED = {
    "AccelerationModes",
    "Build",
    "Checkpoints",
    "Context",
    "CudaInitHandle",
    "Hdf5Reader",
    "Lease",
    "Library",
    "PolymerBuilder",
}


def test_every_property_of_every_class(restored, tmp_path):
    system = crowded_system()
    things = system, *loose_objects(system, tmp_path)
    classes = set()
    expected = facts(things, classes=classes)
    assert classes == _bridge.python_classes.keys() - NEVER_SAVED
    assert facts(restored(*restored(*things))) == expected


@pytest.mark.one_rank
def test_the_same_through_another_process(tmp_path):
    system = crowded_system()
    system.extra["loose"] = loose_objects(system, tmp_path)
    system.save(tmp_path / "first.h5")
    script = "import sys, doppiomd; doppiomd.load(sys.argv[1]).save(sys.argv[2])"
    processes.output(processes.python("-c", script, tmp_path / "first.h5", tmp_path / "second.h5"))
    assert facts(doppiomd.load(tmp_path / "second.h5")) == facts(system)
    assert (tmp_path / "first.h5").read_bytes() == (tmp_path / "second.h5").read_bytes()


def test_parts_stay_parts_of_their_system(restored):
    system = crowded_system()
    named = system.bonded_inter[3], system.constraints[0], system.electrostatics.solver
    loaded, bond, wall, solver = restored(system, *named)
    assert bond is loaded.bonded_inter[3]
    assert wall is loaded.constraints[0]
    assert solver is loaded.electrostatics.solver
    assert next(iter(wall.shape)) is loaded.constraints[1].shape
    assert loaded.bonded_inter.add(interactions.Virtual()) == system.bonded_inter.add(bond)

    late = loaded.part.add(id=5000, pos=[0, 0, 0])
    holders = loaded.part.select(lambda p: any(late.id in bond[1:] for bond in p.bonds))
    late.remove()
    assert holders.bonds == [()]


def test_objects_are_pickled_by_themselves(tmp_path):
    system = crowded_system()
    things = [*system.bonded_inter, *system.constraints, *loose_objects(system, tmp_path)]
    for thing in things:
        assert facts(pickle.loads(pickle.dumps(thing))) == facts(thing)
    thermostat, owner = pickle.loads(pickle.dumps((system.thermostat, system)))
    assert thermostat is owner.thermostat
    for view in (system.part, system.part.all(), system.context, system.thermostat.langevin):
        with pytest.raises(TypeError, match="cannot be saved"):
            pickle.dumps(view)


class NamedWall(shapes.Wall):
    pass


def test_a_copy_is_independent_and_keeps_the_class_of_a_script():
    wall = NamedWall(normal=[0, 0, 1], dist=1.0)
    wall.label = "floor"
    twin = copy.deepcopy(wall)
    wall.dist = 2.0
    assert (type(twin), twin.label, twin.dist) == (NamedWall, "floor", 1.0)


leaves = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.complex_numbers(),
    st.text(),
    arrays.scalar_dtypes().flatmap(
        lambda kind: arrays.from_dtype(kind).map(kind.type) if kind.kind in "biufc" else st.none()
    ),
    arrays.arrays(
        st.sampled_from(["?", "i8", "f8", "u1", ">f4", "c16", "U3", "i4,f8"]),
        arrays.array_shapes(min_dims=0, max_dims=5, min_side=0, max_side=2),
    ),
)
values = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.lists(inner, max_size=3).map(tuple),
        st.dictionaries(
            st.sampled_from(["", ".", "a/b", "%2F", "$type", "é", "\0", 1, (2, 3)]),
            inner,
            max_size=3,
        ),
    ),
    max_leaves=6,
)


@given(value=values)
def test_extra_values_come_back(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "extra.h5"
    doppiomd.System([1, 1, 1]).save(path, extra={"value": value})
    assert facts(doppiomd.load(path).extra) == facts({"value": value})


@pytest.mark.parametrize("name", ["PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"])
def test_generators_go_on(name, restored):
    rng, legacy = np.random.Generator(getattr(np.random, name)(5)), np.random.RandomState(6)
    rng.integers(10, dtype=np.int32), legacy.normal()  # each keeps half a draw for later
    _, rng_again, legacy_again = restored(doppiomd.System([1, 1, 1]), rng, legacy)
    assert (
        rng_again.integers(10**9, size=3, dtype=np.int32).tolist()
        == rng.integers(10**9, size=3, dtype=np.int32).tolist()
    )
    assert rng_again.spawn(1)[0].random() == rng.spawn(1)[0].random()
    assert legacy_again.normal() == legacy.normal()


@pytest.mark.parametrize("value", [print, {1, 2}, np.array([None]), Path()])
def test_what_would_need_a_pickle_is_refused_by_name(value, tmp_path):
    with pytest.raises(TypeError, match=r"extra\['odd'\]\[0\]"):
        doppiomd.System([1, 1, 1]).save(tmp_path / "state.h5", extra={"odd": [value]})
    assert list(tmp_path.iterdir()) == []
