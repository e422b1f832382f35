"""Writers of trajectories."""

from doppiomd.io.writer import h5md, vtf

__all__ = ["h5md", "vtf"]
