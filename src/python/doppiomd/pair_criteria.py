"""When two particles count as linked, for `cluster_analysis`."""

from typing import TYPE_CHECKING

from doppiomd import _live_systems
from doppiomd._objects import WritableObject, make_family
from doppiomd._particles.reference import ParticleReference, id_of
from doppiomd._refusals import stand_ins

if TYPE_CHECKING:
    from doppiomd.system import System


class PairCriterion(WritableObject):
    """The base of the criteria."""

    __slots__ = ()

    def decide(
        self,
        p1: ParticleReference | int,
        p2: ParticleReference | int,
        system: "System | None" = None,
    ) -> bool:
        """For two handles, or for two ids in `system`, which is by default the newest."""
        if isinstance(p1, ParticleReference) != isinstance(p2, ParticleReference):
            raise ValueError("decide() takes two particles or two ids")
        if isinstance(p1, ParticleReference):
            system = p1._list._system
        ids = id_of(p1, "p1"), id_of(p2, "p2")
        return bool(self._decide(_live_systems.given_or_newest(system), *ids))


_CLASSES = make_family("criterion", PairCriterion, private=["decide", "clusters"])
globals().update(_CLASSES)

__all__ = ["PairCriterion"]
__all__.extend(_CLASSES)

__getattr__ = stand_ins(__name__, __all__)
