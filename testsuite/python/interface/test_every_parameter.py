"""Every argument and parameter refuses an odd value by name, or works with it.

A new class or argument fails here until `support/valid_calls.py` can make a valid call with it, or
for a function in Python, `support/python_calls.py`.
"""

import importlib
import inspect
import operator
import pkgutil

import pytest

import doppiomd
from doppiomd._objects import ScriptObject
from doppiomd._particles.declared import DeclaredValues
from support import processes
from support.python_calls import CALLS, Scene

pytestmark = pytest.mark.one_rank

# Scripts get these from a System, and do not make them.
MADE_BY_DOPPIO = {
    *("Actors", "Callbacks", "CellSystem", "Cluster", "Clusters", "FeaturesError", "Frame"),
    *("IntegratorHandle", "NonBondedInteractionHandle", "Offload", "ParticleSlice", "Thermostat"),
    "DeclaredValues",
}
INDEXING = {"__getitem__", "__setitem__", "__delitem__", "__contains__"}


def findings_and_count(folder, *arguments):
    # With a GPU, the addresses of streams would be taken on trust.
    variables = processes.WITH_SUPPORT | {"CUDA_VISIBLE_DEVICES": ""}
    result = processes.python("-m", *arguments, folder, **variables)
    assert result.returncode == 0, result.stderr + (folder / "trial.txt").read_text()
    *findings, count = result.stdout.splitlines()
    return findings, int(count)


@pytest.mark.parametrize("binding", ["Bridge", "CInterface"])
def test_odd_values(binding, tmp_path):
    findings, count = findings_and_count(tmp_path, "support.odd_values", binding)
    assert findings == []
    assert count > 10_000


def test_odd_values_in_python(tmp_path):
    findings, count = findings_and_count(tmp_path, "support.odd_python_arguments")
    assert findings == []
    assert count > 2_000


def public_members():
    yield DeclaredValues
    for found in pkgutil.walk_packages(doppiomd.__path__, "doppiomd."):
        if "._" not in found.name:
            module = importlib.import_module(found.name)
            yield from (getattr(module, name) for name in getattr(module, "__all__", ()))


def public_functions():
    for member in public_members():
        if not inspect.isclass(member):
            yield member
            continue
        names = (name for name in dir(member) if name[0] != "_" or name in INDEXING)
        yield from (getattr(member, name) for name in names)
        # The constructor that is left to a base class only says that it is abstract.
        if member.__name__ not in MADE_BY_DOPPIO and member.__init__ is not ScriptObject.__init__:
            yield member.__init__


def arguments(function):
    """Those of its own code, and not of a table. "*" and "**" stand for variable lists."""
    function = inspect.unwrap(function.__init__ if inspect.isclass(function) else function)
    code = getattr(function, "__code__", None)
    if code is None or not function.__module__.startswith("doppiomd"):
        return set()
    named = inspect.getargs(code)
    names = [*named.args, *["*"] * bool(named.varargs), *["**"] * bool(named.varkw)]
    return {(code.co_qualname, name) for name in names if name not in ("self", "cls")}


def reached_arguments(function, examples):
    own = arguments(function)
    names = {name for _, name in own}
    reached = {
        key.strip("*") if key.strip("*") in names else "*" if key[0] == "*" else "**"
        for key in examples
    }
    return {(owner, name) for owner, name in own if name in reached}


def test_every_argument_in_python_has_an_example(tmp_path, monkeypatch):
    (tmp_path / "first").mkdir()
    monkeypatch.chdir(tmp_path / "first")
    tried = set()
    for path, examples in CALLS.items():
        tried |= reached_arguments(operator.attrgetter(path)(Scene()), examples)
    written = set().union(*map(arguments, filter(inspect.isroutine, public_functions())))
    assert sorted(written - tried) == [("UnitSystem.__init__", "**")]  # all of which it refuses
    with pytest.raises(AssertionError, match="speed"):
        doppiomd.io.writer.h5md.UnitSystem(speed="m s-1")
