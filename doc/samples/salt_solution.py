"""A dilute salt solution with P3M, beside the theory of Debye and Hückel."""

import numpy as np

import doppiomd

IONS, DENSITY = 512, 0.005
BJERRUM_LENGTH = 1.0  # in ion diameters, with kT = 1

edge = (IONS / DENSITY) ** (1 / 3)
system = doppiomd.System(box_l=[edge] * 3, time_step=0.015)
sites = np.indices((8, 8, 8)).reshape(3, -1).T
system.part.add(pos=sites * edge / 8, q=(-1.0) ** sites.sum(axis=1))
system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)

# This chooses mesh, order and cutoff, and prints them.
system.electrostatics.solver = doppiomd.electrostatics.P3M(prefactor=BJERRUM_LENGTH, accuracy=1e-4)
system.thermostat.set_langevin(kT=1.0, gamma=0.2, seed=42)
system.integrator.run(3000)

energies = []
for _ in range(150):
    system.integrator.run(100)
    energies.append(system.analysis.energy()["coulomb"] / IONS)

kappa = np.sqrt(4 * np.pi * BJERRUM_LENGTH * DENSITY)
print(f"Coulomb energy per ion: {np.mean(energies):.4f}")
print(f"Debye and Hückel:       {-BJERRUM_LENGTH * kappa / (2 * (1 + kappa)):.4f}")
