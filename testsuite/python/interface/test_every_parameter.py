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
from support import processes
from support.python_calls import CALLS, Scene

pytestmark = pytest.mark.one_rank

# Scripts get these from a System, and do not make them.
MADE_BY_DOPPIO = {
    *("Actors", "Callbacks", "CellSystem", "Cluster", "Clusters", "FeaturesError", "Frame"),
    *("IntegratorHandle", "NonBondedInteractionHandle", "Offload", "ParticleSlice", "Thermostat"),
}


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


def public_functions():
    for found in pkgutil.walk_packages(doppiomd.__path__, "doppiomd."):
        if "._" in found.name:
            continue
        module = importlib.import_module(found.name)
        for member in (getattr(module, name) for name in getattr(module, "__all__", ())):
            if not inspect.isclass(member):
                yield member
                continue
            yield from (getattr(member, name) for name in dir(member) if name[0] != "_")
            if member.__name__ not in MADE_BY_DOPPIO:
                yield member.__init__


def named_arguments(function):
    """Those of its own code, and not those of a table that it stands for."""
    function = inspect.unwrap(function.__init__ if inspect.isclass(function) else function)
    code = getattr(function, "__code__", None)
    if code is None or not function.__module__.startswith("doppiomd"):
        return set()
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return {(code.co_qualname, name) for name in names if name not in ("self", "cls")}


def test_every_argument_in_python_has_an_example(tmp_path, monkeypatch):
    (tmp_path / "first").mkdir()
    monkeypatch.chdir(tmp_path / "first")
    tried = {
        (owner, name)
        for path, examples in CALLS.items()
        for owner, name in named_arguments(operator.attrgetter(path)(Scene()))
        if name in examples or f"*{name}" in examples
    }
    written = set().union(*map(named_arguments, filter(inspect.isroutine, public_functions())))
    assert sorted(written - tried) == []
