"""Thermostats."""

from typing import Any

from doppiomd._objects import ScriptObject

__all__ = ["Langevin", "Thermostat"]


class Langevin(ScriptObject, table="Langevin"):
    __slots__ = ()


class Thermostat(ScriptObject, table="Thermostat"):
    __slots__ = ("langevin",)

    langevin: Langevin

    def __init__(self, system: ScriptObject) -> None:
        self._construct(system)
        object.__setattr__(self, "langevin", Langevin(system))

    def get_state(self) -> list[dict[str, Any]]:
        """A dict for each active thermostat, or `[{"type": "OFF"}]`."""
        langevin = self.langevin
        if not langevin.is_active:
            return [{"type": "OFF"}]
        state = {
            "type": "LANGEVIN",
            "kT": self.kT,
            "gamma": langevin.gamma.tolist(),
            "gamma_rotation": langevin.gamma_rotation.tolist(),
            "act_on_virtual": langevin.act_on_virtual,
            "seed": langevin.seed,
            "counter": langevin.philox_counter,
        }
        return [state]
