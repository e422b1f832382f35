"""LAMMPS data and XYZ files, as programs write them and as people save them."""

import gzip
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd import interactions, io
from support.everything import facts

DATA = """A chain of four

4 atoms
3 bonds
2 angles
1 dihedrals
2 atom types
2 bond types
1 angle types
1 dihedral types

0.0 10.0 xlo xhi
-5.0 7.0 ylo yhi
1.0 9.0 zlo zhi

Masses

1 1.5
2 12.0

Bond Coeffs # harmonic

1 300.0 1.0
2 200.0 1.1

Atoms # full

30 7 2 -0.5 9.5 -4.0 2.0 -1 0 0
4 7 1 0.5 0.5 -4.0 2.0 0 0 0
1000 7 1 0.0 0.5 -3.0 2.0 0 0 0
8 7 2 0.0 0.5 -3.0 3.0 0 0 0

Velocities

8 0.1 0.2 0.3
4 1.5 0.0 0.0
30 0.0 2.5 0.0
1000 0.0 0.0 3.5

Bonds

1 1 30 4
2 2 4 1000
3 1 1000 8

Angles

1 1 30 4 1000
2 1 4 1000 8

Dihedrals

1 1 30 4 1000 8
"""
BOUNDS = "0.0 10.0 xlo xhi\n-5.0 7.0 ylo yhi\n1.0 9.0 zlo zhi\n"
VECTORS = "10 0 0 avec\n0 12 0 bvec\n0 0 8 cvec\n0 -5 1 abc origin\n"
PLAIN = """3
water
O 0.0 0.0 0.1
H 0.8 0.6 0.0
H -0.8 0.6 0.0
"""
KEYS = 'Lattice="4 0 0 0 5 0 0 0 6" '
KEYS += "Properties=species:S:1:pos:R:3:id:I:1:masses:R:1:momenta:R:3:tag:S:1"
EXTENDED = f"""2
{KEYS} pbc="T F T" Time=0.5
Na 1.0 2.0 3.0 9 2.0 2.0 4.0 6.0 a
Cl 0.5 -1.0 7.0 2 4.0 4.0 0.0 0.0 b
2
{KEYS} pbc="T F T" Time=1.5
Na 1.5 2.0 3.0 9 2.0 2.0 4.0 6.0 a
Cl 0.5 -1.5 7.0 2 4.0 4.0 0.0 0.0 b
"""
SAMPLES = {"chain.data": DATA, "water.xyz": PLAIN, "salt.extxyz": EXTENDED}


def saved(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_a_data_file(tmp_path):
    system = io.read(saved(tmp_path, "chain.data", DATA))
    particles = system.part.all()
    assert system.box_l.tolist() == [10, 12, 8]
    assert particles.id.tolist() == [4, 8, 30, 1000]
    assert particles.pos.tolist() == [[0.5, 1, 1], [0.5, 2, 2], [-0.5, 1, 1], [0.5, 2, 1]]
    assert particles.v.tolist() == [[1.5, 0, 0], [0.1, 0.2, 0.3], [0, 2.5, 0], [0, 0, 3.5]]
    assert particles.mass.tolist() == [1.5, 12, 12, 1.5]
    assert (particles.type.tolist(), particles.q.tolist()) == ([1, 2, 2, 1], [0.5, 0, -0.5, 0])
    assert set(particles.mol_id) == {7}
    held = [
        (bond.kind, bond.name, bond.bond_id, *rest) for bond, *rest in system.part.by_id(4).bonds
    ]
    assert held == [
        ("bond", "2", 2, 1000),
        ("angle", "1", 3, 30, 1000),
        ("dihedral", "1", 4, 30, 1000, 8),
    ]


def test_placeholders_are_replaced_before_a_run(engine, tmp_path):
    system = io.read(saved(tmp_path, "chain.data", DATA))
    engine.select(system)
    system.time_step = 0.01
    system.bonded_inter[1] = interactions.HarmonicBond(k=2.0, r_0=0.5)
    with pytest.raises(ValueError, match="bond 3 joins 3 particles"):
        system.bonded_inter[3] = interactions.Virtual()
    names = r"\[2\] \(bond type 2\), .*\[3\] \(angle type 1\), .*\[4\] \(dihedral type 1\)"
    for work in (system.integrator.run, system.analysis.energy):
        with pytest.raises(doppiomd.SimulationError, match=names):
            work()
    system.bonded_inter[2] = interactions.Virtual()
    system.bonded_inter[3] = interactions.AngleHarmonic(bend=2.0, phi0=np.pi)
    system.bonded_inter[4] = interactions.Dihedral(bend=3.0, mult=2, phase=0.0)
    # All bonds have length 1, and all angles are right ones.
    expected = 2 * 0.25 + 2 * (np.pi / 2) ** 2 + 3 * 2
    assert system.analysis.energy()["bonded"] == pytest.approx(expected, rel=engine.precision)
    system.integrator.run(1)


@pytest.mark.parametrize(
    ("heading", "row", "expected"),
    [
        ("Atoms", "5 2 1.0 2.0 3.0", (2, 0, 0.0)),
        ("Atoms", "5 2 1.0 2.0 3.0 0 0 0", (2, 0, 0.0)),
        ("Atoms", "5 2 1.0 1.0 2.0 3.0", (2, 0, 1.0)),
        ("Atoms", "5 2 -1 1.0 2.0 3.0", (2, 0, -1.0)),
        ("Atoms", "5 9 1 1.0 2.0 3.0", (1, 9, 0.0)),
        ("Atoms # charge", "5 2 1 1.0 2.0 3.0", (2, 0, 1.0)),
        ("Atoms # angle", "5 2 1 1.0 2.0 3.0 0 0 0", (1, 2, 0.0)),
        ("Atoms # of argon", "5 3 1 0.5 1.0 2.0 3.0", (1, 3, 0.5)),
        ("Atoms", "5 2 1 1.0 2.0 3.0", "line 4: these columns fit two atom styles"),
        ("Atoms # sphere", "5 1 1 1 1.0 2.0 3.0", "line 3: .* not sphere"),
        ("Atoms", "5 2 1 1 1.0 2.0 3.0", "line 4: these columns fit the atom style sphere"),
        ("Atoms # full", "5 2 1 1 1.0 2.0 3.0", (1, 2, 1.0)),
        ("Atoms", "5 2 1 -1 1.0 2.0 3.0", (1, 2, -1.0)),
        ("Atoms", "5 2 0.0 1.0 2.0 3.0 0 0 1", "line 4: these columns fit the atom style dipole"),
        ("Atoms", "5 2 0.0 1 2 3 0.0 0.0 0.0", "line 4: these columns fit the atom style dipole"),
        ("Atoms", "5 2 0.5 1.0 2.0 3.0 0 0 0", (2, 0, 0.5)),
        ("Atoms # full", "5 2 1.0 2.0 3.0", "line 4: the atom style full has 7 or 10 columns"),
    ],
)
def test_atom_styles(tmp_path, heading, row, expected):
    box = "".join(f"0 9 {axis}lo {axis}hi\n" for axis in "xyz") if row.endswith("0 0") else ""
    path = saved(tmp_path, "data.one", f"1 atoms\n2 atom types\n{box}{heading}\n{row}")
    if isinstance(expected, str):
        with pytest.raises(doppiomd.FileError, match=expected):
            io.read(path)
        return
    particle = io.read(path, box_l=[9, 9, 9]).part.by_id(5)
    assert (particle.type, particle.mol_id, particle.q, *particle.pos) == (*expected, 1, 2, 3)


def test_plain_xyz(tmp_path):
    path = saved(tmp_path, "water.xyz", PLAIN)
    with pytest.raises(ValueError, match=r"water\.xyz' has no box; give box_l"):
        io.read(path)
    system = io.read(path, box_l=[5, 5, 5])
    assert system.part.all().type.tolist() == [0, 1, 1]
    assert system.part.by_id(2).pos == pytest.approx([-0.8, 0.6, 0])
    assert system.extra == {"type_names": {0: "O", 1: "H"}}
    blank = io.read(saved(tmp_path, "blank.xyz", PLAIN.replace("water", "")), box_l=[5, 5, 5])
    assert facts(blank) == facts(system)


def test_extended_xyz_and_the_choice_of_a_frame(tmp_path):
    path = saved(tmp_path, "salt.txt", EXTENDED)
    system = io.read(path, format="XYZ")
    assert (*system.box_l, *system.periodicity, system.time) == (4, 5, 6, True, False, True, 1.5)
    assert system.part.all().pos.tolist() == [[0.5, -1.5, 7], [1.5, 2, 3]]
    assert system.part.by_id(9).v.tolist() == [1, 2, 3]
    assert [io.read(path, "xyz", frame=k).time for k in (-2, -1, 0, 1)] == [0.5, 1.5, 0.5, 1.5]
    for index in (-3, 2):
        with pytest.raises(ValueError, match=f"has 2 frame.*no frame {index}"):
            io.read(path, "xyz", frame=index)
    with pytest.raises(ValueError, match="suffix tells no format"):
        io.read(path)


def on_rows(change):
    """Changes the lines that end in a number or a tag, but for comments of XYZ."""
    return lambda text: re.sub(r"(?m)^[^=\n]* [-\d.ab]+$", lambda row: change(row[0]), text)


HABITS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "no final newline": str.rstrip,
    "title": lambda text: "Run 5, from the cluster\n" + text,
    "indented": lambda text: text.replace("\n", "  \n  "),
    "comments": on_rows(lambda row: f"{row} # é\n# 1 2 3"),
    "commas": on_rows(lambda row: row.replace(" ", ",")),
    "semicolons": on_rows(lambda row: row.replace(" ", ";") + "\n;;;"),
    "upper case": lambda text: re.sub(r"[a-z]{3,}", lambda word: word[0].upper(), text),
    "lower case": lambda text: re.sub(r"[A-Z][a-z]{2,}", lambda word: word[0].lower(), text),
    "Latin-1": lambda text: (text + "# Å").encode("latin-1"),
}


def content_of(path):
    return facts([vars(frame) for frame in io.frames(path)])


@pytest.mark.one_rank
@pytest.mark.parametrize("name", SAMPLES)
def test_habits_of_saving_change_nothing(tmp_path, name):
    expected = content_of(saved(tmp_path, name, SAMPLES[name]))
    for habit, change in HABITS.items():
        assert content_of(saved(tmp_path, name, change(SAMPLES[name]))) == expected, habit
    packed = gzip.compress(SAMPLES[name].encode())
    assert content_of(saved(tmp_path, f"{name}.gz".upper(), packed)) == expected
    for suffix, content, cause in (
        (".gz", packed[:-20], "ended"),
        (".gz", b"text", "Not a gzipped"),
        ("", SAMPLES[name].encode("utf-16"), "not UTF-8"),
        ("", b"1" * 2**21, "a line may have"),
        ("", b"", "has no line"),
    ):
        with pytest.raises(doppiomd.FileError, match=f"{name}.*{cause}"):
            content_of(saved(tmp_path, name + suffix, content))


@pytest.mark.one_rank
@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("chain.data", "4 atoms", "1000000000000 atoms", "line 3: the number of atoms must"),
        ("chain.data", "4 atoms", "2000000000 atoms", "line 26: this section has 4 rows"),
        ("chain.data", "3 bonds", "2 bonds", "line 40: this section has 3 rows"),
        ("chain.data", DATA[DATA.index("Angles") :], "", "line 5: .*truncated"),
        ("chain.data", "4 1000 8\n\nDi", "4 10\n\nDi", "line 49: expected 5 columns, found 4"),
        ("chain.data", "-0.5 9.5", "-0.5 NaN", "line 28: the position must be finite"),
        ("chain.data", "0.5 0.5 -4.0", "0,5 0,5 -4,0", "line 29: '0,5' is not a number"),
        ("chain.data", "zhi\n", "zhi\n0 0.5 0 xy xz yz\n", "line 15: the box is triclinic"),
        ("chain.data", "1.0 9.0 zlo zhi", "", "lacks 'zlo zhi'"),
        ("chain.data", "0.0 10.0 x", "10.0 0.0 x", "line 12: the upper bound"),
        ("chain.data", "8 7 2", "4 7 2", "line 31: this id is there twice"),
        ("chain.data", "8 7 2", "8 7 3", "line 31: the type must be .* from 1 to 2"),
        ("chain.data", "2 12.0", "2 0", "line 19: the mass must be positive"),
        ("chain.data", "8 0.1", "9 0.1", "line 35: this section has no row for the id 8"),
        ("chain.data", "3 1 1000 8", "3 1 1000 9", "line 44: this bond names a particle that does"),
        ("chain.data", "3 1 1000 8", "3 1 8 8", "line 44: this bond names a particle twice"),
        ("chain.data", "3 1 1000 8", "3 1 30 4", "line 44: this bond is there twice"),
        ("chain.data", "Velocities", "Speeds", "line 33: 'Speeds' is no"),
        ("water.xyz", "3\n", "1000000000000\n", "line 1: the count must"),
        ("chain.data", "zhi\n", "zhi\n0 99 zlo zhi\n", "line 15: the header has 'zlo zhi' twice"),
        ("chain.data", "3 bonds", "3 bonds\n3 bonds", "line 5: the header has 'bonds' twice"),
        (
            "chain.data",
            BOUNDS,
            VECTORS.replace("0 12 0", "1 12 0"),
            "line 12: the box is triclinic",
        ),
        ("chain.data", BOUNDS, VECTORS.replace("0 0 8 cvec", ""), "lacks 'cvec'"),
        ("chain.data", BOUNDS, BOUNDS + VECTORS, "both by bounds and by vectors"),
        ("water.xyz", "O 0.0 0.0 0.1", "O 1,25 2 3", "line 3: '1,25' is not .*decimal point"),
        ("water.xyz", "O 0.0 0.0 0.1", "O 1 2 -3,5", "line 3: '-3,5' is not .*decimal point"),
        ("water.xyz", "O 0.0 0.0 0.1", "O, 1,25, 2, 3", "line 3: .*decimal point"),
        ("water.xyz", PLAIN, "2\n\n1 8 0.1 0.2 0.3\n2 1 1 2 3", "line 3: .*name the columns"),
        ("water.xyz", PLAIN, "1\n\nO 8 0.1 0.2 0.3", "line 3: .*name the columns"),
        ("water.xyz", "water\nO 0.0", "\nO x", "line 3: 'x' is not a number"),
        ("water.xyz", PLAIN, f"1\n\nO 1 2\n{PLAIN}", "line 3: expected a name and three"),
        ("water.xyz", "3\n", "4\n", "line 1: the file ends after 3 of 4"),
        ("water.xyz", "3\n", "2\n", "line 5: .*too low"),
        ("water.xyz", "0.8 0.6 0.0\nH", "0.8 inf 0.0\nH", "line 4: pos must be finite"),
        ("salt.extxyz", "4 0 0 0", "4 0 0 1", "line 6: the box is triclinic"),
        ("salt.extxyz", "pos:R:3", "pos:R:2", "line 6: pos must have 3"),
        ("salt.extxyz", "7.0 2 4.0", "7.0 9 4.0", "line 8: this id is there twice"),
    ],
)
def test_mistakes_are_refused_by_file_and_line(tmp_path, name, old, new, message):
    assert old in SAMPLES[name]
    with pytest.raises(doppiomd.FileError, match=f"{name}'.*{message}"):
        io.read(saved(tmp_path, name, SAMPLES[name].replace(old, new)))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("chain.data", BOUNDS, VECTORS),
        ("chain.data", BOUNDS, VECTORS.replace("0 12 0", "7e-16 12 0")),
        ("chain.data", BOUNDS, BOUNDS + "7e-16 0 0 xy xz yz\n"),
        ("chain.data", "A chain of four", "100 atoms"),
        ("salt.extxyz", "4 0 0 0 5 0 0 0 6", "4 0 0 3e-16 5 0 3e-16 -3e-16 6"),
    ],
)
def test_other_ways_to_give_the_same_header(tmp_path, name, old, new):
    assert old in SAMPLES[name]
    expected = content_of(saved(tmp_path, name, SAMPLES[name]))
    assert content_of(saved(tmp_path, name, SAMPLES[name].replace(old, new))) == expected


def test_types_may_be_given_by_their_labels(tmp_path):
    labels = "Atom Type Labels\n1 C\n2 O\nBond Type Labels\n1 C-O\n2 C-C\nMasses"
    text = DATA.replace("Masses", labels).replace(" 7 1 ", " 7 C ").replace(" 7 2 ", " 7 O ")
    text = text.replace("2 12.0", "O 12.0").replace("2 2 4 1000", "2 C-C 4 1000")
    (labelled,) = io.frames(saved(tmp_path, "labels.data", text))
    (numbered,) = io.frames(saved(tmp_path, "chain.data", DATA))
    names = {"type_names": {1: "C", 2: "O"}, "term_names": {"bond": {1: "C-O", 2: "C-C"}}}
    np.testing.assert_equal(vars(labelled), vars(numbered) | names)


def test_momenta_without_masses_give_no_velocities(tmp_path):
    path = saved(tmp_path, "o.xyz", "1\nProperties=species:S:1:pos:R:3:momenta:R:3\nO 1 2 3 16 0 0")
    with pytest.warns(RuntimeWarning, match=r"o\.xyz', line 2: there are momenta but no masses"):
        (frame,) = io.frames(path)
    assert (frame.v, frame.pos.tolist()) == (None, [[1, 2, 3]])


def test_atomic_numbers_are_types_and_further_columns_are_skipped(tmp_path):
    for text in ("Properties=Z:I:1:pos:R:3\n8 1 2 3\n1 2 3 4", "\n8 1.0 2 3 0.5\n1 2 3 4 0.5"):
        (frame,) = io.frames(saved(tmp_path, "water.xyz", f"2\n{text}"))
        assert (frame.type.tolist(), frame.pos.tolist()) == ([8, 1], [[1, 2, 3], [2, 3, 4]])


@pytest.mark.parametrize(("name", "pack"), [("w.xyz", bytes), ("w.xyz.gz", gzip.compress)])
@pytest.mark.parametrize("text", [PLAIN, PLAIN.rstrip()])
def test_appending_ends_the_last_line_first(tmp_path, name, pack, text):
    path = saved(tmp_path, name, pack(text.encode()))
    system = io.read(path, box_l=[5, 5, 5])
    for _ in range(2):
        io.write(system, path, append=True)
    assert [frame.pos[-1, 2] for frame in io.frames(path)] == [0, 0, 0]
    content = path.read_bytes()
    assert b"\n\n" not in (content if pack is bytes else gzip.decompress(content))


def test_a_frame_that_is_not_understood_is_not_taken_for_a_torn_one(tmp_path):
    text = '1\nLattice="5 0 0 1 5 0 0 0 5" Properties=species:S:1:pos:R:3\nAr 1 2 3\n'
    path = saved(tmp_path, "triclinic.xyz", text)
    io.write(doppiomd.System([5, 5, 5]), path, append=True)
    assert path.read_text().startswith(f"{text}0\nLattice=")


@pytest.mark.parametrize("name", ["x.h5md.gz", "x.gsd.GZ"])
def test_only_text_is_compressed(tmp_path, name):
    with pytest.raises(doppiomd.FileError, match="only text formats"):
        io.write(doppiomd.System([1, 1, 1]), tmp_path / name)
    assert list(tmp_path.iterdir()) == []


WORDS = [
    "",
    "\n",
    "-1",
    "0",
    "1e308",
    "-1e308",
    "1e999",
    "nan",
    "1.5",
    "2147483647",
    "x",
    "#",
    '"',
    ":",
    "=",
    ",",
    "Atoms",
    "\x0c",
    "٣",
    "1_0",
]


@pytest.mark.one_rank
@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=400)
@given(data=st.data())
def test_any_text_is_read_or_refused_by_name(tmp_path_factory, name, data):
    pieces = re.split(r'([\s:"=])', SAMPLES[name])
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(pieces)))
        end = start + data.draw(st.sampled_from([0, 1, 1, 1, 2, 20, 1000]))
        pieces[start:end] = [data.draw(st.sampled_from(WORDS + pieces))]
    path = saved(tmp_path_factory.getbasetemp(), name, "".join(pieces))
    try:
        outcome = np.isfinite(io.read(path, box_l=[9, 9, 9]).part.all().pos).all()
    except doppiomd.FileError as error:
        outcome = name in str(error)
    assert outcome
