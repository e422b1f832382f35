"""The titration of a weak polyacid in salt, at constant pH.

Each charge on the chain makes the next one dearer. So the chain is less ionised than a lone acid
group, which follows Henderson and Hasselbalch, and it stretches as the pH rises.
"""

import itertools

import matplotlib.pyplot as plt
import numpy as np
import numpy.typing as npt

import doppiomd
from doppiomd import accumulators, electrostatics, interactions, observables, polymer
from doppiomd.reaction_methods import ConstantpHEnsemble

ACID, BASE, CATION, ANION = range(4)
CHARGES = {ACID: 0.0, BASE: -1.0, CATION: 1.0, ANION: -1.0}
SEED = 1
LENGTH, SALT_PAIRS, EDGE, PK_A = 20, 30, 30.0, 4.88

system = doppiomd.System(box_l=[EDGE] * 3, time_step=0.01)
bond = interactions.FeneBond(k=30, d_r_max=1.5)
system.bonded_inter.add(bond)
(beads,) = polymer.linear_polymer_positions(
    n_polymers=1, beads_per_chain=LENGTH, bond_length=0.97, min_distance=0.9, seed=SEED
)
chain = system.part.add(pos=beads, type=np.full(LENGTH, ACID))
system.part.add_bonds(bond, np.column_stack([chain.id[:-1], chain.id[1:]]))
system.part.add(
    pos=np.random.default_rng(SEED).uniform(0, EDGE, (2 * SALT_PAIRS, 3)),
    type=[CATION, ANION] * SALT_PAIRS,
    q=[1, -1] * SALT_PAIRS,
)
for a, b in itertools.combinations_with_replacement(CHARGES, 2):
    system.non_bonded_inter[a, b].wca.set_params(epsilon=1, sigma=1)

system.integrator.set_steepest_descent(f_max=0, gamma=0.01, max_displacement=0.01)
system.integrator.run(200)
system.integrator.set_vv()
system.thermostat.set_langevin(kT=1.0, gamma=0.5, seed=SEED)

# The ion that keeps the box neutral is the salt's cation: real protons are far too dilute here.
titration = ConstantpHEnsemble(kT=1.0, exclusion_range=1.0, seed=SEED, constant_pH=PK_A)
titration.add_reaction(
    gamma=10**-PK_A, reactant_types=[ACID], product_types=[BASE, CATION], default_charges=CHARGES
)


def titrate(pH: float) -> tuple[float, float, float]:
    """The degree of ionisation, its error, and the distance between the ends of the chain."""
    titration.constant_pH = pH
    ionised = accumulators.MeanVarianceCalculator(obs=observables.ParticleCount(types=[BASE]))
    sizes = []
    for sweep in range(-40, 400):  # the first are not counted
        titration.reaction(steps=2 * LENGTH)
        system.integrator.run(100)
        if sweep >= 0:
            ionised.update()
            sizes.append(system.analysis.calc_re(0, 1, LENGTH)[0])
    degree, error = ionised.mean().item() / LENGTH, ionised.blocking_error().item() / LENGTH
    return degree, error, float(np.mean(sizes))


def henderson_hasselbalch(pH: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    return np.asarray(1 / (1 + 10 ** (PK_A - pH)))


pH = PK_A + np.arange(-1.0, 4.0)
# Until there is a solver the charges do not interact, and each group is on its own.
alone, alone_error, alone_size = np.transpose([titrate(each) for each in pH])
system.electrostatics.solver = electrostatics.P3M(prefactor=2.0, accuracy=1e-3, verbose=False)
coupled, error, size = np.transpose([titrate(each) for each in pH])

print("   pH  ideal  without Coulomb  with Coulomb  error  end to end")
for row in zip(pH, henderson_hasselbalch(pH), alone, coupled, error, size, strict=True):
    print("{:5.2f} {:6.3f} {:16.3f} {:13.3f} {:6.3f} {:11.2f}".format(*row))

figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.4), layout="constrained")
fine = np.linspace(pH[0] - 0.5, pH[-1] + 0.5, 200)
left.plot(fine, henderson_hasselbalch(fine), "k", label="Henderson-Hasselbalch")
left.errorbar(pH, alone, alone_error, fmt="o", label="without Coulomb")
left.errorbar(pH, coupled, error, fmt="s:", label="with Coulomb")
left.set(xlabel="pH", ylabel="degree of ionisation")
left.legend(fontsize="small")
right.plot(pH, alone_size, "o:", pH, size, "s:")
right.set(xlabel="pH", ylabel="end-to-end distance")
figure.savefig("titration.png")
