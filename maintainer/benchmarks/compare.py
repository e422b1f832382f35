"""Times Doppio beside the peers that are installed or named, and prints the ratios.

The programs take turns, so that a change in the machine's load reaches all of them.
"""

import argparse
import importlib.util
import os
import shutil
import statistics
from dataclasses import asdict, dataclass
from pathlib import Path

from drivers import Job, Result, output_of, result_of
from workloads import CELL_PARTICLES, WORKLOADS

CAVEATS = {
    "lammps": "exact lists; OPT styles, not the INTEL package",
    "gromacs": "its lists are not exact (buffer tolerance 1e-3); conda-forge's build lacks AVX-512",
    "openmm": "pair and bond terms are custom forces, which it compiles at run time",
}


@dataclass(frozen=True)
class Contender:
    program: str
    precision: str
    executable: str = ""

    def __str__(self) -> str:
        return f"{self.program} {self.precision}"


DOPPIO = [Contender("doppio", "fp64"), Contender("doppio", "mixed")]


def executable(name: str) -> str:
    if path := shutil.which(name):
        return str(Path(path).absolute())
    raise argparse.ArgumentTypeError(f"{name} is not an executable")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    add("--gpu", action="store_true", help="compare on the GPU, with GROMACS and OpenMM")
    add("--cores", type=positive, help="default: 1; with --gpu, all of them for the peers")
    add("--tiles", type=positive, help="2 is 32k particles (default), 4 is 256k (with --gpu)")
    add("--steps", type=positive, help="default: 500, or 4000 with --gpu")
    add("--repeats", type=positive, default=3)
    add("--peers", nargs="*", choices=CAVEATS, default=list(CAVEATS), help="default: all at hand")
    add("--lmp", type=executable, default=shutil.which("lmp"), help="LAMMPS's executable")
    add("--gmx", type=executable, default=shutil.which("gmx"), help="GROMACS's executable")
    arguments = parser.parse_args()
    arguments.cores = arguments.cores or (len(os.sched_getaffinity(0)) if arguments.gpu else 1)
    arguments.tiles = arguments.tiles or (4 if arguments.gpu else 2)
    arguments.steps = arguments.steps or (4000 if arguments.gpu else 500)
    return arguments


def has_dpd(lmp: str) -> bool:
    found = "DPD-BASIC" in output_of([lmp, "-help"], ".")
    if not found:
        print("This LAMMPS lacks the package DPD-BASIC, and is left out.")
    return found


def peers(workload: str, arguments: argparse.Namespace) -> list[Contender]:
    found = []
    if arguments.lmp and not arguments.gpu and (workload != "dpd" or has_dpd(arguments.lmp)):
        found.append(Contender("lammps", "fp64", arguments.lmp))
    if arguments.gmx and workload == "lj":
        found.append(Contender("gromacs", "mixed", arguments.gmx))
    if arguments.gpu and workload != "dpd" and importlib.util.find_spec("openmm"):
        found.append(Contender("openmm", "mixed"))
    return [peer for peer in found if peer.program in arguments.peers]


def measure(contender: Contender, workload: str, arguments: argparse.Namespace) -> Result:
    size = {name: getattr(arguments, name) for name in ("tiles", "steps", "cores", "gpu")}
    return result_of(Job(**asdict(contender), workload=workload, **size))


def print_table(workload: str, results: dict[Contender, list[Result]], work: int) -> None:
    rates = {who: [work / 1e6 / run.seconds for run in runs] for who, runs in results.items()}
    median = {who: statistics.median(values) for who, values in rates.items()}
    row = "{:<16}{:>9}{:>20}{:>15}{:>15}{:>8}{:>11}".format
    print(row("", "rate", "range", *map(str, DOPPIO), "kT", "potential"))
    for who, runs in results.items():
        ratios = [f"{median[doppio] / median[who]:.2f} x" for doppio in DOPPIO]
        spread = f"{min(rates[who]):.4g} to {max(rates[who]):.4g}"
        kT = statistics.median(run.kT for run in runs)
        potential = statistics.median(run.potential for run in runs)
        print(row(str(who), f"{median[who]:.4g}", spread, *ratios, f"{kT:.3f}", f"{potential:.3f}"))
    expected = WORKLOADS[workload]
    print(row("expected", *[""] * 4, f"{expected.kT:.3f}", f"{expected.potential:.3f}"), flush=True)
    if expected.is_charged:
        errors = (f"{who} {runs[0].coulomb_error:.2e}" for who, runs in results.items())
        print("error of the Coulomb force:", ", ".join(errors), flush=True)


def main() -> None:
    arguments = parse_arguments()
    particles = CELL_PARTICLES * arguments.tiles**3
    place = "the GPU" if arguments.gpu else f"{arguments.cores} core(s)"
    programs: set[str] = set()
    for workload in arguments.workloads:
        print(f"{workload}: {particles} particles, {arguments.steps} steps, on {place}", flush=True)
        results: dict[Contender, list[Result]] = {
            contender: [] for contender in DOPPIO + peers(workload, arguments)
        }
        for _ in range(arguments.repeats):
            for contender, runs in results.items():
                runs.append(measure(contender, workload, arguments))
        print_table(workload, results, work=particles * arguments.steps)
        print()
        programs |= {contender.program for contender in results}
    print(f"Rates are medians of {arguments.repeats}, in million particle-steps per second.")
    print("A column headed doppio holds that rate divided by the row's.")
    for program, caveat in CAVEATS.items():
        print(f"{program}: {caveat if program in programs else 'not run'}")


if __name__ == "__main__":
    main()
