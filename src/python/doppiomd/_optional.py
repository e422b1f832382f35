"""Packages that only some functions need, and that are imported when these are called."""

import importlib
from typing import Any


def imported(module: str, user: str) -> Any:
    """If it is not installed, the error says that `user` needs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise ModuleNotFoundError(f"{user} needs {package}: pip install {package}") from error
