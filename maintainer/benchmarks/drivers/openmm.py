"""OpenMM's CUDA platform, in which nm, ps and kJ/mol stand for the reduced units."""

import time

import openmm

from drivers import Job, Result
from workloads import FENE_K, FENE_R_MAX, WORKLOADS, State, Workload, load

BOLTZMANN = 0.00831446262  # kJ/mol/K


def build(workload: Workload, state: State) -> openmm.System:
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors((state.edge, 0, 0), (0, state.edge, 0), (0, 0, state.edge))
    shift = 4 * (workload.cutoff**-12 - workload.cutoff**-6)
    pair = openmm.CustomNonbondedForce(f"4*s*(s-1)-({shift}); s=1/r^6")
    pair.setNonbondedMethod(pair.CutoffPeriodic)
    pair.setCutoffDistance(workload.cutoff)
    for _ in state.pos:
        system.addParticle(1.0)
        pair.addParticle([])
    system.addForce(pair)
    if len(state.bonds):
        fene = openmm.CustomBondForce(f"-0.5*{FENE_K * FENE_R_MAX**2}*log(1-(r/{FENE_R_MAX})^2)")
        for first, second in state.bonds.tolist():
            fene.addBond(first, second, [])
        system.addForce(fene)
    return system


def measure(job: Job) -> Result:
    workload = WORKLOADS[job.workload]
    state = load(workload, job.tiles)
    integrator = (
        openmm.LangevinMiddleIntegrator(1 / BOLTZMANN, workload.gamma, workload.time_step)
        if workload.gamma
        else openmm.VerletIntegrator(workload.time_step)
    )
    platform = openmm.Platform.getPlatformByName("CUDA")
    context = openmm.Context(build(workload, state), integrator, platform, {"Precision": "mixed"})
    context.setPositions(state.pos)
    context.setVelocities(state.v)
    integrator.step(job.warm_up_steps)
    context.getState(getEnergy=True)  # waits for the device
    start = time.perf_counter()
    integrator.step(job.steps)
    end = context.getState(getEnergy=True)
    seconds = time.perf_counter() - start
    unit = openmm.unit.kilojoule_per_mole * len(state.pos)
    return Result(seconds, end.getKineticEnergy() / unit / 1.5, end.getPotentialEnergy() / unit)
