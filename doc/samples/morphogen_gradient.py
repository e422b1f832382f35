"""A layer of cells secretes a species, which diffuses through a tissue and decays on its way."""

import numpy as np

import doppiomd
from doppiomd import boundaries, fluxes

TISSUE, SOURCE = 0, 1
LENGTH, WIDTH, DENSITY, K, CUTOFF, DECAY = 12.0, 2.0, 64.0, 1.0, 1.0, 0.5

system = doppiomd.System(box_l=[LENGTH, WIDTH, WIDTH], time_step=0.05)
system.boundaries["x"] = boundaries.FreeSlip()
spacing = DENSITY ** (-1 / 3)
sites = (np.indices(np.rint(system.box_l / spacing).astype(int)).reshape(3, -1).T + 0.5) * spacing
cells = system.part.add(pos=sites, type=np.where(sites[:, 0] < CUTOFF, SOURCE, TISSUE))

system.species.add("signal", types=[TISSUE], constant_types=[SOURCE], decay=DECAY)
system.part.select(type=SOURCE).species["signal"] = 1.0
system.fluxes.add(fluxes.Secretion("signal", (SOURCE, TISSUE), k=K, cutoff=CUTOFF, target=0.0))
system.fluxes.add(fluxes.Fick("signal", (TISSUE, TISSUE), k=K, cutoff=CUTOFF))
system.fluxes.substeps = 2
system.integrator.run(400)

diffusion = 2 * np.pi * DENSITY * K * CUTOFF**5 / 315
x, signal = cells.pos[:, 0], cells.species["signal"]
middle = (x > 3) & (x < 8)
print("decay length:", f"{-1 / np.polyfit(x[middle], np.log(signal[middle]), 1)[0]:.3f}")
print("sqrt(D / decay):", f"{np.sqrt(diffusion / DECAY):.3f}")
