"""The package under ESPResSo's name."""

import importlib
import sys
from pathlib import Path


def install_espressomd_alias() -> None:
    """Makes `espressomd` another name for `doppiomd`, as the `doppio` command does.

    It is for notebooks and plain Python. Call it before `espressomd` is imported.
    """
    if (present := sys.modules.get("espressomd")) is None:
        sys.path.insert(0, str(Path(__file__).parent / "_alias"))
        importlib.import_module("espressomd")
    elif present is not sys.modules["doppiomd"]:
        raise RuntimeError("another espressomd is imported already; restart Python or the kernel")
