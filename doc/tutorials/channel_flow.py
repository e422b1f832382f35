"""A DPD fluid between two walls: sheared by one of them, then driven by a body force.

The first flow gives the viscosity and the slip length, and those predict the second.
"""

import matplotlib.pyplot as plt
import numpy as np
import numpy.typing as npt

import doppiomd
from doppiomd import accumulators, boundaries, observables

SEED = 1
WIDTH, HEIGHT, DENSITY, SLICES = 5.0, 10.0, 3.0, 10
SPEED, FORCE = 5.0, 0.15

system = doppiomd.System(box_l=[WIDTH, WIDTH, HEIGHT], time_step=0.01)
system.boundaries["z"] = boundaries.NoSlip()
count = int(DENSITY * system.volume())
fluid = system.part.add(pos=np.random.default_rng(SEED).uniform(0, system.box_l, (count, 3)))
system.thermostat.set_dpd(kT=1.0, seed=SEED)
system.non_bonded_inter[0, 0].dpd.set_params(
    weight_function=1,
    gamma=9.0,
    r_cut=1.0,
    trans_weight_function=1,
    trans_gamma=9.0,
    trans_r_cut=1.0,
)
flux = observables.FluxDensityProfile(
    ids=fluid.id,
    n_x_bins=1,
    min_x=0,
    max_x=WIDTH,
    n_y_bins=1,
    min_y=0,
    max_y=WIDTH,
    n_z_bins=SLICES,
    min_z=0,
    max_z=HEIGHT,
)


def steady_means(*quantities: observables.Observable) -> list[npt.NDArray[np.float64]]:
    system.integrator.run(8000)  # until the flow is steady
    averages = [accumulators.MeanVarianceCalculator(obs=each, delta_N=10) for each in quantities]
    for average in averages:
        system.auto_update_accumulators.add(average)
    system.integrator.run(16_000)
    system.auto_update_accumulators.clear()
    return [average.mean() for average in averages]


z = (np.arange(SLICES) + 0.5) * HEIGHT / SLICES

system.boundaries["z+"] = boundaries.Velocity(velocity=[SPEED, 0, 0])
current, kinetic, friction = steady_means(
    flux, observables.PressureTensor(), observables.DPDStress()
)
couette = current[0, 0, :, 0] / DENSITY
shear_rate = np.polyfit(z, couette, 1)[0]
viscosity = -(kinetic + friction)[2, 0] / shear_rate  # the flux along z of the momentum along x
slip = (SPEED / shear_rate - HEIGHT) / 2

system.boundaries["z+"] = boundaries.NoSlip()
fluid.ext_force = [FORCE, 0, 0]
(current,) = steady_means(flux)
poiseuille = current[0, 0, :, 0] / DENSITY

height = np.polynomial.Polynomial([0, 1])
line = shear_rate * (height + slip)
parabola = DENSITY * FORCE / (2 * viscosity) * (height * (HEIGHT - height) + slip * HEIGHT)

print(f"viscosity {viscosity:.3f}, slip length {slip:.3f}")
print("   z  Couette   line  Poiseuille  parabola")
for row in zip(z, couette, line(z), poiseuille, parabola(z), strict=True):
    print("{:4.1f} {:8.3f} {:6.3f} {:11.3f} {:9.3f}".format(*row))

figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.4), layout="constrained")
for ax, title, found, theory, label in (
    (left, "Couette", couette, line, "line of the fitted slope"),
    (right, "Poiseuille", poiseuille, parabola, "predicted parabola"),
):
    ax.plot(*theory.linspace(domain=(0, HEIGHT)), "k", label=label)
    ax.plot(z, found, "o", label="Doppio")
    ax.set(title=title, xlabel="z", ylabel="velocity along x", xlim=(0, HEIGHT), ylim=0)
    ax.legend()
figure.savefig("channel_flow.png")
