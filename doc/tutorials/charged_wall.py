"""Counterions between two charged plates with ELC, beside the Poisson-Boltzmann profile."""

import matplotlib.pyplot as plt
import numpy as np

import doppiomd
from doppiomd import electrostatics, shapes

SEED = 42
IONS, EDGE, HEIGHT, GAP = 100, 50.0, 32.0, 28.0
BJERRUM_LENGTH = 1.0  # with kT = 1
WALL = 1.016  # the hard wall that stands for a WCA wall is this far from it

system = doppiomd.System(box_l=[EDGE, EDGE, HEIGHT + GAP], time_step=0.02)
rng = np.random.default_rng(seed=SEED)
ions = system.part.add(pos=rng.uniform([0, 0, 2], [EDGE, EDGE, HEIGHT - 2], (IONS, 3)), q=1.0)
for normal, dist in ([0, 0, 1], 0), ([0, 0, -1], -HEIGHT):
    system.constraints.add(shape=shapes.Wall(normal=normal, dist=dist), particle_type=1)
system.non_bonded_inter[0, 1].wca.set_params(epsilon=1.0, sigma=1.0)

# Between two equal plates their fields cancel, so the ions are all that is needed.
p3m = electrostatics.P3M(prefactor=BJERRUM_LENGTH, accuracy=1e-3, verbose=False)
system.electrostatics.solver = electrostatics.ELC(
    actor=p3m, gap_size=GAP, maxPWerror=1e-4, neutralize=False, check_neutrality=False
)
system.thermostat.set_langevin(kT=1.0, gamma=0.2, seed=SEED)
system.integrator.run(5000)

half = HEIGHT / 2 - WALL
edges = np.linspace(0, half - 0.5, 11)
distances = []
for _ in range(800):
    system.integrator.run(100)
    distances.append(np.abs(ions.pos[:, 2] - HEIGHT / 2))
found = np.histogram(distances, edges)[0] / (len(distances) * 2 * EDGE**2 * np.diff(edges))

# The density is K^2 / (2 pi l_B cos^2 K z), where K makes it hold all the ions.
trials = np.linspace(0, np.pi / (2 * half), 1000, endpoint=False)
K = np.interp(np.pi * BJERRUM_LENGTH * IONS / EDGE**2, trials * np.tan(trials * half), trials)
theory = K / (2 * np.pi * BJERRUM_LENGTH) * np.diff(np.tan(K * edges)) / np.diff(edges)

from_wall = HEIGHT / 2 - (edges[1:] + edges[:-1]) / 2
print("from the wall   density  Poisson-Boltzmann")
for row in zip(from_wall, found, theory, strict=True):
    print("{:13.1f} {:9.5f} {:18.5f}".format(*row))

figure, ax = plt.subplots(figsize=(5.5, 3.8), layout="constrained")
z = np.linspace(0, half, 200)
curve = K**2 / (2 * np.pi * BJERRUM_LENGTH * np.cos(K * z) ** 2)
ax.plot(HEIGHT / 2 - z, curve, "k", label="Poisson-Boltzmann")
ax.plot(from_wall, found, "o", label="Doppio")
ax.set(xlabel="distance from the wall", ylabel="density of counterions", xlim=0, ylim=0)
ax.legend()
figure.savefig("charged_wall.png")
