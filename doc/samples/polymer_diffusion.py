"""The diffusion of short chains from a correlator, beside the value of the Rouse model."""

import numpy as np

import doppiomd
from doppiomd import accumulators, observables

CHAINS = 40  # of each length
LENGTHS = 2, 4, 8, 16
KT, FRICTION = 1.0, 1.0

system = doppiomd.System(box_l=[40] * 3, time_step=0.02)
spring = doppiomd.interactions.HarmonicBond(k=30.0, r_0=1.0)
system.bonded_inter.add(spring)

# The beads feel only their springs and the solvent's friction, as Rouse assumes.
chains = {}
for length in LENGTHS:
    pos = doppiomd.polymer.linear_polymer_positions(
        n_polymers=CHAINS, beads_per_chain=length, bond_length=1.0, seed=length
    )
    ids = chains[length] = system.part.add(pos=pos.reshape(-1, 3)).id.reshape(CHAINS, length)
    system.part.add_bonds(spring, np.column_stack([ids[:, 1:].ravel(), ids[:, :-1].ravel()]))

system.thermostat.set_langevin(kT=KT, gamma=FRICTION, seed=42)
system.integrator.run(1000)


def follow_centre(chain: list[int]) -> accumulators.Correlator:
    correlator = accumulators.Correlator(
        obs1=observables.ComPosition(ids=chain),
        corr_operation="square_distance_componentwise",
        tau_lin=16,
        tau_max=20.0,
        delta_N=50,
    )
    system.auto_update_accumulators.add(correlator)
    return correlator


correlators = {length: [follow_centre(chain) for chain in ids] for length, ids in chains.items()}
system.integrator.run(50_000)

print(f"{'beads':>5} {'D':>8} {'error':>8} {'Rouse':>8}")
for length, of_chains in correlators.items():
    for correlator in of_chains:
        correlator.finalize()
    # Once the velocity is forgotten, after a few mass / friction, each axis spreads as 2 D t.
    times = of_chains[0].lag_times()
    is_diffusive = (times >= 5 / FRICTION) & (times <= 20)
    spreads = np.array([correlator.result().mean(axis=1) for correlator in of_chains])
    diffusion = np.polyfit(times[is_diffusive], spreads.T[is_diffusive], 1)[0] / 2
    error = diffusion.std(ddof=1) / np.sqrt(CHAINS)
    print(f"{length:5} {diffusion.mean():8.4f} {error:8.4f} {KT / (FRICTION * length):8.4f}")
