"""A DPD fluid between two walls: sheared by one of them, then driven by a body force."""

import numpy as np
import numpy.typing as npt

import doppiomd
from doppiomd import accumulators, boundaries, observables

WIDTH, HEIGHT, DENSITY, SLICES, SPEED = 5.0, 10.0, 3.0, 10, 5.0

system = doppiomd.System(box_l=[WIDTH, WIDTH, HEIGHT], time_step=0.02)
system.boundaries["z"] = boundaries.NoSlip()
count = int(DENSITY * system.volume())
fluid = system.part.add(pos=np.random.default_rng(1).uniform(0, system.box_l, (count, 3)))
system.thermostat.set_dpd(kT=1.0, seed=1)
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


def steady_flow() -> npt.NDArray[np.float64]:
    system.integrator.run(2000)
    average = accumulators.MeanVarianceCalculator(obs=flux, delta_N=5)
    system.auto_update_accumulators.add(average)
    system.integrator.run(4000)
    system.auto_update_accumulators.clear()
    return np.asarray(average.mean()[0, 0, :, 0] / DENSITY)


system.boundaries["z+"] = boundaries.Velocity(velocity=[SPEED, 0, 0])
couette = steady_flow()

system.boundaries["z+"] = boundaries.NoSlip()
fluid.ext_force = [0.15, 0, 0]
poiseuille = steady_flow()

z = (np.arange(SLICES) + 0.5) * HEIGHT / SLICES
line = np.polynomial.Polynomial.fit(z, couette, 1)(z)
parabola = np.polynomial.Polynomial.fit(z, poiseuille, 2)(z)
print("   z  Couette   line  Poiseuille  parabola")
for row in zip(z, couette, line, poiseuille, parabola, strict=True):
    print("{:4.1f} {:8.3f} {:6.3f} {:11.3f} {:9.3f}".format(*row))
