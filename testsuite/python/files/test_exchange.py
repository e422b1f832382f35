"""What is written for other programs, and the binary formats that they write."""

import io as streams
import sys

import gsd.hoomd
import h5py
import numpy as np
import pytest

import doppiomd
from doppiomd import interactions, io
from doppiomd.io.mpiio import Mpiio
from doppiomd.io.writer import vtf
from support.engines import SCALAR
from support.systems import molecules


def moved_molecules(engine=SCALAR):
    system = molecules().build(engine)
    particles = system.part.all()
    particles.pos += [30.0, -20.0, 0.0]
    particles.type = particles.id % 2 * 3
    particles.mass = 1.5 + particles.type
    particles.q = np.resize([0.25, -0.25], len(particles))
    particles.mol_id = particles.id // 12
    system.integrator.run(10)
    return system


def topology(system, shift=0):
    return sorted(
        (p.id - shift, *(k - shift for k in bond[1:])) for p in system.part for bond in p.bonds
    )


@pytest.mark.parametrize(
    ("name", "shift", "error"),
    [("a.data", 1, 1e-14), ("a.xyz.gz", 0, 1e-14), ("a.h5md", 0, 1e-14), ("a.gsd", 0, 1e-5)],
)
def test_what_is_written_is_read_back(engine, tmp_path, name, shift, error):
    system = moved_molecules(engine)
    io.write(system, tmp_path / name)
    back = io.read(tmp_path / name)
    ours, theirs = system.part.all(), back.part.all()
    np.testing.assert_equal([theirs.id - shift, theirs.type - shift], [ours.id, ours.type])
    np.testing.assert_allclose(back.box_l, system.box_l, rtol=0, atol=error)
    for column in ("pos", "v", "mass", "q"):
        np.testing.assert_allclose(
            getattr(theirs, column), getattr(ours, column), rtol=0, atol=error
        )
    kept = {"a.xyz.gz": 0, "a.h5md": 2}.get(name, 4)
    assert topology(back, shift) == [term for term in topology(system) if len(term) <= kept]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("name", ["a.xyz", "a.xyz.gz", "a.h5", "a.gsd"])
def test_frames_are_appended(tmp_path, name):
    system = doppiomd.System([5, 5, 5], time_step=0.5)
    for count in range(4):
        io.write(system, tmp_path / name, append=True)
        system.part.add(id=10 * count, pos=[count, 1, 1])
        system.integrator.run(1)
    found = [(frame.step, frame.time, frame.id.tolist()) for frame in io.frames(tmp_path / name)]
    assert found == [(k, k / 2, list(range(0, 10 * k, 10))) for k in range(4)]
    assert len(io.read(tmp_path / name, frame=0).part) == 0


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.parametrize("name", ["a.data", "a.xyz", "a.gsd"])
def test_mdanalysis_reads_what_is_written(tmp_path, name):
    import MDAnalysis

    system = moved_molecules()
    io.write(system, tmp_path / name)
    universe = MDAnalysis.Universe(str(tmp_path / name), to_guess=())
    origin = system.box_l / 2 if name == "a.gsd" else 0
    apart = universe.atoms.positions + origin - system.part.all().pos
    assert np.abs(apart - np.rint(apart / system.box_l) * system.box_l).max() < 1e-5
    if name != "a.xyz":
        counts = [len(terms) for terms in (universe.bonds, universe.angles, universe.dihedrals)]
        assert counts == np.bincount([len(term) for term in topology(system)])[2:].tolist()
    universe.trajectory.close()


def test_masses_that_a_data_file_cannot_hold(tmp_path):
    with pytest.warns(RuntimeWarning, match="masses differ within a type"):
        io.write(molecules().build(SCALAR), tmp_path / "a.data")
    assert next(io.frames(tmp_path / "a.data")).mass is None


def hoomd_file(path, **changes):
    frame = gsd.hoomd.Frame()
    frame.configuration.box = changes.get("box", [4, 6, 8, 0, 0, 0])
    frame.particles.N = 3
    frame.particles.types, frame.particles.typeid = ["head", "long tail"], [1, 0, 1]
    frame.particles.position = [[-2, 0, 1], [0, changes.get("y", 0), 0], [1, 1, 1]]
    frame.particles.image = [[1, 0, 0], [0, 0, 0], [0, 0, -1]]
    frame.bonds.N, frame.bonds.types, frame.bonds.typeid = 1, ["weak", "stiff"], [1]
    frame.bonds.group = [[2, changes.get("partner", 0)]]
    with gsd.hoomd.open(path, "w") as file:
        file.append(frame)
    return path


def test_a_file_of_hoomd(tmp_path):
    system = io.read(hoomd_file(tmp_path / "a.gsd"))
    assert system.part.all().pos.tolist() == [[4, 3, 5], [2, 3, 4], [3, 4, -3]]
    assert system.extra["type_names"] == {0: "head", 1: "long tail"}
    ((bond, partner),) = system.part.by_id(2).bonds
    assert (bond.name, bond.bond_id, partner) == ("stiff", 1, 0)
    io.write(system, tmp_path / "a.xyz")
    again = next(io.frames(tmp_path / "a.xyz"))
    assert (again.type.tolist(), again.type_names) == ([1, 0, 1], {0: "head", 1: "long_tail"})


def test_bad_files_of_hoomd(tmp_path, monkeypatch):
    path = tmp_path / "a.gsd"
    for changes, message in (
        ({"box": [4, 6, 8, 0.5, 0, 0]}, "configuration/box.*triclinic"),
        ({"y": np.nan}, "particles/position.*finite"),
        ({"partner": 3}, "bonds/group"),
    ):
        with pytest.raises(doppiomd.FileError, match=rf"a\.gsd.*{message}"):
            io.read(hoomd_file(path, **changes))
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(doppiomd.FileError, match=r"a\.gsd"):
        io.read(path)
    with gsd.fl.open(str(path), "w", "test", "hoomd", [1, 4]) as file:
        file.write_chunk("particles/N", np.array([2**32 - 1], np.uint32))
        file.end_frame()
    with pytest.raises(doppiomd.FileError, match=r"particles/N.*too short"):
        io.read(path)
    monkeypatch.setitem(sys.modules, "gsd.hoomd", None)
    with pytest.raises(ImportError, match="pip install gsd"):
        io.read(path)


@pytest.fixture
def foreign(tmp_path):
    """An H5MD file with fixed elements, unsorted ids, and velocities in every other frame."""
    with h5py.File(tmp_path / "a.h5md", "w") as file:
        group = file.create_group("particles/polymer")
        group["position/value"] = np.arange(18, dtype=np.float32).reshape(3, 2, 3)
        group["position/step"] = [0, 10, 20]
        group["velocity/value"], group["velocity/step"] = np.arange(12.0).reshape(2, 2, 3), [0, 20]
        group["id"], group["species"], group["box/edges"] = [7, 3], [1, 2], np.diag([20.0, 21, 22])
        group["box"].attrs["boundary"] = np.array([b"periodic", b"none", b"periodic"])
    return tmp_path / "a.h5md"


def test_h5md_of_another_program(foreign):
    system = io.read(foreign)
    assert (*system.box_l, *system.periodicity) == (20, 21, 22, True, False, True)
    particle = system.part.by_id(3)
    assert (particle.type, *particle.pos, *particle.v) == (2, 15, 16, 17, 9, 10, 11)
    assert [frame.v is None for frame in io.frames(foreign)] == [False, True, False]


@pytest.mark.parametrize(
    ("dataset", "content", "message"),
    [
        ("box/edges", {"data": np.ones((3, 3))}, "box/edges: the box is triclinic"),
        ("position/value", {"data": np.full((3, 2, 3), np.nan)}, r"position/value\[2\]: .*finite"),
        ("position/value", {"shape": (3, 10**12, 3), "dtype": "f8", "chunks": (1, 9, 3)}, "claims"),
        ("position/value", {"data": np.ones((3, 2, 2))}, "expected the shape"),
        ("species", {"data": [1]}, "species: expected the shape"),
        ("id", {"data": [4, 4]}, "id: this id is there twice"),
    ],
)
def test_bad_h5md_is_refused_by_dataset(foreign, dataset, content, message):
    with h5py.File(foreign, "r+") as file:
        del file["particles/polymer"][dataset]
        file["particles/polymer"].create_dataset(dataset, **content)
    with pytest.raises(doppiomd.FileError, match=rf"a\.h5md.*{message}"):
        io.read(foreign)
    foreign.write_bytes(foreign.read_bytes()[:2000])
    with pytest.raises(doppiomd.FileError, match=r"a\.h5md.*truncated"):
        io.read(foreign)


def three_particles():
    system = doppiomd.System([4, 5, 6.5])
    system.part.add(
        id=[9, 2, 5], pos=[[0.1, 7, -1], [1, 2, 3], [3, 3, 3]], type=[1, 1, 2], v=[1, 2, 3]
    )
    for bond in (interactions.Virtual(), interactions.AngleCosine(bend=1.0, phi0=1.0)):
        system.bonded_inter.add(bond)
    system.part.by_id(9).bonds = [(1, 2, 5), (0, 5)]
    system.part.by_id(2).bonds = [(0, 5)]
    return system


def test_vtf():
    system, file = three_particles(), streams.StringIO()
    vtf.writevsf(system, file, types=1)
    vtf.writevcf(system, file, types=[1])
    assert file.getvalue().splitlines() == [
        "unitcell 4.0 5.0 6.5",
        "atom 0 radius 1 name 1 type 1",
        "atom 1 radius 1 name 1 type 1",
        "bond 1:0",
        "",
        "timestep indexed",
        "0 1.0 2.0 3.0",
        "1 0.1 7.0 -1.0",
    ]
    assert vtf.vtf_pid_map(system) == {2: 0, 5: 1, 9: 2}


ALL_FIELDS = dict.fromkeys(["positions", "velocities", "types", "bonds"], True)


def test_mpiio_replaces_all_particles(tmp_path, ranks):
    system, prefix = three_particles(), str(tmp_path / "state")
    expected = system.part.all().to_dict()
    Mpiio(system=system).write(prefix, **ALL_FIELDS)
    system.part.all().mass = 2.0
    system.part.add(pos=[0, 0, 0])
    Mpiio().read(prefix, **ALL_FIELDS)
    np.testing.assert_equal(system.part.all().to_dict(), expected)

    ids = np.fromfile(f"{prefix}.id", np.int32)
    np.testing.assert_equal(
        np.fromfile(f"{prefix}.pos").reshape(-1, 3), system.part.by_ids(ids).pos
    )
    rows = dict(
        zip(
            ids.tolist(),
            np.split(
                np.fromfile(f"{prefix}.bond", "4i4"), np.fromfile(f"{prefix}.boff", "i4")[1:-1]
            ),
            strict=True,
        )
    )
    assert rows[9].tolist() == [[1, 2, 5, -1], [0, 5, -1, -1]]
    assert np.fromfile(f"{prefix}.head", np.uint32).tolist() == [15]
    assert len(np.fromfile(f"{prefix}.pref", np.uint64)) == ranks


def test_mpiio_refuses_and_changes_nothing(tmp_path):
    system, prefix = three_particles(), str(tmp_path / "state")
    files = Mpiio(system=system)
    for call in (files.write, files.read):
        with pytest.raises(ValueError, match="prefix"):
            call(positions=True)
        with pytest.raises(ValueError, match="No field"):
            call(prefix)
    with pytest.raises(RuntimeError, match="No such file"):
        files.read(prefix, positions=True)
    (tmp_path / "state.pos").write_text("mine")
    with pytest.raises(RuntimeError, match=r"state\.pos.*exists"):
        files.write(prefix, positions=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]

    files.write(prefix, types=True, bonds=True)
    with pytest.raises(RuntimeError, match="no velocities"):
        files.read(prefix, velocities=True)
    del system.bonded_inter[1]
    with pytest.raises(RuntimeError, match="no bond 1"):
        files.read(prefix, bonds=True)
    (tmp_path / "state.type").write_bytes(bytes(8))
    with pytest.raises(RuntimeError, match="expected 12 bytes, found 8"):
        files.read(prefix, types=True)
    (tmp_path / "state.pref").write_bytes(bytes(80))
    with pytest.raises(RuntimeError, match="10 rank"):
        files.read(prefix, types=True)
    assert system.part.by_id(2).pos.tolist() == [1, 2, 3]
