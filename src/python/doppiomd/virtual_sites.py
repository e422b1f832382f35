"""The values of `system.virtual_sites`. Until one is assigned, sites follow in every respect."""

import weakref
from typing import TYPE_CHECKING

from doppiomd._arguments import checked, require
from doppiomd._refusals import stand_ins

if TYPE_CHECKING:
    from doppiomd.system import System

__all__ = ["VirtualSitesOff", "VirtualSitesRelative"]
if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = stand_ins(__name__, __all__)


class VirtualSitesOff:
    """Leaves virtual sites where they are. `override_cutoff_check` is only stored."""

    __slots__ = ("_have_quaternion", "_systems", "override_cutoff_check")

    @checked
    def __init__(self, have_quaternion: bool = False, override_cutoff_check: bool = False) -> None:
        self._systems: list[weakref.ref[System]] = []
        self.have_quaternion = have_quaternion
        # Only stored: a site may be at any distance on any number of ranks.
        self.override_cutoff_check = override_cutoff_check

    @property
    def have_quaternion(self) -> bool:
        """Whether the orientation of a site follows too."""
        return self._have_quaternion

    @have_quaternion.setter
    def have_quaternion(self, follows: bool) -> None:
        require(follows, "have_quaternion", bool)
        self._have_quaternion = bool(follows)
        for system in (reference() for reference in self._systems):
            if system is not None and system.virtual_sites is self:
                system._site_rule = self._rule()

    def get_params(self) -> dict[str, bool]:
        """All parameters, by name."""
        return {name: getattr(self, name) for name in ("have_quaternion", "override_cutoff_check")}

    def set_params(self, **parameters: bool) -> None:
        """Sets any of the constructor's parameters."""
        for name, value in type(self)(**self.get_params() | parameters).get_params().items():
            setattr(self, name, value)

    def _rule(self) -> str:
        return "nothing"

    def _serve(self, system: "System") -> None:
        self._systems.append(weakref.ref(system))
        if system._site_rule != self._rule():  # else the forces stay current
            system._site_rule = self._rule()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(have_quaternion={self.have_quaternion})"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.have_quaternion, self.override_cutoff_check)


class VirtualSitesRelative(VirtualSitesOff):
    """Moves each virtual site with its reference. `override_cutoff_check` is only stored."""

    __slots__ = ()

    def _rule(self) -> str:
        return "position_and_orientation" if self.have_quaternion else "position"
