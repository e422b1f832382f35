"""Thermostats."""

from typing import Any

import numpy as np

from doppiomd._objects import ScriptObject, SystemMember

__all__ = ["Brownian", "DPDThermostat", "IsotropicNpt", "Langevin", "ThermalizedBond", "Thermostat"]


class Langevin(ScriptObject, table="Langevin"):
    __slots__ = ()


class Brownian(ScriptObject, table="Brownian"):
    __slots__ = ()


class IsotropicNpt(ScriptObject, table="IsotropicNpt"):
    __slots__ = ()


class DPDThermostat(ScriptObject, table="DPDThermostat"):
    __slots__ = ()


class ThermalizedBond(ScriptObject, table="ThermalizedBondThermostat"):
    __slots__ = ()


_VIEWS = {
    "langevin": Langevin,
    "brownian": Brownian,
    "npt_iso": IsotropicNpt,
    "dpd": DPDThermostat,
    "thermalized_bond": ThermalizedBond,
}
_SETTERS = {
    "LANGEVIN": "set_langevin",
    "BROWNIAN": "set_brownian",
    "NPT_ISO": "set_npt",
    "DPD": "set_dpd",
}


class Thermostat(SystemMember, table="Thermostat"):
    __slots__ = (*_VIEWS, "_suspended", "_had_bonds")

    langevin: Langevin
    brownian: Brownian
    npt_iso: IsotropicNpt
    dpd: DPDThermostat
    thermalized_bond: ThermalizedBond

    def __init__(self, system: ScriptObject) -> None:
        self._construct(system)
        self._suspended: list[dict[str, Any]] | None = None
        self._had_bonds = False
        for name, view in _VIEWS.items():
            object.__setattr__(self, name, view(system))

    def _active_views(self) -> dict[str, ScriptObject]:
        return {name: view for name in _VIEWS if (view := getattr(self, name)).is_active}

    def _shown_params(self) -> dict[str, Any]:
        return self.get_params() | self._active_views()

    def _active(self) -> list[dict[str, Any]]:
        states = []
        for kind in _SETTERS:
            state = getattr(self, kind.lower()).get_params()
            if state.pop("is_active"):
                state["counter"] = state.pop("philox_counter")
                plain = {key: np.asarray(value).tolist() for key, value in state.items()}
                states.append({"type": kind, "kT": self.kT} | plain)
        return states

    def get_state(self) -> list[dict[str, Any]]:
        """A dict for each active thermostat, or `[{"type": "OFF"}]`."""
        return self._active() or [{"type": "OFF"}]

    def suspend(self) -> None:
        """Switches all off, until `recover`."""
        self._suspended, self._had_bonds = self._active(), self.thermalized_bond.is_active
        self.turn_off()

    def recover(self) -> None:
        """Goes back to the thermostats that `suspend` found."""
        if self._suspended is None:
            raise RuntimeError("there is nothing to recover: suspend() has not been called")
        self.turn_off()
        for state in self._suspended:
            keywords = {key: state[key] for key in state.keys() - {"type", "counter"}}
            getattr(self, _SETTERS[state["type"]])(**keywords)
        if self._had_bonds:
            self.set_thermalized_bond()
