"""A Kremer-Grest polymer melt from scratch: random walks, warm-up, then Langevin dynamics."""

import itertools

import numpy as np

import doppiomd

CHAINS, BEADS = 80, 25
DENSITY = 0.85
BOND_LENGTH = 0.97

edge = (CHAINS * BEADS / DENSITY) ** (1 / 3)
system = doppiomd.System(box_l=[edge] * 3)
system.time_step = 0.01

# All beads repel each other, and a spring of finite length joins neighbours along a chain.
system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=1.0)
fene = doppiomd.interactions.FeneBond(k=30.0, d_r_max=1.5)
system.bonded_inter.add(fene)

# Each chain is a random walk from a random place.
rng = np.random.default_rng(seed=42)
for _ in range(CHAINS):
    steps = rng.normal(size=(BEADS, 3))
    steps *= BOND_LENGTH / np.linalg.norm(steps, axis=1, keepdims=True)
    beads = list(system.part.add(pos=rng.uniform(0, edge, 3) + np.cumsum(steps, axis=0)))
    for bead, following in itertools.pairwise(beads):
        bead.add_bond((fene, following))

# The walks overlap. Push the beads apart in steps too small to break a bond.
system.integrator.set_steepest_descent(f_max=0, gamma=1e-3, max_displacement=0.01)
print(f"closest pair before the warm-up: {system.analysis.min_dist():.3f}")
while system.analysis.min_dist() < 0.85:
    system.integrator.run(50)
print(f"closest pair after the warm-up:  {system.analysis.min_dist():.3f}")

system.integrator.set_vv()
system.thermostat.set_langevin(kT=1.0, gamma=0.5, seed=42)

print(f"{'time':>6} {'kT':>7} {'potential':>10} {'end-to-end':>11} {'gyration':>9}")
for _ in range(10):
    system.integrator.run(3000)
    energy = system.analysis.energy()
    kT = energy["kinetic"] / (1.5 * CHAINS * BEADS)
    potential = (energy["total"] - energy["kinetic"]) / (CHAINS * BEADS)
    # Positions are unfolded, so a chain is whole even where it crosses the box.
    chains = system.part.all().pos.reshape(CHAINS, BEADS, 3)
    end_to_end = np.sqrt(np.sum((chains[:, -1] - chains[:, 0]) ** 2, axis=1).mean())
    gyration = np.sqrt(chains.var(axis=1).sum(axis=1).mean())
    print(f"{system.time:6.0f} {kT:7.3f} {potential:10.3f} {end_to_end:11.2f} {gyration:9.2f}")
