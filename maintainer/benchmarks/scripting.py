"""Times what a script pays for each call, in units that do not depend on the machine.

Items that grow the system end with `run(0)`, so that work which is put off is paid for too.
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import doppiomd

DENSITY = 0.8


class Item(NamedTuple):
    name: str
    seconds: float
    unit: str
    unit_seconds: float


def once(action: Callable[[], object], calls: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        action()
    return (time.perf_counter() - start) / calls


def repeated(action: Callable[[], object], seconds: float) -> float:
    calls = 1
    while calls * once(action, calls) < seconds / 10:
        calls *= 2
    return statistics.median(once(action, calls) for _ in range(7))


def lattice(count: int) -> tuple[doppiomd.System, NDArray[np.float64]]:
    """An empty System for so many WCA particles, and their places in a random order."""
    edge, side = (count / DENSITY) ** (1 / 3), int(np.ceil(count ** (1 / 3) - 1e-9))
    system = doppiomd.System(box_l=[edge] * 3, time_step=0.01)
    system.threads = 1
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)
    sites = np.random.default_rng(0).permutation(np.indices([side] * 3).reshape(3, -1).T)
    return system, (sites[:count] + 0.5) * edge / side


def short_runs(seconds: float) -> Iterator[Item]:
    system, pos = lattice(1000)
    system.part.add(pos=pos)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    system.integrator.run(1000)
    step = repeated(lambda: system.integrator.run(200), seconds) / 200
    single = repeated(lambda: system.integrator.run(1), seconds)
    yield Item("run(1) of 1,000", single, "steps in run(200)", step)


def bulk(count: int, seconds: float) -> Iterator[Item]:
    def add() -> float:
        system, pos = lattice(count)
        return once(lambda: (system.part.add(pos=pos), system.integrator.run(0)))

    system, pos = lattice(count)
    system.part.add(pos=pos)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    system.integrator.run(100)
    step = once(lambda: system.integrator.run(100)) / 100
    yield Item("add all, and run(0)", statistics.median(add() for _ in range(5)), "steps", step)
    copy = repeated(pos.copy, seconds)
    read = repeated(lambda: system.part.all().pos, seconds)
    yield Item("read all positions", read, "NumPy copies", copy)
    targets = itertools.cycle([pos + 0.01, pos + 0.02])
    write = repeated(lambda: setattr(system.part.all(), "pos", next(targets)), seconds)
    yield Item("write all positions", write, "NumPy copies", copy)


def singles(count: int, seconds: float) -> Iterator[Item]:
    def idle() -> None:
        pass

    def item(name: str, cost: float) -> Item:
        return Item(name, cost, "empty calls", repeated(idle, seconds))

    def build() -> tuple[doppiomd.System, float, float]:
        system, pos = lattice(count)
        pos = pos[np.lexsort(pos.T)]
        spring = doppiomd.interactions.HarmonicBond(k=10.0, r_0=1.0)
        system.bonded_inter.add(spring)

        def add() -> None:
            for place in pos:
                system.part.add(pos=place, type=0, q=0.0)
            system.integrator.run(0)

        def bond() -> None:
            for first in range(count - 1):
                system.part.by_id(first).add_bond((spring, first + 1))
            system.integrator.run(0)

        return system, once(add) / count, once(bond) / (count - 1)

    systems, adds, bonds = zip(*(build() for _ in range(5)), strict=True)
    yield item("add one particle", statistics.median(adds))
    yield item("add one bond", statistics.median(bonds))
    handles, place = itertools.cycle(list(systems[0].part)), np.ones(3)
    yield item("read one position", repeated(lambda: next(handles).pos, seconds))

    def write() -> None:
        next(handles).pos = place

    yield item("write one position", repeated(write, seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--particles", type=int, default=100_000, help="of the items in bulk")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each repeated item")
    arguments = parser.parse_args()
    count, seconds = arguments.particles, arguments.seconds
    print(f"{'':<22}{'µs':>10}{'ratio':>8}")
    for item in (*short_runs(seconds), *bulk(count, seconds), *singles(count // 20, seconds)):
        ratio = item.seconds / item.unit_seconds
        print(f"{item.name:<22}{1e6 * item.seconds:>10.4g}{ratio:>8.3g} {item.unit}")


if __name__ == "__main__":
    main()
