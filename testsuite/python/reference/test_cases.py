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
    "cell_system",
    "particles",
    "exclusions",
    "virtual_sites",
    "non_bonded",
    "bond_types",
    "bonds",
    "constraints",
    "solver",
    "setup",
    "series",
    "steps",
}


def look_up(root, path):
    def member(owner, name):
        return owner[int(name)] if name.isdigit() else getattr(owner, name)

    return functools.reduce(member, filter(None, path.split(".")), root)


def decoded(value, system=None):
    match value:
        case {"class": name, "members": members}:
            union = look_up(doppiomd, name)()
            union.add(list(map(decoded, members)))
            return union
        case {"class": name}:
            return look_up(doppiomd, name)(**decoded(value.get("params", {}), system))
        case {"particle": identifier} if isinstance(identifier, int):
            return system.part.by_id(identifier)
        case {"array": numbers}:
            return np.array(numbers)
        case {"by_id": rows}:
            return dict(rows)
        case dict():
            return {key: decoded(item, system) for key, item in value.items()}
    return value


def build(case, engine):
    settings = dict(case["system"])
    system = engine.system(settings.pop("box_l"))
    for path, value in settings.items():
        owner, _, name = path.rpartition(".")
        setattr(look_up(system, owner), name, value)
    if "cell_system" in case:
        getattr(system.cell_system, case["cell_system"])()
    if "particles" in case:
        system.part.add(**case["particles"])
    for first, second in case.get("exclusions", []):
        system.part.by_id(first).add_exclusion(second)
    for site, reference, quat in case.get("virtual_sites", []):
        system.part.by_id(site).vs_auto_relate_to(reference)
        system.part.by_id(site).vs_quat = quat
    for pair in case.get("non_bonded", []):
        set_potentials(system, tuple(pair["types"]), {pair["potential"]: pair["params"]})
    for bond in case.get("bond_types", []):
        system.bonded_inter.add(decoded(bond))
    for holder, *bond in case.get("bonds", []):
        system.part.by_id(holder).add_bond(tuple(bond))
    for constraint in case.get("constraints", []):
        system.constraints.add(decoded(constraint))
    if "solver" in case:
        system.electrostatics.solver = decoded(case["solver"])
    for call in case.get("setup", []):
        look_up(system, call["path"])(**decoded(call["params"]))
    return system


def accumulate(step, system, series):
    accumulator = decoded(step["object"])
    if "steps" in step:
        system.auto_update_accumulators.add(accumulator)
        system.integrator.run(step["steps"])
        system.auto_update_accumulators.clear()
    else:
        particle = system.part.by_id(series["id"])
        for particle.pos, particle.v in zip(series["pos"], series["v"], strict=True):
            accumulator.update()
    if step.get("finalize"):
        accumulator.finalize()
    return {name: getattr(accumulator, name)() for name in step["methods"]}


def find_clusters(step):
    structure = doppiomd.cluster_analysis.ClusterStructure(pair_criterion=decoded(step["object"]))
    structure.run_for_all_pairs()
    clusters = sorted((c for _, c in structure.clusters), key=lambda c: min(c.particle_ids()))
    return {name: [getattr(c, name)() for c in clusters] for name in step["methods"]}


def perform(step, system, case):
    ids = case.get("particles", {}).get("id")
    params = decoded(step.get("params", {}), system)
    match step:
        case {"do": "run", "steps": steps}:
            return system.integrator.run(steps)
        case {"do": "particles", "property": name}:
            return getattr(system.part.by_ids(step.get("ids", ids)), name)
        case {"do": "system", "path": path}:
            value = look_up(system, path)
            value = value(**params) if callable(value) else value
            return sorted(value) if step.get("sort") else value
        case {"do": "function", "path": path}:
            return look_up(doppiomd, path)(**params)
        case {"do": "shape", "object": description, "points": points}:
            shape = decoded(description)
            return [np.hstack(shape.calc_distance(position=point)) for point in points]
        case {"do": "observable", "object": description}:
            return getattr(decoded(description), step.get("method", "calculate"))()
        case {"do": "clusters"}:
            return find_clusters(step)
        case {"do": "accumulator"}:
            return accumulate(step, system, case.get("series"))
    raise ValueError(f"unknown step: {step['do']}")


def dictionary_key(text):
    name, *numbers = text.split()
    return (name, *map(int, numbers)) if numbers else name


def shapes_and_numbers(value):
    """Of nested lists whose parts may differ in shape."""
    if not isinstance(value, list | tuple | np.ndarray):
        return (), [value]
    parts = [shapes_and_numbers(part) for part in value]
    return tuple(shape for shape, _ in parts), [n for _, numbers in parts for n in numbers]


def compare(result, step, engine, what):
    expected, tolerance = step["expected"], step["tol"]
    if isinstance(expected, dict):
        what = f"{what}, keys {list(expected)}"
        result = [result[dictionary_key(key)] for key in expected]
        expected = list(expected.values())
    if step.get("rms"):
        assert np.sqrt(np.mean(np.sum((result - expected) ** 2, axis=1))) <= tolerance, what
        return
    result_shapes, result = shapes_and_numbers(result)
    expected_shapes, expected = shapes_and_numbers(expected)
    assert result_shapes == expected_shapes, what
    if engine.math_mode == "mixed":
        tolerance = max(tolerance, engine.precision * np.abs(expected).max())
    assert_within(result, expected, tolerance, what)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, engine):
    case = json.loads(path.read_text())
    assert case.keys() <= DESCRIPTION | CONTENT, "the runner would ignore a part of this case"
    system = build(case, engine)
    for number, step in enumerate(case["steps"]):
        result = perform(step, system, case)
        if "expected" in step:
            compare(result, step, engine, f"step {number}")
