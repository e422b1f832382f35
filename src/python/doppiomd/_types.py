"""Names for the annotations that many modules have."""

import os

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float64]
Integers = npt.NDArray[np.int64]
AnyPath = str | os.PathLike[str]
