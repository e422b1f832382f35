"""The error of adding an actor twice."""

__all__ = ["ThereCanOnlyBeOne"]


class ThereCanOnlyBeOne(BaseException):
    """The solver is active already."""
