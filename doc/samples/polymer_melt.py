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

# Each chain is a random walk from a random place.
rng = np.random.default_rng(seed=42)
chains = []
for _ in range(CHAINS):
    steps = rng.normal(size=(BEADS, 3))
    steps *= BOND_LENGTH / np.linalg.norm(steps, axis=1, keepdims=True)
    chains.append(system.part.add(pos=rng.uniform(0, edge, 3) + np.cumsum(steps, axis=0)))
links = [link for chain in chains for link in itertools.pairwise(chain)]

# The walks overlap. So the beads start small and grow, held by springs that cannot break.
spring = doppiomd.interactions.HarmonicBond(k=400.0, r_0=BOND_LENGTH)
system.bonded_inter.add(spring)
for bead, following in links:
    bead.add_bond((spring, following))

print(f"closest pair before the warm-up: {system.analysis.min_dist():.3f}")
system.thermostat.set_langevin(kT=1.0, gamma=5.0, seed=42)
system.force_cap = 200.0
for sigma in np.linspace(0.5, 1.0, 21):
    system.non_bonded_inter[0, 0].wca.set_params(epsilon=1.0, sigma=sigma)
    system.integrator.run(100)
system.force_cap = 0
print(f"closest pair after the warm-up:  {system.analysis.min_dist():.3f}")

# From here on, bonds of finite length keep the chains from passing through each other.
fene = doppiomd.interactions.FeneBond(k=30.0, d_r_max=1.5)
system.bonded_inter.add(fene)
system.part.all().delete_all_bonds()
for bead, following in links:
    bead.add_bond((fene, following))

system.time = 0
system.thermostat.set_langevin(kT=1.0, gamma=0.5)

print(f"{'time':>6} {'kT':>7} {'potential':>10} {'end-to-end':>11} {'gyration':>9}")
for _ in range(10):
    system.integrator.run(3000)
    energy = system.analysis.energy()
    kT = energy["kinetic"] / (1.5 * CHAINS * BEADS)
    potential = (energy["total"] - energy["kinetic"]) / (CHAINS * BEADS)
    # Positions are unfolded, so a chain is whole even where it crosses the box.
    pos = np.array([chain.pos for chain in chains])
    end_to_end = np.sqrt(np.sum((pos[:, -1] - pos[:, 0]) ** 2, axis=1).mean())
    gyration = np.sqrt(pos.var(axis=1).sum(axis=1).mean())
    print(f"{system.time:6.0f} {kT:7.3f} {potential:10.3f} {end_to_end:11.2f} {gyration:9.2f}")
