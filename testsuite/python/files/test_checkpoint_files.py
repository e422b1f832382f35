"""Damaged checkpoints, those of earlier releases, and the class Checkpoint."""

import gzip
import pickle
import re
import shutil
import signal
import time
import types
from pathlib import Path

import h5py
import numpy as np
import pytest

import doppiomd
from doppiomd import checkpointing
from support import processes, scenarios
from support.engines import SCALAR
from support.everything import facts
from support.systems import melt

FORMATS = Path(__file__).parent / "formats"


def checkpoint_in(folder, **variables):
    """A Checkpoint, and the globals of the module that has made it."""
    variables |= {"Checkpoint": checkpointing.Checkpoint, "folder": folder}
    return eval("Checkpoint('job', folder)", variables), variables


@pytest.fixture(params=["save", "Checkpoint"])
def stored(request, tmp_path):
    """The path of a checkpoint, and the function that loads it."""
    system = melt((4, 4, 4)).build(SCALAR)
    if request.param == "save":
        system.save(tmp_path / "state.h5")
        return tmp_path / "state.h5", lambda: doppiomd.load(tmp_path / "state.h5")
    checkpoint, _ = checkpoint_in(tmp_path, system=system)
    checkpoint.register("system")
    checkpoint.save()
    return tmp_path / "job" / "0.checkpoint", lambda: checkpoint.load(0)


def test_a_damaged_checkpoint_is_refused_by_name(stored):
    path, load = stored
    whole = path.read_bytes()
    damaged = [b"", whole[: len(whole) // 2], whole[:-1], whole + b"\0", b"text\n"]
    bits = np.random.default_rng(1).integers(8 * len(whole), size=100)
    for bit in [*range(0, 8 * 700, 83), *bits]:
        damaged.append(bytearray(whole))
        damaged[-1][bit // 8] ^= 1 << bit % 8
    for content in damaged:
        path.write_bytes(content)
        with pytest.raises(doppiomd.FileError, match=f"{re.escape(str(path))}.*(empty|damaged)"):
            load()
    path.write_bytes(whole)
    load()


def test_a_damaged_checkpoint_leaves_the_system_of_the_script(tmp_path):
    system = melt((4, 4, 4)).build(SCALAR)
    checkpoint, variables = checkpoint_in(tmp_path, system=system)
    checkpoint.register("system")
    checkpoint.save()
    system.integrator.run(3)
    before, path = facts(system), tmp_path / "job" / "0.checkpoint"
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(doppiomd.FileError, match="damaged"):
        checkpoint.load(0)
    assert variables["system"] is system
    assert facts(system) == before


@pytest.mark.one_rank
def test_damage_to_the_structures_of_hdf5_does_not_reach_that_library(tmp_path):
    """It would complain when the process ends, or crash before."""
    melt((4, 4, 4)).build(SCALAR).save(tmp_path / "state.h5")
    whole = (tmp_path / "state.h5").read_bytes()
    starts = [match.start() for match in re.finditer(b"OHDR|OCHK|BTLF", whole)]
    for start in starts:
        damaged = bytearray(whole)
        damaged[start + 20] ^= 1
        (tmp_path / f"{start}.damaged").write_bytes(damaged)
    script = """
import pathlib, sys, doppiomd
for path in pathlib.Path(sys.argv[1]).glob("*.damaged"):
    try:
        doppiomd.load(path)
    except doppiomd.FileError as error:
        print(error)
"""
    result = processes.python("-c", script, tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("checksum is wrong") == len(starts) > 100


def test_a_newer_version_is_refused(tmp_path):
    system = doppiomd.System([1, 1, 1])
    system.save(tmp_path / "state.h5")
    with h5py.File(tmp_path / "state.h5", "r+") as file:
        file.attrs["format_version"] += 1
    with (tmp_path / "state.h5").open("r+b") as file:
        file.write(b"Doppio checkpoint\nwith another kind of checksum\n".ljust(512, b"\0"))
    with pytest.raises(doppiomd.FileError, match=r"state\.h5.*format version 2.*newer Doppio"):
        doppiomd.load(tmp_path / "state.h5")
    restore, (kind, version, arguments), _ = system.__reduce__()
    with pytest.raises(doppiomd.FileError, match="format version 2"):
        restore(kind, version + 1, arguments)


def test_missing_files_and_folders(tmp_path):
    system = doppiomd.System([1, 1, 1])
    with pytest.raises(FileNotFoundError):
        doppiomd.load(tmp_path / "state.h5")
    with pytest.raises(OSError, match=r"nowhere/state\.h5.*No such file"):
        system.save(tmp_path / "nowhere" / "state.h5")
    with pytest.raises(OSError, match="directory"):
        system.save(tmp_path)
    assert not tmp_path.with_name(f"{tmp_path.name}.partial").exists()


def test_h5py_finds_its_way_in_a_checkpoint(tmp_path):
    system = melt().build(SCALAR)
    system.integrator.run(20)
    system.save(tmp_path / "state.h5", extra={"samples": np.arange(3.0)})
    with h5py.File(tmp_path / "state.h5") as file:
        columns = file["system/settings/parts/ParticleList/_state/columns"]
        unfolded = columns["pos"][:] + columns["image_box"][:] * file["system/arguments/box_l"][:]
        np.testing.assert_equal(unfolded, system.part.by_ids(columns["id"][:]).pos)
        np.testing.assert_equal(file["extra/samples"][:], [0, 1, 2])


def test_a_checkpoint_does_not_depend_on_when_it_is_saved(tmp_path):
    system = doppiomd.System([1, 1, 1])
    system.save(tmp_path / "first.h5")
    time.sleep(1.1)  # HDF5 would note whole seconds
    system.save(tmp_path / "second.h5")
    assert (tmp_path / "first.h5").read_bytes() == (tmp_path / "second.h5").read_bytes()


def unpickled(path):
    return pickle.loads(path.read_bytes())["system"]


def lost_facts(system, listing, ranks):
    # Later releases have more to show, and other ranks hold the particles.
    stored = gzip.decompress((FORMATS / listing).read_bytes()).decode().splitlines()
    of_ranks = re.compile(r"/(node|node_grid|n_nodes|interaction_range):")
    missing = set(stored) - set(facts(system))
    return [line for line in missing if ranks == 1 or not of_ranks.search(line)]


def test_every_class_of_version_1(ranks):
    system = doppiomd.load(FORMATS / "version_1_every_class.h5")
    assert lost_facts(system, "version_1_every_class.txt.gz", ranks) == []


@pytest.mark.parametrize(
    ("name", "load"), [("version_1.h5", doppiomd.load), ("version_1.checkpoint", unpickled)]
)
def test_format_version_1(name, load, ranks):
    system = load(FORMATS / name)
    assert lost_facts(system, "version_1.txt.gz", ranks) == []

    salt = system.extra["salt"]
    salt.integrator.run(10)
    np.testing.assert_allclose(salt.part.all().pos, system.extra["later"], rtol=0, atol=1e-10)


def test_a_trajectory_of_version_1_is_continued(tmp_path):
    path = shutil.copy(FORMATS / "version_1.h5md", tmp_path)
    system = doppiomd.io.read(path)
    assert (len(system.part), system.time) == (64, pytest.approx(10 * melt().time_step))
    doppiomd.io.write(system, path, append=True)
    *_, stored, added = doppiomd.io.frames(path)
    np.testing.assert_allclose(added.pos, stored.pos, rtol=0, atol=1e-14)


def test_a_script_saves_and_loads_its_variables(tmp_path):
    system = scenarios.salt(SCALAR)
    settings = types.SimpleNamespace(kT=1.0)
    first, variables = checkpoint_in(
        tmp_path, system=system, p3m=system.actors[0], settings=settings
    )
    assert (first.has_checkpoints(), first.checkpoint_dir) == (False, str(tmp_path / "job"))
    first.register("system.time", "system", "p3m", "system.thermostat", "settings.kT")
    for _ in range(2):  # which writes the same index
        system.integrator.run(5)
        variables["settings"].kT += 1
        first.save()

    second, variables = checkpoint_in(tmp_path, settings=types.SimpleNamespace())
    assert (second.counter, second.get_last_checkpoint_index()) == (1, 0)
    second.load()
    assert second.get_registered_objects() == first.get_registered_objects()
    assert variables["p3m"] is variables["system"].electrostatics.solver
    assert variables["settings"].kT == 3.0
    system.integrator.run(5)
    variables["system"].integrator.run(5, reuse_forces=True)
    np.testing.assert_equal(scenarios.outcome(variables["system"]), scenarios.outcome(system))
    second.save()
    assert sorted(path.name for path in (tmp_path / "job").iterdir()) == [
        "0.checkpoint",
        "1.checkpoint",
    ]


def test_mistakes_in_the_use_of_a_checkpoint(tmp_path):
    system = doppiomd.System([1, 1, 1])
    views = {
        "p": system.part.add(pos=[0, 0, 0]),
        "all": system.part.all(),
        "io": doppiomd.io.mpiio.Mpiio(),
    }
    checkpoint, _ = checkpoint_in(tmp_path, system=system, a=1, b=2, **views)
    checkpoint.register("a")
    for error, names in {
        ValueError: [5],
        KeyError: ["a", "c", "system.c"],
        TypeError: [*views, "system.part"],
    }.items():
        for name in names:
            with pytest.raises(error):
                checkpoint.register("b", name)
    with pytest.raises(KeyError):
        checkpoint.unregister("a", "b")
    assert checkpoint.get_registered_objects() == ["a"]
    checkpoint.unregister("a")
    assert checkpoint.get_registered_objects() == []
    with pytest.raises(FileNotFoundError, match="no checkpoint"):
        checkpoint.load()
    for signum in ("SIGTERM", 2.0, 0, signal.SIGKILL):
        with pytest.raises(ValueError, match="signal"):
            checkpoint.register_signal(signum)
    for name in ("../job", "", "job\n", 5):
        with pytest.raises(ValueError, match="Invalid checkpoint id"):
            checkpointing.Checkpoint(name, tmp_path)


def test_what_is_read_only_needs_its_owner(tmp_path):
    system = doppiomd.System([1, 1, 1], time=3.0)
    checkpoint, variables = checkpoint_in(tmp_path, system=system)
    for name in ("system.thermostat", "system.step"):
        with pytest.raises(TypeError, match=f"'{name}' is read-only.*register 'system' first"):
            checkpoint.register("system.time", name)
    checkpoint.register("system.time")
    checkpoint.save()
    system.time = 5.0
    checkpoint.load(0)
    assert (variables["system"], system.time) == (system, 3.0)
    checkpoint.register("system.thermostat", "system")
    with pytest.raises(TypeError, match="read-only"):
        checkpoint.unregister("system")


def test_a_load_that_lacks_an_owner_changes_nothing(tmp_path):
    checkpoint, variables = checkpoint_in(tmp_path, a=1, settings=types.SimpleNamespace(kT=1.0))
    checkpoint.register("a", "settings.kT")
    checkpoint.save()
    checkpoint, variables = checkpoint_in(tmp_path, a=2)
    with pytest.raises(KeyError, match="'settings' is not defined"):
        checkpoint.load()
    assert variables["a"] == 2


def test_variables_belong_to_the_system_of_their_load(tmp_path):
    system = melt().build(SCALAR)
    positions = doppiomd.observables.ParticlePositions(ids=[0])
    checkpoint, variables = checkpoint_in(tmp_path, system=system, positions=positions)
    checkpoint.register("positions", "system")
    checkpoint.save()
    checkpoint.load(0)
    first = dict(variables)
    checkpoint.load(0)
    first["system"].part.by_id(0).pos = [1, 2, 3]
    assert first["positions"].calculate().tolist() == [[1, 2, 3]]


def test_a_particle_in_extra_is_refused_with_advice_that_works(tmp_path):
    system = doppiomd.System([1, 1, 1])
    for view in (system.part.add(pos=[0, 0, 0]), system.part.all()):
        with pytest.raises(TypeError, match=r"extra\['p'\] is a Particle.*keep its id instead$"):
            system.save(tmp_path / "state.h5", extra={"p": view})
