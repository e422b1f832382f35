"""A small PyTorch network learns a double well, and then drives the particles in its place.

It runs where the particles are: with `doppio --acceleration gpu-cuda`, on the GPU.
"""

import numpy as np
import torch

import doppiomd
from doppiomd.callbacks import Frame

CENTRE, COUNT = 5.0, 2000

torch.manual_seed(1)
layers = torch.nn.Linear(1, 24), torch.nn.Softplus(beta=3), torch.nn.Linear(24, 1)
model = torch.nn.Sequential(*layers).double()
grid = torch.linspace(-1.9, 1.9, 200, dtype=torch.float64)[:, None]
well = 1.5 * (grid**2 - 1) ** 2 + 0.5 * grid
optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
for _ in range(1500):
    optimiser.zero_grad()
    ((model(grid) - well) ** 2).mean().backward()
    optimiser.step()


def learned(frame: Frame) -> None:
    x = (frame.pos[:, :1] - CENTRE).requires_grad_()
    energy = model.to(x.device)(x).sum()
    frame.f[:, :1] -= torch.autograd.grad(energy, x)[0]
    frame.energy += energy


system = doppiomd.System(box_l=[2 * CENTRE] * 3, time_step=0.02)
particles = system.part.add(pos=np.full((COUNT, 3), CENTRE))
system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
system.callbacks.add("well", learned, arrays="torch")
system.integrator.run(1500)

shares = []
for _ in range(30):
    system.integrator.run(50)
    with system.part.lease("pos") as pos:
        shares.append((torch.from_dlpack(pos)[:, 0] < CENTRE).double().mean().item())

weights = torch.exp(-well)
print(f"share in the lower well: {np.mean(shares):.3f}")
print(f"Boltzmann: {weights[grid < 0].sum() / weights.sum():.3f}")
