"""How the size of a polymer grows with its length, with and without excluded volume."""

import matplotlib.pyplot as plt
import numpy as np
import numpy.typing as npt

import doppiomd
from doppiomd import interactions, polymer

SEED, CHAINS = 1, 24  # chains of each length
BONDS = np.array([4, 8, 16, 32, 64])
STIFFNESS, REST_LENGTH = 10.0, 1.0


def mean_squared_sizes(self_avoiding: bool) -> npt.NDArray[np.float64]:
    """The squared distance between the ends, with a row for each length and a column per chain."""
    system = doppiomd.System(box_l=[1000] * 3, time_step=0.05)  # so dilute that chains hardly meet
    spring = interactions.HarmonicBond(k=STIFFNESS, r_0=REST_LENGTH)
    system.bonded_inter.add(spring)
    ends = []
    for bonds in BONDS:
        pos = polymer.linear_polymer_positions(
            n_polymers=CHAINS, beads_per_chain=bonds + 1, bond_length=1.2, seed=100 * SEED + bonds
        )
        ids = system.part.add(pos=pos.reshape(-1, 3)).id.reshape(CHAINS, -1)
        system.part.add_bonds(spring, np.column_stack([ids[:, :-1].ravel(), ids[:, 1:].ravel()]))
        ends.append(ids[:, [0, -1]])
    if self_avoiding:
        system.non_bonded_inter[0, 0].hat.set_params(F_max=25.0, cutoff=1.0)

    # Friction only slows the chains down, and their equilibrium does not depend on it.
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=SEED)
    system.integrator.run(200)
    system.thermostat.set_langevin(kT=1.0, gamma=0.05)
    system.integrator.run(3000)

    beads = system.part.by_ids(np.ravel(ends))
    squares = []
    for _ in range(300):
        system.integrator.run(100)
        pos = beads.pos.reshape(len(BONDS), CHAINS, 2, 3)  # unfolded, so each chain is whole
        squares.append(np.sum((pos[:, :, 1] - pos[:, :, 0]) ** 2, axis=-1))
    return np.asarray(np.mean(squares, axis=0))


figure, ax = plt.subplots(figsize=(5.5, 3.8), layout="constrained")
print("chain          exponent  theory")
for name, self_avoiding, theory in ("ideal", False, 0.5), ("self-avoiding", True, 0.588):
    squares = mean_squared_sizes(self_avoiding)
    size = np.sqrt(squares.mean(axis=1))
    error = squares.std(axis=1, ddof=1) / np.sqrt(CHAINS) / (2 * size)  # chains are independent
    exponent = np.polyfit(np.log(BONDS), np.log(size), 1)[0]
    print(f"{name:14} {exponent:8.3f} {theory:7.3f}")

    points = ax.errorbar(
        BONDS, size, error, fmt="o", label=f"{name}: fitted $\\nu$ = {exponent:.3f}"
    )
    prefactor = np.exp(np.mean(np.log(size / BONDS**theory)))
    ax.loglog(
        BONDS, prefactor * BONDS**theory, color=points[0].get_color(), label=f"$\\nu$ = {theory}"
    )

ax.set(xlabel="bonds in a chain", ylabel="root mean square end-to-end distance")
ax.minorticks_off()
ax.set_xticks(BONDS, BONDS)
ax.set_yticks([2, 4, 8, 16], ["2", "4", "8", "16"])
ax.legend()
figure.savefig("polymer_scaling.png")
