"""Measures the force error and the NVE energy drift of each engine and math mode.

The force error is against the scalar double engine, relative to the root mean square force. The
drift is the slope of a straight line through the total energy, and the noise is the scatter about
that line. Both are in kT per particle; the drift is per 1,000 steps.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import doppiomd
from drivers.doppio import build
from workloads import WORKLOADS, load

SAMPLES = 50
ENGINES = [
    ("none", "fp64"),
    ("cpu-simd", "fp64"),
    ("cpu-simd", "mixed"),
    ("gpu-cuda", "fp64"),
    ("gpu-cuda", "mixed"),
]


def forces(system: doppiomd.System) -> NDArray[np.float64]:
    system.integrator.run(0)
    return np.asarray(system.part.all().f)


def force_errors(actual: NDArray[np.float64], exact: NDArray[np.float64]) -> tuple[float, float]:
    """The root mean square error and the largest one."""
    errors = np.linalg.norm(actual - exact, axis=1) / np.sqrt(3 * np.mean(exact**2))
    return float(np.sqrt(np.mean(errors**2))), float(errors.max())


def drift_and_noise(system: doppiomd.System, steps: int, kT: float) -> tuple[float, float]:
    interval = steps // SAMPLES
    system.integrator.run(interval)  # lets the shuffled velocities settle
    energies = np.empty(SAMPLES)
    for sample in range(SAMPLES):
        system.integrator.run(interval)
        energies[sample] = system.analysis.energy()["total"] / (kT * len(system.part))
    thousands_of_steps = np.arange(SAMPLES) * interval / 1000
    line = np.polyfit(thousands_of_steps, energies, deg=1)
    return float(line[0]), float(np.std(energies - np.polyval(line, thousands_of_steps)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    accelerations = ["none", "cpu-simd", "gpu-cuda"]
    available = accelerations if doppiomd.gpu_available() else accelerations[:-1]
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=["lj", "melt"])
    parser.add_argument("--accelerations", nargs="+", choices=accelerations, default=available)
    parser.add_argument("--tiles", type=int, default=1, help="1 is 4,000 particles, 2 is 32,000")
    parser.add_argument("--steps", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.steps < SAMPLES or arguments.tiles < 1:
        parser.error(f"--steps must be at least {SAMPLES}, and --tiles at least 1")

    row = "{:<6}{:<16}{:>12}{:>12}{:>12}{:>12}".format
    print(row("", "", "rms error", "max error", "drift", "noise"))
    for workload in map(WORKLOADS.__getitem__, arguments.workloads):
        state = load(workload, arguments.tiles)
        exact = forces(build(workload, state, "none", "fp64"))
        for acceleration, math_mode in ENGINES:
            if acceleration not in arguments.accelerations:
                continue
            system = build(workload, state, acceleration, math_mode)
            errors = force_errors(forces(system), exact)
            conservation = drift_and_noise(system, arguments.steps, workload.kT)
            figures = [f"{figure:.1e}" for figure in errors + conservation]
            print(row(workload.name, f"{acceleration} {math_mode}", *figures), flush=True)


if __name__ == "__main__":
    main()
