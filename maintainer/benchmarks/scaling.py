"""Times Doppio against itself: on more cores, with uneven loads, and at other sizes.

The cases of a table take turns, and each figure is a median.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from drivers import Job, Result, result_of
from workloads import CELL_PARTICLES, WORKLOADS, load

PHASES = "lists", "halo", "pairs", "bonds", "electrostatics", "motion"


def job_of(options: argparse.Namespace, workload: str = "lj", **changes: Any) -> Job:
    job = Job("doppio", options.precision, "", workload, options.tiles, 0, 1, options.gpu)
    job = replace(job, **changes)
    particles = 1000 if job.shape == "thousand" else CELL_PARTICLES * job.tiles**3
    # Every case takes about as long.
    work = options.work * (300 if job.gpu else job.cores) / (6 if workload == "salt" else 1)
    return replace(job, steps=max(int(work / particles), options.fewest_steps))


def medians(jobs: Mapping[Any, Job], repeats: int) -> dict[Any, tuple[float, Result]]:
    """The rate of each, in million particle-steps per second, and the run that had it."""
    runs: dict[Any, list[Result]] = {key: [] for key in jobs}
    for _ in range(repeats):
        for key, job in jobs.items():
            runs[key].append(result_of(job))
    middle = {
        key: sorted(own, key=lambda run: run.seconds)[repeats // 2] for key, own in runs.items()
    }
    return {
        key: (run.particles * jobs[key].steps / run.seconds / 1e6, run)
        for key, run in middle.items()
    }


def profile(run: Result) -> str:
    shares = {name: 100 * run.timings[name] / run.timings["total"] for name in PHASES}
    return ", ".join(f"{name} {share:.0f}%" for name, share in shares.items() if share >= 1)


def cores(options: argparse.Namespace) -> None:
    print("workload cores       as    rate  gain  messages     kB  (of the first, per step)")
    for workload in options.workloads:
        jobs = {(1, "one"): job_of(options, workload)}
        for count in options.cores:
            jobs[count, "ranks"] = job_of(options, workload, cores=count)
            jobs[count, "threads"] = job_of(options, workload, cores=count, threads=count)
        found = medians(jobs, options.repeats)
        for (count, kind), (rate, run) in found.items():
            messages, sent = (
                run.timings[name] / run.timings["steps"] for name in ("messages", "bytes")
            )
            print(
                f"{workload:<8} {count:>5} {kind:>8} {rate:>7.4g} {rate / found[1, 'one'][0]:>5.2f}"
                f" {messages:>9.1f} {sent / 1e3:>6.0f}  {profile(run)}"
            )


def shapes(options: argparse.Namespace) -> None:
    count = min(8, *options.cores[-1:])
    print(f"shape     one core  {count} ranks  efficiency  of the even one's")
    names = "even", "droplet", "dilute"
    jobs = {(name, n): job_of(options, shape=name, cores=n) for name in names for n in (1, count)}
    found = medians(jobs | {"few": job_of(options, shape="thousand")}, options.repeats)
    efficiency = {name: found[name, count][0] / found[name, 1][0] / count for name in names}
    for name in names:
        print(
            f"{name:<9} {found[name, 1][0]:>8.4g} {found[name, count][0]:>8.4g}"
            f" {efficiency[name]:>11.2f} {efficiency[name] / efficiency['even']:>18.2f}"
        )
    print(f"{'thousand':<9} {found['few'][0]:>8.4g}")


def sizes(options: argparse.Namespace) -> None:
    print("particles     rate  time  host B/particle  device B/particle")
    found = medians(
        {tiles: job_of(options, tiles=tiles) for tiles in options.sizes}, options.repeats
    )
    for rate, run in found.values():
        print(
            f"{run.particles:>9} {rate:>8.4g} {found[options.sizes[0]][0] / rate:>5.2f}"
            f" {run.host_bytes / run.particles:>16.0f} {run.device_bytes / run.particles:>18.0f}"
        )


def systems(options: argparse.Namespace) -> None:
    """Melts of 4,000 particles, each run by a Python thread."""
    from drivers.doppio import build  # an import that every rank of a launcher would follow

    melt, count = WORKLOADS["melt"], 16 if options.gpu else options.cores[-1]
    mode = "gpu-cuda" if options.gpu else "cpu-simd"
    steps = max(
        int(options.work * (15 if options.gpu else 1) / CELL_PARTICLES), options.fewest_steps
    )
    melts = [build(melt, load(melt, 1), mode, options.precision) for _ in range(count)]
    for seed, system in enumerate(melts):
        system.thermostat.set_langevin(kT=1.0, gamma=melt.gamma, seed=seed)
        system.integrator.run(steps // 10)

    def rate(many: int) -> float:
        start = time.perf_counter()
        with ThreadPoolExecutor(many) as pool:
            list(pool.map(lambda system: system.integrator.run(steps), melts[:many]))
        return many * CELL_PARTICLES * steps / 1e6 / (time.perf_counter() - start)

    turns = [(rate(1), rate(count)) for _ in range(options.repeats)]
    alone, together = map(statistics.median, zip(*turns, strict=True))
    print("systems     rate  gain")
    for many, found in ((1, alone), (count, together)):
        print(f"{many:>7} {found:>8.4g} {found / alone:>5.2f}")


TABLES: dict[str, Callable[[argparse.Namespace], None]] = {
    table.__name__: table for table in (cores, shapes, sizes, systems)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tables", nargs="+", choices=TABLES, help="default: all that the device has")
    add("--gpu", action="store_true")
    add("--precision", choices=["fp64", "mixed"], help="default: fp64, or mixed with --gpu")
    add("--workloads", nargs="+", choices=WORKLOADS, default=["lj", "melt", "salt"])
    add("--cores", nargs="+", type=int, default=[len(os.sched_getaffinity(0))])
    add("--tiles", type=int, default=2, help="2 is 32k particles, 4 is 256k")
    add("--sizes", nargs="+", type=int, default=[2, 4, 8], help="in tiles; 8 is 2M, 24 is 55M")
    add("--work", type=float, default=1e7, help="particle-steps of a run on one core")
    add("--fewest-steps", type=int, default=40)
    add("--repeats", type=int, default=3)
    options = parser.parse_args()
    if (
        min(*options.cores, *options.sizes, options.tiles, options.fewest_steps, options.repeats)
        < 1
    ):
        parser.error("all counts must be at least 1")
    options.precision = options.precision or ("mixed" if options.gpu else "fp64")
    for name in options.tables or (["sizes", "systems"] if options.gpu else TABLES):
        TABLES[name](options)
        print(flush=True)
    print("Rates are in million particle-steps per second.")


if __name__ == "__main__":
    main()
