"""The lowest vibrations of a Lennard-Jones crystal, beside those of lattice dynamics."""

import numpy as np

import doppiomd

CELLS, MASS = 5, 2.0
NEAREST = 2 ** (1 / 6)  # the minimum of the potential, where its curvature is 72 / NEAREST^2
EDGE = np.sqrt(2) * NEAREST

system = doppiomd.System(box_l=[CELLS * EDGE] * 3)
corners = np.indices((CELLS,) * 3).reshape(3, -1).T
sites = corners[:, None] + np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2
system.part.add(pos=EDGE * sites.reshape(-1, 3), mass=np.full(4 * CELLS**3, MASS))
system.non_bonded_inter[0, 0].lennard_jones.set_params(epsilon=1, sigma=1, cutoff=1.3, shift="auto")

hessian = system.analysis.hessian()
shift = np.tile([1.0, 0.0, 0.0], len(system.part))
print(f"{hessian}; a translation meets forces of {np.abs(hessian @ shift).max():.0e}")

# Three translations, then the longest waves along the three axes of the cube.
squares, modes = system.analysis.normal_modes(15)
transverse = 2 * np.sqrt(72 / NEAREST**2 / MASS) * np.sin(np.pi / (2 * CELLS))
print("mode  frequency    theory")
for mode, square in enumerate(squares):
    print(f"{mode:4} {np.sqrt(abs(square)):10.5f} {0 if mode < 3 else transverse:9.5f}")
