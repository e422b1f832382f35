"""Particles in a tilted double well, which the script gives as a formula, find its equilibrium."""

import numpy as np

import doppiomd
from doppiomd import accumulators, constraints, observables

BARRIER, TILT, CENTRE, COUNT, BINS = 2.0, 0.5, 5.0, 2000, 9

system = doppiomd.System(box_l=[2 * CENTRE] * 3, time_step=0.01)
particles = system.part.add(pos=np.full((COUNT, 3), CENTRE))
well = "h * ((x - c)**2 - 1)**2 + f * x"
system.constraints.add(constraints.ExpressionField(energy=well, h=BARRIER, f=TILT, c=CENTRE))
system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
system.integrator.run(3000)

profile = observables.DensityProfile(
    ids=particles.id,
    n_x_bins=BINS,
    min_x=CENTRE - 1.35,
    max_x=CENTRE + 1.35,
    n_y_bins=1,
    min_y=0,
    max_y=2 * CENTRE,
    n_z_bins=1,
    min_z=0,
    max_z=2 * CENTRE,
)
density = accumulators.MeanVarianceCalculator(obs=profile, delta_N=20)
system.auto_update_accumulators.add(density)
system.integrator.run(5000)

x = (np.arange(100 * BINS).reshape(BINS, 100) + 0.5) / (100 * BINS) * 2.7 - 1.35
weights = np.exp(-BARRIER * (x**2 - 1) ** 2 - TILT * x).sum(axis=1)
found = density.mean().ravel()
print("    x   share  Boltzmann")
for row in zip(x.mean(axis=1), found / found.sum(), weights / weights.sum(), strict=True):
    print("{:5.2f} {:7.4f} {:10.4f}".format(*row))
