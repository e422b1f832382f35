"""GROMACS, in which nm, ps and kJ/mol stand for the reduced units. It is set up for `lj` only."""

import re
import tempfile
from pathlib import Path

import numpy as np

from drivers import Job, Result, output_of
from workloads import WORKLOADS, State, load

BEST_LIST_LIFETIME = 40


def topology(count: int) -> str:
    return f"""[ defaults ]
1 2
[ atomtypes ]
A 1.0 0.0 A 1.0 1.0
[ moleculetype ]
A 0
[ atoms ]
1 A 1 A A 1 0.0 1.0
[ system ]
lj
[ molecules ]
A {count}
"""


def parameters(job: Job) -> str:
    workload = WORKLOADS[job.workload]
    return f"""dt = {workload.time_step}
nsteps = {job.warm_up_steps + job.steps}
nstlist = {BEST_LIST_LIFETIME}
verlet-buffer-tolerance = 1e-3
verlet-buffer-pressure-tolerance = -1
rvdw = {workload.cutoff}
rcoulomb = {workload.cutoff}
comm-mode = none
nstcalcenergy = {job.steps}
nstenergy = 0
nstlog = 0
continuation = yes
"""


def write_configuration(path: Path, state: State) -> None:
    np.savetxt(
        path,
        np.hstack([state.pos % state.edge, state.v]),
        fmt="    1A        A    1" + 3 * "%8.3f" + 3 * "%8.4f",
        header=f"lj\n{len(state.pos)}",
        footer=f"{state.edge} {state.edge} {state.edge}",
        comments="",
    )


def measure(job: Job) -> Result:
    state = load(WORKLOADS[job.workload], job.tiles)
    count = len(state.pos)
    options = [
        *(["-nb", "gpu", "-update", "gpu"] if job.gpu else ["-nb", "cpu"]),
        *["-ntmpi", "1", "-ntomp", str(job.cores), "-pin", "on"],
        *["-nstlist", str(BEST_LIST_LIFETIME), "-resetstep", str(job.warm_up_steps), "-noconfout"],
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "topol.top").write_text(topology(count))
        Path(folder, "grompp.mdp").write_text(parameters(job))
        write_configuration(Path(folder, "conf.gro"), state)
        output_of([job.executable, "grompp", "-maxwarn", "2"], folder)
        output_of([job.executable, "mdrun", *options], folder)
        log = Path(folder, "md.log").read_text()
    _, _, potential, kinetic, *_ = re.findall(r"Kinetic En\..*\n(.*)\n", log)[-1].split()
    seconds = re.findall(r"Time:\s+\S+\s+(\S+)", log)[0]
    return Result(float(seconds), float(kinetic) / (1.5 * count), float(potential) / count)
