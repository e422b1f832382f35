"""Whole columns as arrays, against reads and writes of the same particles by id."""

import numpy as np
import pytest

import doppiomd
from doppiomd._particles import calls
from support import scenarios
from support.engines import GPU_MIXED
from support.libraries import on_host, opened

COLUMNS = sorted(calls.READERS.keys() - {"bonds", "exclusions", "node"})


def stirred(engine, name="sheared_molecules"):
    system = scenarios.SCENARIOS[name](engine)
    system.species.add("A", types=[0], initial=0.5, decay=1.0)
    system.particle_parameters.add("d", default=1.5)
    system.part.by_id(17).remove()
    system.part.add(id=900, pos=[-20.5, 3, 3], type=7)
    system.integrator.run(30)
    return system


@pytest.mark.parametrize("scenario", ["sheared_molecules", "swimmers"])
def test_every_column_reads_as_by_id(engine, scenario):
    system = stirred(engine, scenario)
    everyone = system.part.all()
    expected = [everyone._read(name) for name in COLUMNS]
    expected += [everyone.id, everyone.species["A"], everyone.parameters["d"]]
    names = [*COLUMNS, "id", "species.A", "parameters.d"]
    with system.part.lease(*names) as arrays:
        for name, array, values in zip(names, arrays, expected, strict=True):
            np.testing.assert_allclose(
                on_host(opened(array)), values, rtol=1e-15, atol=1e-14, err_msg=name
            )


def test_a_lease_that_writes_nothing_changes_no_bit(engine):
    leased, untouched = stirred(engine, "swimmers"), stirred(engine, "swimmers")
    for system in (leased, untouched):
        system.cell_system.skin = 0.2  # so that the energy folds the positions
    with leased.part.lease("pos", "v", "mass", "species.A") as (pos, *_):
        opened(pos)[...] += 0
        leased.analysis.energy()
    untouched.analysis.energy()
    for system in (leased, untouched):
        system.integrator.run(20)
    np.testing.assert_equal(scenarios.outcome(leased), scenarios.outcome(untouched))


CHANGES = {
    "pos": 0.01,
    "v": 1.0,
    "ext_force": 2.0,
    "mass": 0.5,
    "q": 1.0,
    "quat": 0.25,
    "mol_id": 3,
    "type": 1,
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_write_acts_as_one_by_id(engine, name):
    leased, by_id = stirred(engine), stirred(engine)
    with leased.part.lease(name) as array:
        opened(array)[:100] += CHANGES[name]
    some = by_id.part.by_ids(by_id.part.all().id[:100])
    setattr(some, name, getattr(some, name) + CHANGES[name])
    for system in (leased, by_id):
        system.integrator.run(5)
    for key in {name, "pos", "v", "f"}:
        found, expected = (getattr(system.part.all(), key) for system in (leased, by_id))
        np.testing.assert_allclose(found, expected, atol=1e-8, err_msg=key)


def test_declared_values_are_written_too(engine):
    system = stirred(engine)
    before = system.part.all().species["A"]
    with system.part.lease("species.A", "parameters.d") as (amount, diameter):
        opened(amount)[...] *= 2
        opened(diameter)[3] = 4.0
    np.testing.assert_equal(system.part.all().species["A"], 2 * before)
    assert system.part.all().parameters["d"][2:5].tolist() == [1.5, 4, 1.5]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("pos", np.nan, "pos"),
        ("pos", 1e30, "box edges"),
        ("mass", 0.0, "mass"),
        ("type", -1, "type"),
        ("quat", 0.0, "must not be zero"),
        ("species.A", 1.0, "particle 900 has the type 7"),
    ],
)
def test_one_bad_value_leaves_all_as_it_was(engine, name, value, message):
    system = stirred(engine)
    before = scenarios.outcome(system)

    def write():
        with system.part.lease("v", name) as (v, other):
            opened(v)[...] = 0
            opened(other)[-1] = value

    with pytest.raises(ValueError, match=message):
        write()
    np.testing.assert_equal(scenarios.outcome(system), before)
    system.integrator.run(1)


def test_an_exception_writes_nothing_and_the_arrays_outlast_the_block(engine):
    system = stirred(engine)
    before, kept = system.part.all().v, []

    def write():
        with system.part.lease("v") as v:
            kept.append(opened(v))
            kept[0][...] = 7
            raise KeyError

    with pytest.raises(KeyError):
        write()
    with system.part.lease("v"):
        np.testing.assert_equal(system.part.all().v, before)
    system = None
    assert (on_host(kept[0]) == 7).all()


def test_the_particles_cannot_change_meanwhile(engine):
    system = stirred(engine)
    energy = system.analysis.energy()["total"]
    with system.part.lease("pos"):
        for act in (
            lambda: system.integrator.run(1),
            lambda: system.part.add(pos=[1, 1, 1]),
            lambda: setattr(system.part.by_id(0), "v", [0, 0, 0]),
            system.part.by_id(0).remove,
            lambda: setattr(system, "box_l", [9, 9, 9]),
            system.offload.engine.from_device if engine.on_gpu else system.part.clear,
            system.part.lease("v").__enter__,
        ):
            with pytest.raises(RuntimeError, match="leased"):
                act()
        assert system.analysis.energy()["total"] == energy
    system.integrator.run(1)


def test_bad_names_and_no_particles(engine):
    system = engine.system([4, 4, 4])
    for names, message in [
        (["poss"], "'poss'.*'pos'"),
        (["v", "v"], "twice"),
        ([], "needs the name"),
    ]:
        with pytest.raises(ValueError, match=message):
            system.part.lease(*names).__enter__()
    with system.part.lease("pos", "type") as (pos, types):
        assert (pos.shape, types.shape) == ((0, 3), (0,))


def test_on_the_host_they_are_numpy_arrays_that_dlpack_takes():
    system = doppiomd.System([4, 4, 4])
    system.part.add(pos=[[1, 2, 3], [5, 6, 7]])
    with system.part.lease("pos", "id") as (pos, ids):
        assert np.shares_memory(np.from_dlpack(pos), pos)
        with pytest.raises(ValueError, match="read-only"):
            ids[0] = 5


@pytest.mark.gpu
@pytest.mark.one_rank
def test_work_on_another_stream_is_waited_for():
    torch = pytest.importorskip("torch")
    system = stirred(GPU_MIXED)
    with system.part.lease("v") as v, torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.from_dlpack(v)
        assert tensor.is_cuda
        torch.cuda._sleep(200_000_000)
        tensor[...] = 3
        with pytest.raises(RuntimeError, match="leased"):
            system.context.close()
    assert (system.part.all().v == 3).all()
    with pytest.raises(BufferError, match="has ended"):
        v.__dlpack__()
