"""Times each model beside plain Lennard-Jones with the same neighbours, and prints the ratios.

The particles of the `lj` liquid are made too heavy to feel a force, and all drift at one speed. So
every model sees the same pairs, and rebuilds its lists as often as the liquid would.
"""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import doppiomd
from workloads import WORKLOADS, load

Model = Callable[[doppiomd.System], object]

CUTOFF, SPEED, COLLOID_DIAMETER = 2.5, 2.5, 10.0
DISTANCES = np.linspace(0.5, CUTOFF, 1000)
LJ: dict[str, Any] = {"epsilon": 1.0, "sigma": 1.0, "cutoff": CUTOFF}
GENERIC = LJ | {"shift": 0.0, "offset": 0.0, "b1": 4.0, "b2": 4.0}
POTENTIALS: dict[str, dict[str, Any]] = {
    "lennard_jones": LJ | {"shift": 0.0},
    "lennard_jones offset": LJ | {"shift": 0.0, "offset": 0.1, "cutoff": CUTOFF - 0.1},
    "generic_lennard_jones": GENERIC | {"e1": 9, "e2": 6},
    "generic_lennard_jones real": GENERIC | {"e1": 9.5, "e2": 5.5, "delta": 0.1, "lam": 0.9},
    "lennard_jones_cos": LJ,
    "lennard_jones_cos2": {"epsilon": 1.0, "sigma": 1.0, "width": CUTOFF - 2 ** (1 / 6)},
    "smooth_step": {"d": 1.0, "eps": 1.0, "cutoff": CUTOFF, "k0": 2.0, "sig": 1.5},
    "bmhtf": {"a": 1.0, "b": 3.0, "c": 1.0, "d": 1.0, "sig": 1.0, "cutoff": CUTOFF},
    "morse": {"eps": 1.0, "alpha": 3.0, "rmin": 1.1, "cutoff": CUTOFF},
    "buckingham": {"a": 9.0, "b": 3.0, "c": 1.0, "d": 1.0, "discont": 0.5, "cutoff": CUTOFF},
    "soft_sphere": {"a": 1.0, "n": 12, "cutoff": CUTOFF},
    "hat": {"F_max": 1.0, "cutoff": CUTOFF},
    "hertzian": {"eps": 1.0, "sig": CUTOFF},
    "gaussian": {"eps": 1.0, "sig": 1.0, "cutoff": CUTOFF},
    "expression": LJ | {"energy": "4 * epsilon * ((sigma / r)**12 - (sigma / r)**6)"},
    "tabulated": {"min": 0.5, "max": CUTOFF, "energy": DISTANCES**-2, "force": 2 * DISTANCES**-3},
}


def potential(name: str, system: doppiomd.System) -> None:
    getattr(system.non_bonded_inter[0, 0], name.split(maxsplit=1)[0]).set_params(**POTENTIALS[name])


def ten_types(name: str, strength: str, system: doppiomd.System) -> None:
    system.part.all().type = np.random.default_rng(1).integers(10, size=len(system.part))
    for a, b in itertools.combinations_with_replacement(range(10), 2):
        parameters = POTENTIALS[name] | {strength: 1 + a / 10 + b / 100}
        getattr(system.non_bonded_inter[a, b], name).set_params(**parameters)


def solvent(system: doppiomd.System) -> None:
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)


def colloids(system: doppiomd.System) -> None:
    """One for every 4,000 small particles, which makes a ninth of the volume."""
    solvent(system)
    small = system.part.all()
    tiles = round((len(small) / 4000) ** (1 / 3))
    spacing = system.box_l[0] / tiles
    from_centre = np.linalg.norm(small.pos % spacing - spacing / 2, axis=1)
    centres = (np.indices([tiles] * 3).reshape(3, -1).T + 0.5) * spacing
    system.part.add(pos=centres, type=1, v=small.v[0], mass=small.mass[0])
    system.part.by_ids(small.id[from_centre < (COLLOID_DIAMETER + 1) / 2]).remove()
    for types, offset in ((0, 1), (COLLOID_DIAMETER - 1) / 2), ((1, 1), COLLOID_DIAMETER - 1):
        system.non_bonded_inter[types].lennard_jones.set_params(
            **LJ | {"cutoff": 2 ** (1 / 6)}, shift="auto", offset=offset
        )


def with_wall(system: doppiomd.System) -> None:
    potential("lennard_jones", system)
    system.non_bonded_inter[0, 1].hat.set_params(F_max=1.0, cutoff=1.0)
    system.constraints.add(shape=doppiomd.shapes.Wall(normal=[0, 0, 1], dist=-0.1), particle_type=1)


def with_rotation(system: doppiomd.System) -> None:
    potential("lennard_jones", system)
    system.part.all().update({"rotation": [True] * 3, "omega_body": [1, 2, 3]})


def with_shear(system: doppiomd.System) -> None:
    potential("lennard_jones", system)
    system.lees_edwards.set_boundary_conditions(
        "x", "y", doppiomd.lees_edwards.LinearShear(system.box_l[0] / 2)
    )


def with_piston(system: doppiomd.System) -> None:
    potential("lennard_jones", system)
    system.thermostat.set_npt(kT=1.0, gamma0=1.0, gammav=1.0, seed=1)
    system.integrator.set_isotropic_npt(ext_pressure=1.0, piston=1e60)


def polydisperse(system: doppiomd.System) -> None:
    system.particle_parameters.add("d")
    system.part.all().parameters["d"] = np.random.default_rng(1).uniform(0.9, 1.1, len(system.part))
    energy = "4 * (((d1 + d2) / (2 * r))**12 - ((d1 + d2) / (2 * r))**6)"
    system.non_bonded_inter[0, 0].expression.set_params(energy=energy, cutoff=CUTOFF)


def with_faces(system: doppiomd.System) -> None:
    potential("lennard_jones", system)
    system.boundaries["z"] = doppiomd.boundaries.FreeSlip()


def with_flux(system: doppiomd.System) -> None:
    potential("lennard_jones", system)
    system.species.add("A", types=[0], initial=1.0)
    system.fluxes.add(doppiomd.fluxes.Fick("A", (0, 0), k=1.0, cutoff=1.5))


def with_callback(system: doppiomd.System) -> None:
    """One that does nothing, with the arrays where the particles are."""
    potential("lennard_jones", system)
    arrays: Any = "cupy" if system.offload.engine.on_device else "numpy"
    system.callbacks.add("idle", lambda frame: None, arrays)


# Each with the model that it is compared to.
MODELS: dict[str, tuple[Model, str]] = {
    **{name: (partial(potential, name), "lennard_jones") for name in POTENTIALS},
    "10 types": (partial(ten_types, "lennard_jones", "epsilon"), "lennard_jones"),
    "10 types of morse": (partial(ten_types, "morse", "eps"), "morse"),
    "wca": (solvent, "wca"),
    "colloids": (colloids, "wca"),
    "wall": (with_wall, "lennard_jones"),
    "polydisperse": (polydisperse, "lennard_jones"),
    "faces": (with_faces, "lennard_jones"),
    "flux": (with_flux, "lennard_jones"),
    "callback": (with_callback, "lennard_jones"),
    "rotation": (with_rotation, "lennard_jones"),
    "shear": (with_shear, "lennard_jones"),
    "npt": (with_piston, "lennard_jones"),
}


def rate(model: Model, math_mode: str, arguments: argparse.Namespace) -> float:
    """In million particle-steps per second."""
    workload = WORKLOADS["lj"]
    state = load(workload, arguments.tiles)
    system = doppiomd.System(box_l=[state.edge] * 3, time_step=workload.time_step)
    system.acceleration = "gpu-cuda" if arguments.gpu else "cpu-simd"
    system.math_mode = math_mode
    system.threads = 1
    system.part.add(pos=state.pos, v=[SPEED, 0, 0], mass=1e30)
    model(system)
    system.integrator.run(arguments.steps // 2)
    start = time.perf_counter()
    system.integrator.run(arguments.steps)
    return len(system.part) * int(arguments.steps) / 1e6 / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument(
        "--tiles", type=int, help="2 is 32k particles (default), 4 is 256k (with --gpu)"
    )
    parser.add_argument("--steps", type=int, help="default: 100, or 1000 with --gpu")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    arguments.tiles = arguments.tiles or (4 if arguments.gpu else 2)
    arguments.steps = arguments.steps or (1000 if arguments.gpu else 100)
    if min(arguments.tiles - 1, arguments.steps, arguments.repeats) < 1:
        parser.error("--tiles must be at least 2, and --steps and --repeats at least 1")

    names = [
        name for name in MODELS if any(name in (own, MODELS[own][1]) for own in arguments.models)
    ]
    rates: dict[tuple[str, str], list[float]] = {
        (name, mode): [] for name in names for mode in ("fp64", "mixed")
    }
    for _ in range(arguments.repeats):
        for (name, mode), found in rates.items():
            found.append(rate(MODELS[name][0], mode, arguments))
    median = {key: statistics.median(found) for key, found in rates.items()}

    row = "{:<28}{:>9}{:>7}{:>9}{:>7}  {}".format
    print(row("", "fp64", "time", "mixed", "time", "relative to"))
    for name in names:
        base = MODELS[name][1] if MODELS[name][1] in names else name
        cells = [
            text
            for mode in ("fp64", "mixed")
            for text in (
                f"{median[name, mode]:.4g}",
                f"{median[base, mode] / median[name, mode]:.2f}",
            )
        ]
        print(row(name, *cells, base))


if __name__ == "__main__":
    main()
