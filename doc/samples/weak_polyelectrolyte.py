"""The titration of a weak polyacid in salt, at constant pH.

Each charge on the chain makes the next one dearer. So the chain is less ionised than a lone acid
group, which follows Henderson and Hasselbalch, and it stretches as the pH rises.
"""

import itertools

import numpy as np

import doppiomd
from doppiomd import accumulators, electrostatics, interactions, observables, polymer
from doppiomd.reaction_methods import ConstantpHEnsemble

ACID, BASE, CATION, ANION = range(4)
CHARGES = {ACID: 0.0, BASE: -1.0, CATION: 1.0, ANION: -1.0}
LENGTH, SALT_PAIRS, EDGE, PK_A = 20, 30, 30.0, 4.88

system = doppiomd.System(box_l=[EDGE] * 3, time_step=0.01)
bond = interactions.FeneBond(k=30, d_r_max=1.5)
system.bonded_inter.add(bond)
(beads,) = polymer.linear_polymer_positions(
    n_polymers=1, beads_per_chain=LENGTH, bond_length=0.97, min_distance=0.9, seed=1
)
chain = system.part.add(pos=beads, type=np.full(LENGTH, ACID))
system.part.add_bonds(bond, np.column_stack([chain.id[:-1], chain.id[1:]]))
system.part.add(
    pos=np.random.default_rng(2).uniform(0, EDGE, (2 * SALT_PAIRS, 3)),
    type=[CATION, ANION] * SALT_PAIRS,
    q=[1, -1] * SALT_PAIRS,
)
for a, b in itertools.combinations_with_replacement(CHARGES, 2):
    system.non_bonded_inter[a, b].wca.set_params(epsilon=1, sigma=1)

system.integrator.set_steepest_descent(f_max=0, gamma=0.01, max_displacement=0.01)
system.integrator.run(200)
system.integrator.set_vv()
system.thermostat.set_langevin(kT=1.0, gamma=0.5, seed=3)
system.electrostatics.solver = electrostatics.P3M(prefactor=2.0, accuracy=1e-3, verbose=False)

# The ion that keeps the box neutral is the salt's cation: real protons are far too dilute here.
titration = ConstantpHEnsemble(kT=1.0, exclusion_range=1.0, seed=4, constant_pH=PK_A)
titration.add_reaction(
    gamma=10**-PK_A, reactant_types=[ACID], product_types=[BASE, CATION], default_charges=CHARGES
)

print("   pH  ionised  error  ideal  end to end")
for pH in PK_A + np.arange(-1, 4):
    titration.constant_pH = pH
    ionised = accumulators.MeanVarianceCalculator(obs=observables.ParticleCount(types=[BASE]))
    sizes = []
    for sweep in range(-20, 160):
        titration.reaction(steps=2 * LENGTH)
        system.integrator.run(50)
        if sweep >= 0:
            ionised.update()
            sizes.append(system.analysis.calc_re(0, 1, LENGTH)[0])
    degree, error = ionised.mean().item() / LENGTH, ionised.blocking_error().item() / LENGTH
    ideal = 1 / (1 + 10 ** (PK_A - pH))
    print(f"{pH:5.2f} {degree:8.3f} {error:6.3f} {ideal:6.3f} {np.mean(sizes):11.2f}")
