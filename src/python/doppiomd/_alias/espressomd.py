"""Makes `espressomd` and its submodules other names for `doppiomd` and its submodules.

`install_espressomd_alias` puts this folder on sys.path, which multiprocessing hands on to the
processes that it spawns.
"""

import importlib
import importlib.abc
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

import doppiomd


def real_name(alias: str) -> str:
    return "doppiomd" + alias.removeprefix("espressomd")


class AliasImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Without it, Python would find each submodule's file and run it a second time."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.startswith("espressomd.") and importlib.util.find_spec(real_name(name)):
            return ModuleSpec(name, self)
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(real_name(module.__name__))


sys.meta_path.insert(0, AliasImporter())
sys.modules["espressomd"] = doppiomd
