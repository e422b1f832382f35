"""Runs the files in cases/, whose format README.md describes."""

import functools
import json
from pathlib import Path

import numpy as np
import pytest

import doppiomd
from support.brute_force import assert_within
from support.model import set_potentials

CASES = sorted(Path(__file__).with_name("cases").glob("*.json"))
DESCRIPTION = {"format", "group", "about", "source", "espresso"}
CONTENT = {
    "system",
    "particles",
    "exclusions",
    "non_bonded",
    "bond_types",
    "bonds",
    "setup",
    "steps",
}


def look_up(root, path):
    return functools.reduce(getattr, filter(None, path.split(".")), root)


def build(case, engine):
    settings = dict(case["system"])
    system = engine.system(settings.pop("box_l"))
    for path, value in settings.items():
        owner, _, name = path.rpartition(".")
        setattr(look_up(system, owner), name, value)
    system.part.add(**case["particles"])
    for first, second in case.get("exclusions", []):
        system.part.by_id(first).add_exclusion(second)
    for pair in case.get("non_bonded", []):
        set_potentials(system, tuple(pair["types"]), {pair["potential"]: pair["params"]})
    for bond in case.get("bond_types", []):
        system.bonded_inter.add(look_up(doppiomd, bond["class"])(**bond.get("params", {})))
    for holder, *bond in case.get("bonds", []):
        system.part.by_id(holder).add_bond(tuple(bond))
    for call in case.get("setup", []):
        look_up(system, call["path"])(**call["params"])
    return system


def perform(step, system, ids):
    match step:
        case {"do": "run", "steps": steps}:
            return system.integrator.run(steps)
        case {"do": "particles", "property": name}:
            return getattr(system.part.by_ids(ids), name)
        case {"do": "system", "path": path}:
            value = look_up(system, path)
            return value() if callable(value) else value
    raise ValueError(f"unknown step: {step['do']}")


def dictionary_key(text):
    name, *numbers = text.split()
    return (name, *map(int, numbers)) if numbers else name


def compare(result, step, engine, what):
    expected, tolerance = step["expected"], step["tol"]
    if isinstance(expected, dict):
        what = f"{what}, keys {list(expected)}"
        result = [result[dictionary_key(key)] for key in expected]
        expected = list(expected.values())
    if engine.math_mode == "mixed":
        tolerance = engine.precision * np.abs(expected).max()
    assert_within(result, expected, tolerance, what)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, engine):
    case = json.loads(path.read_text())
    assert case.keys() <= DESCRIPTION | CONTENT, "the runner would ignore a part of this case"
    system = build(case, engine)
    for number, step in enumerate(case["steps"]):
        result = perform(step, system, case["particles"]["id"])
        if "expected" in step:
            compare(result, step, engine, f"step {number}")
