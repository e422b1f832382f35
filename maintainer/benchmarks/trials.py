"""Times Monte Carlo trials in an electrolyte beside one step and an energy of the same system."""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable

import numpy as np

import doppiomd
from doppiomd import reaction_methods

ACID, BASE, PROTON, CATION, ANION = range(5)
CHARGES = {ACID: 0.0, BASE: -1.0, PROTON: 1.0, CATION: 1.0, ANION: -1.0}
TRIALS_PER_CALL = 20


def electrolyte(count: int, with_p3m: bool) -> doppiomd.System:
    """At the density 0.05. A quarter are acid groups, half of them ionised."""
    edge, side = (count / 0.05) ** (1 / 3), int(np.ceil(count ** (1 / 3)))
    system = doppiomd.System(box_l=[edge] * 3, time_step=0.01)
    system.threads = 1
    system.cell_system.skin = 0.4
    types = np.repeat(list(CHARGES), np.array([2, 2, 2, 5, 5]) * (count // 16))
    sites = np.random.default_rng(0).permutation(np.indices((side,) * 3).reshape(3, -1).T)
    system.part.add(pos=sites[: len(types)] * edge / side, type=types, q=[*map(CHARGES.get, types)])
    for a, b in itertools.combinations_with_replacement(CHARGES, 2):
        system.non_bonded_inter[a, b].wca.set_params(epsilon=1.0, sigma=1.0)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    system.integrator.run(300)
    if with_p3m:
        solver = doppiomd.electrostatics.P3M(prefactor=2.0, accuracy=1e-3, verbose=False)
        system.electrostatics.solver = solver
        system.integrator.run(100)
    return system


def seconds_per_call(work: Callable[[], object], seconds: float) -> float:
    calls, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < seconds or calls == 0:
        work()
        calls += 1
    return spent / calls


def costs(system: doppiomd.System, seconds: float) -> list[float]:
    """Of a step with an energy, the first trial after it, Widom's trial and one at constant pH."""
    widom = reaction_methods.WidomInsertion(kT=1.0, seed=2)
    widom.add_reaction([], [], [CATION, ANION], [1, 1], CHARGES)
    titration = reaction_methods.ConstantpHEnsemble(
        kT=1.0, exclusion_range=0.9, seed=3, constant_pH=4.0
    )
    titration.add_reaction(
        gamma=1e-4, reactant_types=[ACID], product_types=[BASE, PROTON], default_charges=CHARGES
    )

    def step_and_energy() -> None:
        system.integrator.run(1)
        system.analysis.energy()

    def insert() -> None:
        widom.calculate_particle_insertion_potential_energy(reaction_id=0)

    def round_of_all() -> list[float]:
        system.integrator.run(100)  # which also removes the overlaps that trials allow
        step = seconds_per_call(step_and_energy, seconds)
        start = time.perf_counter()
        insert()
        first = time.perf_counter() - start
        insertion = seconds_per_call(insert, seconds)
        call = seconds_per_call(lambda: titration.reaction(TRIALS_PER_CALL), seconds)
        return [step, first, insertion, call / TRIALS_PER_CALL]

    return list(map(statistics.median, zip(*(round_of_all() for _ in range(5)), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--particles", type=int, nargs="+", default=[2000, 20_000])
    parser.add_argument("--seconds", type=float, default=0.2, help="for each item in a round")
    options = parser.parse_args()
    columns = "particles", "step/µs", "first/µs", "Widom/µs", "pH/µs", "Widom/step", "pH/step"
    print("model", *(f"{name:>11}" for name in columns))
    for model, count in itertools.product(("wca", "p3m"), options.particles):
        step, *trials = costs(electrolyte(count, model == "p3m"), options.seconds)
        times = (f"{1e6 * cost:11.1f}" for cost in (step, *trials))
        print(f"{model:5} {count:11}", *times, *(f"{cost / step:11.4f}" for cost in trials[1:]))


if __name__ == "__main__":
    main()
