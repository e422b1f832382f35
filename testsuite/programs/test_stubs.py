"""The type stubs are current, accept the samples, and flag a misspelt parameter."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import doppiomd

ROOT = Path(__file__).resolve().parents[2]
STUBS = ROOT / "src/stubs/doppiomd-stubs"

SET_UP = """\
import doppiomd
from doppiomd import accumulators, electrostatics, interactions, observables, shapes
from doppiomd.reaction_methods import ConstantpHEnsemble
system = doppiomd.System(box_l=[9, 9, 9])
wall = shapes.Wall(normal=[0, 0, 1], dist=1)
acid = ConstantpHEnsemble(kT=1, exclusion_range=1, seed=1, constant_pH=7)
energy = observables.Energy()
"""
# Each with a right and a wrong word.
STATEMENTS = [
    ("doppiomd.System(box_l=[9, 9, 9], {}=0.01)", "time_step", "timestep"),
    ("system.{} = 0.01", "time_step", "timestep"),
    ("system.time_step = {}", "0.01", "'0.01'"),
    ("system.{} = 0", "time", "step"),
    ("system.thermostat.set_langevin(kT=1, {}=1, seed=1)", "gamma", "gama"),
    ("system.integrator.run({}=1, progress=False)", "steps", "step"),
    ("system.integrator.set_steepest_descent(0, 1, {}=1)", "max_displacement", "max_step"),
    ("system.non_bonded_inter[0, 0].{}.deactivate()", "wca", "wac"),
    ("system.non_bonded_inter[0, 0].wca.set_params(epsilon=1, {}=1)", "sigma", "sig"),
    ("system.part.add(pos=[0, 0, 0], {}=1)", "q", "charge"),
    ("system.part.add(pos=[0, 0, 0]).{} = [1, 0, 0]", "v", "vel"),
    ("system.part.select({}=0)", "type", "typ"),
    ("system.part.all().{}.mean()", "pos", "positions"),
    ("system.constraints.add(shape=wall, {}=1).total_force()", "particle_type", "type"),
    ("wall.set_params({}=2)", "dist", "distance"),
    ("interactions.{}(k=30, d_r_max=1.5)", "FeneBond", "FENEBond"),
    ("interactions.FeneBond(k=30, d_r_max=1.5, {}=0)", "r_0", "r0"),
    ("electrostatics.P3M(prefactor=1, accuracy=1e-3, {}=5)", "cao", "order"),
    ("observables.RDF(types1=[0], max_r=3, {}=9, system=system)", "n_r_bins", "bins"),
    ("accumulators.TimeSeries(obs=energy, {}=9)", "delta_N", "delta_n"),
    ("acid.add_reaction(gamma=1, {}=[0])", "reactant_types", "reactants"),
]


def contents(folder):
    """As syntax trees, since versions of Python lay the same one out differently."""
    files = folder.rglob("*.pyi")
    return {file.relative_to(folder): ast.dump(ast.parse(file.read_text())) for file in files}


def test_the_stubs_are_current(tmp_path):
    writer = ROOT / "maintainer/stub_writer/write_stubs.py"
    subprocess.run([sys.executable, writer, tmp_path], check=True)
    kept, fresh = contents(STUBS), contents(tmp_path)
    stale = sorted(str(name) for name in kept | fresh if kept.get(name) != fresh.get(name))
    assert not stale, "run maintainer/stubs, and commit what it changes"


def test_mypy_flags_the_wrong_lines_and_no_others(tmp_path):
    right = [statement.format(word) for statement, word, _ in STATEMENTS]
    wrong = [statement.format(word) for statement, _, word in STATEMENTS]
    lines = [*SET_UP.splitlines(), *right, *wrong]
    (tmp_path / "script.py").write_text("\n".join(lines))
    scripts = [*ROOT.glob("doc/samples/*.py"), *ROOT.glob("doc/tutorials/*.py")]
    # On the path, the two packages are found as they are in an installation.
    path = os.pathsep.join(map(str, [STUBS.parent, Path(doppiomd.__file__).parents[1]]))
    command = [sys.executable, "-m", "mypy", "--ignore-missing-imports", "script.py", *scripts]
    report = subprocess.run(
        command,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": path},
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    ).stdout
    places = {line.partition(": error:")[0] for line in report.splitlines() if ": error:" in line}
    assert places == {f"script.py:{lines.index(line) + 1}" for line in wrong}, report
