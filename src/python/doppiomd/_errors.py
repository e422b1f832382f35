"""The exceptions that are Doppio's own."""


class SimulationError(RuntimeError):
    """Something went wrong while forces were evaluated or the system was integrated.

    A bond broke, say, or a force was not finite. The System stays usable.
    """

    __module__ = "doppiomd"


class ArgumentError(RuntimeError, ValueError, TypeError):
    """An argument is missing, unknown or of the wrong type.

    Python raises TypeError for this, ESPResSo 4.2 ValueError and later versions RuntimeError.
    Scripts may catch any of them.
    """

    __module__ = "doppiomd"
