"""Pictures, drawn with matplotlib: `pip install matplotlib`, or Doppio's extra `plot`.

Each function draws into `ax`, by default that of a new figure, and returns it.
"""

from doppiomd.plotting._potentials import pair_potential
from doppiomd.plotting._snapshot import snapshot

__all__ = ["pair_potential", "snapshot"]
