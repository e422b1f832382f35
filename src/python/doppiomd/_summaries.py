"""What a System and its particles say of themselves, at a prompt and in a notebook."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from doppiomd._reprs import as_call, brief, counted

_MOST_LINES = 12
_USUAL = {"type": 0, "q": 0, "mass": 1, "mol_id": 0}


def system_line(system: Any) -> str:
    shown = {name: getattr(system, name) for name in ("box_l", "time_step", "time", "acceleration")}
    return as_call(system, shown, counted(len(system.part), "particle"))


def particle(handle: Any) -> str:
    """Its position, and what else sets it apart."""
    if handle.id < 0 or not handle._list.exists(handle.id):
        return f"ParticleHandle(id={handle.id}, which does not exist)"
    values = {name: getattr(handle, name) for name in _USUAL}
    unusual = {name: value for name, value in values.items() if value != _USUAL[name]}
    return as_call(handle, {"id": handle.id, "pos": handle.pos} | unusual)


def particles(chosen: Any) -> str:
    return as_call(chosen, {"id": chosen._ids}, counted(len(chosen), "particle"))


def potentials_in_use(interactions: Any) -> dict[tuple[int, int], list[str]]:
    """By pair of types, the names of those that are set."""
    found: dict[tuple[int, int], list[str]] = {}
    for name, table in interactions._state.items():
        for first, second in table["types"].tolist():
            found.setdefault((first, second), []).append(name)
    return dict(sorted(found.items()))


def type_pairs(interactions: Any) -> str:
    return f"{type(interactions).__name__}({brief(potentials_in_use(interactions))})"


def type_pair(handle: Any) -> str:
    interactions, first, second = handle._key
    names = potentials_in_use(interactions).get((first, second), [])
    potentials = {name: getattr(handle, name) for name in names}
    return as_call(handle, {"types": (first, second)} | potentials)


def _pair_lines(interactions: Any) -> Iterator[str]:
    for pair, names in potentials_in_use(interactions).items():
        for name in names:
            yield f"{list(pair)} {getattr(interactions[pair], name)!r}"


def _particle_lines(part: Any) -> Iterator[str]:
    types, counts = np.unique(part.all().type, return_counts=True)
    for kind, count in zip(types.tolist(), counts.tolist(), strict=True):
        yield f"{count} of type {kind}"


def _rows(system: Any) -> dict[str, Iterable[str]]:
    periodic = ", ".join(itertools.compress("xyz", system.periodicity)) or "no axis"
    time_step = f"time step {system.time_step:g}" if system.time_step > 0 else "no time step"
    bonds, solver = system.bonded_inter, system.electrostatics.solver
    shear, thermostats = system.lees_edwards, system.thermostat._active_views().values()
    return {
        "Box": [f"{brief(system.box_l)}, periodic along {periodic}"],
        "Particles": _particle_lines(system.part) if len(system.part) else ["none"],
        "Time": [f"{system.time:g} at step {system.step}, {time_step}"],
        "Integrator": [repr(system.integrator.integrator)],
        "Thermostats": (f"kT={system.thermostat.kT:g}, {view!r}" for view in thermostats),
        "Pair potentials": _pair_lines(system.non_bonded_inter),
        "Bond types": (f"[{bond._bond_id}] {bond!r}" for bond in bonds),
        "Electrostatics": [] if solver is None else [repr(solver)],
        "Constraints": map(repr, system.constraints),
        "Shear": [] if shear.protocol is None else [repr(shear)],
        "Accumulators": map(repr, system.auto_update_accumulators),
        "Runs in": [f"mode {system.acceleration}, {counted(system.cell_system.n_nodes, 'rank')}"],
    }


def system_table(system: Any) -> str:
    """As HTML. Topics that do not apply are left out."""
    import html  # its table of entities would slow the import of Doppio

    style = 'style="text-align: left; vertical-align: top"'
    rows = []
    for topic, all_lines in _rows(system).items():
        lines = list(itertools.islice(all_lines, _MOST_LINES + 1))
        if len(lines) > _MOST_LINES:
            lines[-1] = "..."
        if lines:
            cell = "<br>".join(map(html.escape, lines))
            rows.append(f"<tr><th {style}>{topic}</th><td {style}>{cell}</td></tr>")
    return f"<table><caption>{html.escape(type(system).__name__)}</caption>{''.join(rows)}</table>"
