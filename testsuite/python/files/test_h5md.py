"""Trajectories, as h5py and MDAnalysis see them."""

import copy
import shutil
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

import doppiomd
from doppiomd.io.writer.h5md import H5md, UnitSystem
from support import scenarios
from support.engines import SCALAR
from support.systems import melt

GROUPS = {
    "id": "id",
    "species": "type",
    "mass": "mass",
    "charge": "q",
    "position": "pos_folded",
    "image": "image_box",
    "velocity": "v",
    "force": "f",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.h5"


def stored(path, name):
    with h5py.File(path) as file:
        return file[f"particles/atoms/{name}"][:]


def test_the_layout(engine, path):
    system = scenarios.sheared_molecules(engine)
    system.part.all().q = np.arange(len(system.part)) / 4
    system.part.by_id(3).type = 2
    expected = []
    with H5md(path, UnitSystem(mass="u", length="nm", time="ps", charge="e")) as writer:
        for _ in range(3):
            system.integrator.run(40)
            writer.write()
            expected.append({key: getattr(system.part.all(), name) for key, name in GROUPS.items()})
    assert (writer.file_path, writer.fields, writer.n_frames) == (str(path), ["all"], 3)
    assert (writer.velocity_unit, writer.force_unit) == ("nm ps-1", "nm u ps-2")

    with h5py.File(path) as file:
        atoms = file["particles/atoms"]
        for key in GROUPS:
            np.testing.assert_equal(atoms[key]["value"][:], [frame[key] for frame in expected])
            assert (atoms[key]["step"], atoms[key]["time"]) == (atoms["id/step"], atoms["id/time"])
        np.testing.assert_equal(atoms["id/step"][:], [40, 80, 120])
        assert atoms["id/time"][-1] == system.time
        np.testing.assert_equal(atoms["box/edges/value"][:], [system.box_l] * 3)
        shear = [
            atoms[f"lees_edwards/{key}/value"][-1].tolist()
            for key in ("offset", "direction", "normal")
        ]
        assert shear == [[system.lees_edwards.pos_offset], [0], [1]]
        pairs = [[p.id, *bond[1:]] for p in system.part for bond in p.bonds if len(bond) == 2]
        assert file["connectivity/atoms/value"][-1].tolist() == pairs

        assert file["h5md"].attrs["version"].tolist() == [1, 1]
        assert dict(file["h5md/creator"].attrs) == {
            "name": "Doppio",
            "version": doppiomd.__version__,
        }
        assert "name" in file["h5md/author"].attrs
        assert dict(atoms["box"].attrs) == {"dimension": 3, "boundary": "periodic"}
        assert file["parameters/files"].attrs["script"] == Path(sys.argv[0]).read_text()
        units = {key: atoms[key]["value"].attrs.get("unit") for key in ("id", "mass", "force")}
        assert units == {"id": None, "mass": "u", "force": "nm u ps-2"}
        assert atoms["id/time"].attrs["unit"] == "ps"


@pytest.mark.parametrize("options", [{}, {"compression": True, "chunk_size": 2}])
def test_ids_with_gaps_that_cross_ranks_and_a_varying_number(engine, path, options):
    system = engine.system([12, 12, 12], time_step=0.1)
    system.part.add(id=[1000, 0, 5], pos=[[1, 2, 3], [7, 8, 9], [11, 1, 6]], v=[9, -7, 5])
    edits = [
        lambda: None,
        lambda: system.part.add(id=range(10, 40), pos=np.ones((30, 3)), v=[1, 2, 3]),
        lambda: system.part.by_ids(range(10, 39)).remove(),
        system.part.clear,
    ]
    expected = []
    with H5md(path, **options) as writer:
        for edit in edits:
            edit()
            system.integrator.run(7)
            writer.write()
            expected.append(
                (system.part.all().id, system.part.all().pos_folded, system.part.all().pos)
            )
    found = zip(
        stored(path, "id/value"),
        stored(path, "position/value"),
        doppiomd.io.frames(path),
        strict=True,
    )
    for (ids, folded, unfolded), (all_ids, rows, frame) in zip(expected, found, strict=True):
        assert len(all_ids) == 33
        np.testing.assert_equal(
            [all_ids[: len(ids)], rows[: len(ids)], frame.id], [ids, folded, ids]
        )
        assert (all_ids[len(ids) :] == -10).all()
        assert (rows[len(ids) :] == -10).all()
        np.testing.assert_allclose(frame.pos, unfolded, rtol=0, atol=1e-13)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.parametrize("options", [{}, {"compression": 9, "float32": True}])
def test_mdanalysis_reads_it(path, options):
    from MDAnalysis.coordinates.H5MD import H5MDReader

    system = melt().build(SCALAR)
    expected = []
    with H5md(path, **options) as writer:
        for _ in range(3):
            system.integrator.run(10)
            writer.write()
            expected.append((system.time, system.part.all().pos_folded, system.part.all().v))
    with H5MDReader(str(path), convert_units=False) as reader:
        for step, (time, folded, velocities) in zip(reader, expected, strict=True):
            assert step.time == time
            np.testing.assert_equal(
                [step.positions, step.velocities], np.float32([folded, velocities])
            )
            np.testing.assert_allclose(step.dimensions, [*system.box_l, 90, 90, 90], rtol=1e-7)
    assert stored(path, "position/value").dtype == (np.float32 if options else np.float64)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
def test_mdanalysis_follows_ids_with_gaps_and_a_varying_number(engine, path):
    from MDAnalysis.coordinates.H5MD import H5MDReader

    system = engine.system([12, 12, 12], time_step=0.1)
    system.part.add(id=[1000, 0, 5], pos=[[1, 2, 3], [7, 8, 9], [11, 1, 6]], v=[9, -7, 5])
    edits = [list, list, lambda: system.part.add(id=3, pos=[1, 1, 1]), system.part.by_id(0).remove]
    expected = []
    with H5md(path) as writer:
        for edit in edits:
            edit()
            system.integrator.run(7)
            writer.write()
            expected.append(np.float32(system.part.all().pos_folded))
    with H5MDReader(str(path), convert_units=False) as reader:
        for step, folded in zip(reader, expected, strict=True):
            np.testing.assert_equal(step.positions[: len(folded)], folded)


def test_subsets_are_chosen_for_each_frame(path):
    system = melt().build(SCALAR)
    system.part.by_ids([3, 4, 150, 200]).type = [1, 1, 2, 1]
    with H5md(path, types=[1, 2], ids=range(1000, -1, -1), fields="particle.bonds") as writer:
        writer.write()
        system.part.by_id(3).type = 0
        writer.write()
    assert stored(path, "id/value").tolist() == [[3, 4, 150, 200], [4, 150, 200, -10]]
    with h5py.File(path) as file:
        assert file["connectivity/atoms/value"][:].tolist() == [[[3, 4]], [[-10, -10]]]
        assert set(file["particles/atoms"]) == {"id", "box"}


def test_appending_needs_the_fields_and_keeps_the_file(path):
    system = melt().build(SCALAR)
    for fields in (["particle.position", "particle.mass"], "particle.position"):
        with H5md(path, fields=fields) as writer:
            writer.write()
    place, content = path.stat().st_ino, path.read_bytes()
    with pytest.raises(RuntimeError, match=r"run\.h5.*lacks the dataset particles/atoms/charge"):
        H5md(path, fields="particle.charge")
    assert path.read_bytes() == content
    doppiomd.io.write(system, path.with_name("other.h5"))
    with H5md(path, fields=["particle.mass", "particle.position"]) as writer:
        writer.write()
    assert path.stat().st_ino == place
    assert [frame.mass is None for frame in doppiomd.io.frames(path)] == [False, True, False]


def test_each_frame_appears_once_after_a_restart(path, restored):
    def go_on(system, writer, frames):
        while writer.n_frames < frames:
            system.integrator.run(2)
            writer.write()

    system = melt().build(SCALAR)
    writer = H5md(path)
    go_on(system, writer, 50)
    resumed = restored(system, writer)
    doppiomd.System([1, 1, 1])  # a newer one, which the writer must not take for its own
    go_on(system, writer, 57)
    lost = stored(path, "position/value")
    assert len(lost) == 57  # loading alone has dropped nothing
    go_on(*resumed, 100)
    np.testing.assert_equal(stored(path, "id/step"), 2 * np.arange(1, 101))
    np.testing.assert_equal(stored(path, "position/value")[:57], lost)
    for refused in (writer.write, writer.close, writer.write):  # no rank has closed alone
        with pytest.raises(RuntimeError, match="a newer writer"):
            refused()


def test_a_writer_warns_of_frames_that_have_gone(path, restored):
    system = melt().build(SCALAR)
    with H5md(path) as writer:
        writer.write()
    system, writer = restored(system, writer)
    path.unlink()
    with pytest.warns(RuntimeWarning, match="only 0 of the 1 frames"):
        writer.write()


def record(system, writer, frames):
    for _ in range(frames):
        system.integrator.run(1)
        writer.write()


def test_only_a_write_drops_frames(path, restored):
    system = melt().build(SCALAR)
    with H5md(path) as writer:
        record(system, writer, 2)
        _, idle = restored(system, writer)
        record(system, writer, 3)
    content = path.read_bytes()
    idle.flush()
    idle.close()
    assert path.read_bytes() == content


def test_a_copied_folder_has_its_own_trajectory(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir()
    monkeypatch.chdir(first)
    system = melt().build(SCALAR)
    with H5md("run.h5") as writer:
        record(system, writer, 1)
        system.save(first / "state.h5", extra={"writer": writer})
        record(system, writer, 4)
    shutil.copytree(first, second)
    monkeypatch.chdir(second)
    system = doppiomd.load(second / "state.h5")
    monkeypatch.chdir(first)
    with system.extra["writer"] as writer:
        assert writer.file_path == str(second / "run.h5")
        record(system, writer, 1)
    assert [len(stored(folder / "run.h5", "id/step")) for folder in (first, second)] == [5, 2]


@pytest.mark.parametrize("frames", [0, 2])
def test_the_file_of_another_run_is_not_cut(path, restored, frames):
    system = melt().build(SCALAR)
    with H5md(path) as writer:
        record(system, writer, frames)
    _, resumed = restored(system, writer)
    path.unlink()
    other = melt().build(SCALAR)  # with the same steps and times
    with H5md(path) as writer:
        record(other, writer, 4)
        with pytest.raises(doppiomd.FileError, match=r"run\.h5.*not the trajectory"):
            resumed.write()
        record(other, writer, 1)
    assert stored(path, "id/step").tolist() == [1, 2, 3, 4, 5]


def test_frames_that_another_restart_has_written_are_not_cut(path, restored):
    system = melt().build(SCALAR)
    writer = H5md(path)
    early, early_writer = restored(system, writer)
    record(system, writer, 2)
    early.integrator.run(10)
    record(early, early_writer, 4)
    _, late = restored(system, writer)
    with pytest.raises(doppiomd.FileError, match="frame 1 is not the one"):
        late.write()
    assert stored(path, "id/step").tolist() == [11, 12, 13, 14]


def test_a_writer_that_was_saved_as_a_bare_count_goes_on(path, restored):
    system = melt().build(SCALAR)
    with H5md(path) as writer:
        record(system, writer, 3)
    system, writer = restored(system, writer)
    writer._state = 1
    record(system, writer, 1)
    assert stored(path, "id/step").tolist() == [1, 4]


@pytest.mark.parametrize("way", ["save", "deepcopy"])
def test_what_is_in_extra_belongs_to_the_system_that_it_came_with(path, way):
    system = melt().build(SCALAR)
    positions = doppiomd.observables.ParticlePositions(ids=[0])
    series = doppiomd.accumulators.TimeSeries(obs=doppiomd.observables.ParticleVelocities(ids=[0]))
    system.extra.update(writer=H5md(path), nested=[{"both": (positions, series)}])
    system.save(state := path.with_name("state.h5"))
    first, _second = (
        doppiomd.load(state) if way == "save" else copy.deepcopy(system) for _ in "ab"
    )
    _shallow = copy.copy(first)
    record(first, first.extra["writer"], 3)
    assert stored(path, "id/step").tolist() == [1, 2, 3]
    positions, series = first.extra["nested"][0]["both"]
    series.update()
    np.testing.assert_equal(positions.calculate()[0], first.part.by_id(0).pos)
    np.testing.assert_equal(series.time_series()[0, 0], first.part.by_id(0).v)


def test_frames_are_not_lost_to_a_file_that_takes_the_name(path):
    system = melt().build(SCALAR)
    with H5md(path) as writer:
        for options in ({}, {"append": True}, {"format": "xyz"}):
            with pytest.raises(doppiomd.FileError, match=r"run\.h5.*has it open"):
                doppiomd.io.write(system, path, **options)
            record(system, writer, 1)
        assert stored(path, "id/step").tolist() == [1, 2, 3]
        system.save(path)
        with pytest.raises(doppiomd.FileError, match="replaced while it was open"):
            writer.write()
    doppiomd.io.write(system, path)


def test_appending_needs_the_same_units(path):
    system = melt().build(SCALAR)
    for units in (UnitSystem(length="nm", time="ps"), UnitSystem(length="nm"), None):
        with H5md(path, units) as writer:
            record(system, writer, 1)
    for other, message in {
        "time": "'ps', not 'x'",
        "length": "'nm', not 'x'",
        "mass": "''",
    }.items():
        with pytest.raises(doppiomd.FileError, match=f"has the unit {message}"):
            H5md(path, UnitSystem(**{other: "x"}))
    assert len(stored(path, "id/step")) == 3


def test_a_file_with_series_at_other_steps_is_not_cut(path):
    system = melt().build(SCALAR)
    with H5md(path) as writer:
        record(system, writer, 4)
    with h5py.File(path, "r+") as file:
        force = file["particles/atoms/force"]
        del force["step"]
        force["step"] = [1]
        force["value"].resize(1, axis=0)
    with pytest.raises(doppiomd.FileError, match="force is sampled at other steps"):
        H5md(path)
    assert len(stored(path, "position/value")) == 4


def test_the_periodicity_is_kept(path):
    doppiomd.io.write(doppiomd.System([4, 5, 6], [True, False, True]), path)
    assert list(doppiomd.io.read(path).periodicity) == [True, False, True]


def test_mistakes(path):
    system = melt().build(SCALAR)
    for fields in ("particle.pos", ["all", 5], 5):
        with pytest.raises(ValueError, match="fields"):
            H5md(path, fields=fields)
    for options in ({"chunk_size": 0}, {"compression": 10}, {"types": [-1]}, {"unit_system": "SI"}):
        with pytest.raises(ValueError, match=next(iter(options))):
            H5md(path, **options)
    with pytest.raises(AssertionError):
        UnitSystem(energy="J")
    assert not path.exists()
    with pytest.raises(OSError, match="No such file"):
        H5md(path / "run.h5")

    path.write_text("notes")
    with pytest.raises(RuntimeError, match=r"run\.h5"):
        H5md(path)
    assert path.read_text() == "notes"
    path.write_text("")
    with H5md(path, system=system) as writer:
        assert writer.valid_fields()[:2] == ["all", "box.length"]
    with pytest.raises(RuntimeError, match="closed"):
        writer.write()
