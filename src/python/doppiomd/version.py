"""The version of Doppio.

Scripts and libraries choose between ESPResSo's spellings by these numbers. So while the package
goes by the name `espressomd`, they are those of the interface that it follows, 4.3.
`doppiomd.__version__` is always Doppio's own.
"""

import sys

from doppiomd._build import build

__all__ = ["friendly", "git_branch", "git_commit", "git_state", "major", "minor", "version"]


def version() -> tuple[int, ...]:
    """The numbers of the version, the major one first."""
    if sys.modules.get("espressomd") is sys.modules["doppiomd"]:
        return (4, 3)
    return tuple(map(int, build.version.split(".")))


def major() -> int:
    """The first number of `version()`."""
    return version()[0]


def minor() -> int:
    """The second number of `version()`."""
    return version()[1]


def friendly() -> str:
    """The numbers of `version()`, joined by dots."""
    return ".".join(map(str, version()))


def git_branch() -> str:
    """Empty, for unknown: a build does not record where its source came from."""
    return ""


def git_commit() -> str:
    """Empty, for unknown."""
    return ""


def git_state() -> str:
    """Empty, for unknown."""
    return ""
