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


class UnknownPropertyError(ArgumentError, AttributeError):
    """Particles have no such property. ESPResSo updates a slice by assigning attributes."""


class ReadOnlyError(RuntimeError, AttributeError):
    """An attribute cannot be written. ESPResSo raises the first, and Python the second."""


class FileError(OSError, RuntimeError, ValueError):
    """A file cannot be read or written, or is not what it should be. The message names it.

    Python raises OSError or ValueError for this, and ESPResSo RuntimeError. Scripts may catch any.
    """

    __module__ = "doppiomd"


class GpuError(RuntimeError):
    """There is no usable GPU, or a call to CUDA or one of its libraries has failed.

    For a failed call, `library`, `call` and `status` say which and how. Otherwise they are None.
    """

    __module__ = "doppiomd.gpu"

    library: str | None = None
    call: str | None = None
    status: int | None = None


class GpuMemoryError(GpuError, MemoryError):
    """The memory of the GPU has run out."""
