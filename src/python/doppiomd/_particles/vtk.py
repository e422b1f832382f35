"""Positions and velocities in VTK's legacy text format."""

from pathlib import Path

import numpy as np

from doppiomd._particles.slice import ParticleSlice
from doppiomd._types import AnyPath


def write(path: AnyPath, particles: ParticleSlice) -> None:
    positions, velocities = particles.pos_folded, particles.v
    with Path(path).open("w") as file:
        file.write("# vtk DataFile Version 2.0\nparticles\nASCII\nDATASET UNSTRUCTURED_GRID\n")
        file.write(f"POINTS {len(particles)} double\n")
        np.savetxt(file, positions, "%.17g")
        file.write(f"POINT_DATA {len(particles)}\n")
        file.write("SCALARS velocity double 3\nLOOKUP_TABLE default\n")
        np.savetxt(file, velocities, "%.17g")
