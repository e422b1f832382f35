"""Doppio with its default settings."""

import resource
import time

import doppiomd
from drivers import Job, Result
from workloads import (
    BJERRUM_LENGTH,
    DPD_FRICTION,
    DPD_REPULSION,
    FENE_K,
    FENE_R_MAX,
    FORCE_ACCURACY,
    SHAPES,
    WORKLOADS,
    State,
    Workload,
    charges,
    coulomb_error,
    load,
)


def build(
    workload: Workload, state: State, acceleration: str, math_mode: str, threads: int = 1
) -> doppiomd.System:
    """The workload's system, without its thermostat."""
    system = doppiomd.System(box_l=[state.edge] * 3, time_step=workload.time_step)
    system.acceleration = acceleration
    system.math_mode = math_mode
    system.threads = threads
    pair = system.non_bonded_inter[0, 0]
    if workload.is_dpd:
        pair.hat.set_params(F_max=DPD_REPULSION, cutoff=workload.cutoff)
        pair.dpd.set_params(weight_function=1, gamma=DPD_FRICTION, r_cut=workload.cutoff)
    else:
        pair.lennard_jones.set_params(epsilon=1.0, sigma=1.0, cutoff=workload.cutoff, shift="auto")
    system.part.add(pos=state.pos, v=state.v)
    if len(state.bonds):
        fene = doppiomd.interactions.FeneBond(k=FENE_K, d_r_max=FENE_R_MAX)
        system.bonded_inter.add(fene)
        system.part.add_bonds(fene, state.bonds)
    if workload.is_charged:
        system.part.all().q = charges(len(state.pos))
        system.electrostatics.solver = doppiomd.electrostatics.P3M(
            prefactor=BJERRUM_LENGTH, accuracy=FORCE_ACCURACY, verbose=False
        )
    return system


def error_of_solver(system: doppiomd.System) -> float:
    pair = system.non_bonded_inter[0, 0].lennard_jones
    parameters = pair.get_params()
    pair.deactivate()
    system.integrator.run(0)
    pair.set_params(**parameters)
    return coulomb_error(system.part.all().f)


def memory_in_use(on_gpu: bool) -> tuple[int, int]:
    """The peak on the host, and minus what is free on the GPU."""
    free = doppiomd.cuda_init.CudaInitHandle().list_ranks()[0]["free_memory"] if on_gpu else 0
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, -free


def measure(job: Job) -> Result:
    workload = WORKLOADS[job.workload]
    state = SHAPES[job.shape](load(workload, job.tiles))
    host_before, device_before = memory_in_use(job.gpu)
    system = build(
        workload, state, "gpu-cuda" if job.gpu else "cpu-simd", job.precision, job.threads
    )
    error = error_of_solver(system) if workload.is_charged else 0.0
    if workload.gamma:
        system.thermostat.set_langevin(kT=1.0, gamma=workload.gamma, seed=1)
    if workload.is_dpd:
        system.thermostat.set_dpd(kT=1.0, seed=1)
    system.integrator.run(job.warm_up_steps)
    system.timings(reset=True)
    start = time.perf_counter()
    system.integrator.run(job.steps)
    seconds = time.perf_counter() - start
    host_after, device_after = memory_in_use(job.gpu)
    energy, count = system.analysis.energy(), len(state.pos)
    return Result(
        seconds,
        kT=energy["kinetic"] / (1.5 * count),
        potential=(energy["total"] - energy["kinetic"]) / count,
        coulomb_error=error,
        particles=count,
        host_bytes=host_after - host_before,
        device_bytes=device_after - device_before,
        timings=system.timings(),
    )
