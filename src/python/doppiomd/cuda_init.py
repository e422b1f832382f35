"""The GPUs of all ranks, and which each uses. The functions speak of those that rank 0 sees."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from doppiomd._objects import ScriptObject

__all__ = [
    "CudaInitHandle",
    "architectures",
    "device_count",
    "device_name",
    "gpu_available",
    "is_supported",
    "total_memory",
]


class CudaInitHandle(ScriptObject, table="CudaInitHandle"):
    __slots__ = ()

    @property
    def devices(self) -> list[int]:
        """The id of each rank's GPU.

        By default that is the rank's place among those of its host, modulo the devices that it
        sees. None restores the default.
        """
        return [int(device) for device in np.asarray(self._devices)]

    @devices.setter
    def devices(self, ids: Sequence[int] | None) -> None:
        self._devices = ids

    def _shown_params(self) -> dict[str, Any]:
        return {}  # to read them would start the driver

    def list_devices(self) -> dict[int, str]:
        """The names of the devices that rank 0 sees, by id."""
        return dict(enumerate(self._list_devices()))

    def list_devices_properties(self) -> dict[str, dict[int, dict[str, Any]]]:
        """Each physical GPU that some rank sees, by host and id."""
        hosts: dict[str, dict[int, dict[str, Any]]] = {}
        for host, device, name, capability, cores, memory in self._list_devices_properties():
            hosts.setdefault(host, {})[device] = {
                "name": name,
                "compute_capability": tuple(capability),
                "cores": cores,
                "total_memory": memory,
            }
        return hosts

    def list_ranks(self) -> list[dict[str, Any]]:
        """A row for each rank. Where it has no GPU, the last three values are None."""
        keys = ("rank", "host", "device", "uuid", "free_memory")
        return [dict(zip(keys, row, strict=True)) for row in self._list_ranks()]


_handle = CudaInitHandle()


def gpu_available() -> bool:
    """Whether every rank has a GPU that this build can use."""
    return bool(_handle.gpu_available())


def device_count() -> int:
    """Zero without a usable driver."""
    return int(_handle.device_count())


def device_name(id: int) -> str:
    """The model of the device with this id."""
    return str(_handle.device_name(id))


def total_memory(id: int) -> int:
    """In bytes."""
    return int(_handle.total_memory(id))


def architectures() -> list[tuple[int, int]]:
    """The compute capabilities that this build has code for."""
    return [(major, minor) for major, minor in _handle.architectures()]


def is_supported(id: int) -> bool:
    """Whether this build has code for the device, which is not selected by asking."""
    return bool(_handle.is_supported(id))
