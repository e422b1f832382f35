"""Packages that only some functions need, and that are imported when these are called."""

import importlib
from typing import Any


def imported(module: str, user: str) -> Any:
    """If it is not installed, the error says that `user` needs it."""
    package = module.partition(".")[0]
    try:
        importlib.import_module(package)
        return importlib.import_module(module)
    except ImportError as error:
        raise ModuleNotFoundError(f"{user} needs {package}: pip install {package}") from error
