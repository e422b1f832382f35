"""The Lennard-Jones liquid: its structure, and its pressure and energy beside published values."""

import matplotlib.pyplot as plt
import numpy as np

import doppiomd
from doppiomd import accumulators, observables

SEED, KT, CUTOFF, CELLS = 1, 1.0, 3.0, 8
COUNT = CELLS**3

# The density, the pressure and the potential energy per particle at kT = 1, by the equation of
# state of Thol et al., J. Phys. Chem. Ref. Data (2016), as NIST's library teqp 0.23.2 evaluates it.
PUBLISHED = np.array(
    [
        [0.72, 0.144, -5.024],
        [0.75, 0.400, -5.221],
        [0.78, 0.741, -5.412],
        [0.81, 1.182, -5.594],
        [0.84, 1.739, -5.763],
        [0.87, 2.429, -5.918],
        [0.90, 3.272, -6.056],
    ]
)


def make_liquid(density: float) -> doppiomd.System:
    edge = (COUNT / density) ** (1 / 3)
    system = doppiomd.System(box_l=[edge] * 3, time_step=0.005)
    system.part.add(pos=edge / CELLS * np.indices([CELLS] * 3).reshape(3, -1).T)
    system.non_bonded_inter[0, 0].lennard_jones.set_params(
        epsilon=1.0, sigma=1.0, cutoff=CUTOFF, shift=0.0
    )
    system.thermostat.set_langevin(kT=KT, gamma=1.0, seed=SEED)
    system.integrator.run(3000)  # the lattice melts
    return system


figure, (structure, pressures, energies) = plt.subplots(1, 3, figsize=(9, 3), layout="constrained")
rows = []
print("density  pressure  published   energy  published")
for density, published_pressure, published_energy in PUBLISHED[::2]:
    system = make_liquid(density)
    rdf = observables.RDF(types1=[0], n_r_bins=100, max_r=4.0)
    mean_rdf = accumulators.MeanVarianceCalculator(obs=rdf, delta_N=200)
    system.auto_update_accumulators.add(mean_rdf)
    samples = []
    for _ in range(400):
        system.integrator.run(25)
        terms = system.analysis.pressure()["total"], system.analysis.energy()["non_bonded"] / COUNT
        samples.append(terms)
    pressure, energy = np.mean(samples, axis=0)

    # The pairs beyond the cutoff, where g(r) is about 1.
    pressure += 16 / 3 * np.pi * density**2 * (2 / 3 / CUTOFF**9 - 1 / CUTOFF**3)
    energy += 8 / 3 * np.pi * density * (1 / 3 / CUTOFF**9 - 1 / CUTOFF**3)

    rows.append((density, pressure, energy))
    print(f"{density:7.2f} {pressure:9.3f} {published_pressure:10.3f}", end="")
    print(f"{energy:9.3f} {published_energy:10.3f}")
    if density in PUBLISHED[[0, -1], 0]:
        mean_rdf.plot(structure, label=f"density {density:.2f}")

found = np.array(rows)
structure.legend()
for ax, column, name in (pressures, 1, "pressure"), (energies, 2, "potential energy per particle"):
    ax.plot(PUBLISHED[:, 0], PUBLISHED[:, column], "k", label="Thol et al.")
    ax.plot(found[:, 0], found[:, column], "o", label="Doppio")
    ax.set(xlabel="density", ylabel=name)
    ax.legend()
figure.savefig("lennard_jones.png")
