"""LAMMPS with its OPT styles, exact neighbour lists, and the skin at which it is fastest."""

import re
import tempfile
from pathlib import Path

import numpy as np

from drivers import Job, Result, output_of
from workloads import (
    BJERRUM_LENGTH,
    DPD_FRICTION,
    DPD_REPULSION,
    FENE_K,
    FENE_R_MAX,
    WORKLOADS,
    State,
    charges,
    coulomb_error,
    load,
)

BEST_SKIN = {"lj": 0.5, "melt": 0.6, "dpd": 0.5, "salt": 1.0}
# At this accuracy its measured error is a little above Doppio's.
COULOMB_CUTOFF, PPPM_ACCURACY = 6.0, 1e-3


def write_data(path: Path, state: State, is_charged: bool) -> None:
    count, bonds = len(state.pos), len(state.bonds)
    ids = np.arange(1, count + 1)
    with path.open("w") as file:
        file.write(f"benchmark\n\n{count} atoms\n1 atom types\n")
        if bonds:
            file.write(f"{bonds} bonds\n1 bond types\n")
        file.writelines(f"0 {state.edge} {axis}lo {axis}hi\n" for axis in "xyz")
        file.write("\nMasses\n\n1 1\n\nAtoms\n\n")
        columns, between = [ids, state.pos], "1 1" if bonds else "1"
        if is_charged:
            columns.insert(1, BJERRUM_LENGTH**0.5 * charges(count))
            between += " %.12f"
        np.savetxt(file, np.column_stack(columns), f"%d {between} %f %f %f")
        file.write("\nVelocities\n\n")
        np.savetxt(file, np.column_stack([ids, state.v]), "%d %f %f %f")
        if bonds:
            file.write("\nBonds\n\n")
            np.savetxt(file, np.column_stack([np.arange(bonds), state.bonds]) + 1, "%d 1 %d %d")


def input_script(job: Job, bonded: bool) -> str:
    workload = WORKLOADS[job.workload]
    # Bonded pairs get their repulsion from the bond style, which is LAMMPS's fast form.
    bonds = f"bond_style fene\nbond_coeff 1 {FENE_K} {FENE_R_MAX} 1.0 1.0\nspecial_bonds fene"
    pairs = f"pair_style lj/cut {workload.cutoff}\npair_modify shift yes\npair_coeff * * 1.0 1.0"
    if workload.is_dpd:
        pairs = f"pair_style dpd 1.0 {workload.cutoff} 1\ncomm_modify vel yes\n"
        pairs += f"pair_coeff * * {DPD_REPULSION} {DPD_FRICTION}"
    if workload.is_charged:
        pairs = f"""pair_style lj/cut/coul/long {workload.cutoff} {COULOMB_CUTOFF}
pair_modify shift yes
kspace_style pppm 1.0
kspace_modify force {PPPM_ACCURACY}
pair_coeff * * 0.0 1.0
run 0
write_dump all custom forces fx fy fz modify sort id format float %.9f
pair_coeff * * 1.0 1.0"""
    return f"""units lj
atom_style {"bond" if bonded else "charge" if workload.is_charged else "atomic"}
read_data state.data
{pairs}
{bonds if bonded else ""}
neighbor {BEST_SKIN[workload.name]} bin
neigh_modify every 1 delay 0 check yes
timestep {workload.time_step}
fix 1 all nve
{f"fix 2 all langevin 1 1 {1 / workload.gamma} 1" if workload.gamma else ""}
thermo_style custom step temp pe
run {job.warm_up_steps}
run {job.steps}
"""


def measure(job: Job) -> Result:
    workload = WORKLOADS[job.workload]
    state = load(workload, job.tiles)
    command = [job.executable, "-suffix", "opt", "-log", "none", "-in", "input"]
    if job.cores > 1:
        # The launcher beside it belongs to the MPI library that it was built with.
        command = [str(Path(job.executable).with_name("mpirun")), "-n", str(job.cores), *command]
    with tempfile.TemporaryDirectory() as folder:
        write_data(Path(folder, "state.data"), state, workload.is_charged)
        Path(folder, "input").write_text(input_script(job, bonded=len(state.bonds) > 0))
        log = output_of(command, folder)
        dump = Path(folder, "forces")
        error = coulomb_error(np.loadtxt(dump, skiprows=9)) if workload.is_charged else 0.0
    kT, potential, seconds = re.findall(r"(\S+)\s+(\S+)\s*\nLoop time of (\S+)", log)[-1]
    return Result(float(seconds), float(kT), float(potential), error)
