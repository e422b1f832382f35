"""OpenMM's CUDA platform, in which nm, ps and kJ/mol stand for the reduced units."""

import time

import openmm

from drivers import Job, Result
from workloads import (
    BJERRUM_LENGTH,
    FENE_K,
    FENE_R_MAX,
    WORKLOADS,
    State,
    Workload,
    charges,
    coulomb_error,
    load,
)

BOLTZMANN = 0.00831446262  # kJ/mol/K
COULOMB = 138.935456  # kJ/mol nm
# The tolerance is the one at which its measured error equals Doppio's.
COULOMB_CUTOFF, EWALD_TOLERANCE = 6.0, 9e-4
EWALD_GROUP = 1


def build(workload: Workload, state: State) -> openmm.System:
    system = openmm.System()
    system.setDefaultPeriodicBoxVectors((state.edge, 0, 0), (0, state.edge, 0), (0, 0, state.edge))
    shift = 4 * (workload.cutoff**-12 - workload.cutoff**-6)
    # All forces between pairs must have one cutoff.
    within = f"step({workload.cutoff}-r)*" if workload.is_charged else ""
    pair = openmm.CustomNonbondedForce(f"{within}(4*s*(s-1)-({shift})); s=1/r^6")
    pair.setNonbondedMethod(pair.CutoffPeriodic)
    pair.setCutoffDistance(COULOMB_CUTOFF if workload.is_charged else workload.cutoff)
    for _ in state.pos:
        system.addParticle(1.0)
        pair.addParticle([])
    system.addForce(pair)
    if len(state.bonds):
        fene = openmm.CustomBondForce(f"-0.5*{FENE_K * FENE_R_MAX**2}*log(1-(r/{FENE_R_MAX})^2)")
        for first, second in state.bonds.tolist():
            fene.addBond(first, second, [])
        system.addForce(fene)
    if workload.is_charged:
        system.addForce(ewald_sum(len(state.pos)))
    return system


def ewald_sum(count: int) -> openmm.NonbondedForce:
    ewald = openmm.NonbondedForce()
    ewald.setNonbondedMethod(ewald.PME)
    ewald.setCutoffDistance(COULOMB_CUTOFF)
    ewald.setEwaldErrorTolerance(EWALD_TOLERANCE)
    ewald.setUseDispersionCorrection(False)
    ewald.setForceGroup(EWALD_GROUP)
    for charge in (charges(count) * (BJERRUM_LENGTH / COULOMB) ** 0.5).tolist():
        ewald.addParticle(charge, 1.0, 0.0)
    return ewald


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
    error = 0.0
    if workload.is_charged:
        forces = context.getState(getForces=True, groups={EWALD_GROUP}).getForces(asNumpy=True)
        error = coulomb_error(forces / forces.unit)
    integrator.step(job.warm_up_steps)
    context.getState(getEnergy=True)  # waits for the device
    start = time.perf_counter()
    integrator.step(job.steps)
    end = context.getState(getEnergy=True)
    seconds = time.perf_counter() - start
    unit = openmm.unit.kilojoule_per_mole * len(state.pos)
    return Result(
        seconds, end.getKineticEnergy() / unit / 1.5, end.getPotentialEnergy() / unit, error
    )
