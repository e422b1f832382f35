"""Sparse matrices that multiply on the host or on a GPU."""

from typing import Any

import numpy as np
import numpy.typing as npt

from doppiomd import _dlpack, _optional
from doppiomd._objects import ScriptObject
from doppiomd._types import Floats

__all__ = ["Operator"]

_Indices = npt.NDArray[np.signedinteger[Any]]


class Operator(ScriptObject, table="Operator", private=["multiply", "multiply_on_device"]):
    """A square sparse matrix of float64, which stays where it was built.

    `Operator(size, rows, columns, values, format="csr", context=None)` makes one from its entries,
    on the GPU of `context` or else on the host. SciPy takes it wherever it takes a LinearOperator.
    """

    __slots__ = ("_results", "_transposed")
    _results: _dlpack.Results
    _transposed: "Operator"

    dtype = np.dtype(np.float64)
    ndim = 2
    __array_ufunc__ = None  # so that NumPy leaves `array @ operator` to this class

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and columns, which are equal."""
        size = self.size
        return size, size

    @property
    def T(self) -> "Operator":
        """The transpose, which is made once, and multiplies as this one does."""
        known: Operator | None = getattr(self, "_transposed", None)
        if known is None or known.get_params() != self.get_params():
            self._transposed = self.transpose()
        return self._transposed

    def arrays(
        self, base: int = 0, triangle: str | None = None
    ) -> tuple[_Indices, _Indices, Floats]:
        """Copies of the row starts (CSR) or rows (COO), the columns and the values.

        The indices count from `base`. A `triangle`, "lower" or "upper", includes the diagonal.
        """
        rows, columns, values = self._arrays(base, triangle)
        index = f"int{self.index_bits}"
        return rows.astype(index, copy=False), columns.astype(index, copy=False), values

    def to_scipy(self) -> Any:
        """A copy, as a `csr_array` or a `coo_array`."""
        sparse = _optional.imported("scipy.sparse", "to_scipy()")
        rows, columns, values = self.arrays()
        if self.format == "csr":
            return sparse.csr_array((values, columns, rows), self.shape)
        return sparse.coo_array((values, (rows, columns)), self.shape)

    def __matmul__(self, operand: Any) -> Any:
        """A NumPy array, or for a DLPack array on a GPU, a DLPack tensor there."""
        if not isinstance(operand, np.ndarray) and hasattr(operand, "__dlpack__"):
            if (device := _dlpack.device_of(operand)) is not None:
                return self._times_device_array(operand, device)
            operand = np.from_dlpack(operand)
        operand = np.asarray(operand)
        if np.iscomplexobj(operand):
            return self._multiply(operand.real) + 1j * self._multiply(operand.imag)
        return self._multiply(operand)

    def __rmatmul__(self, operand: npt.ArrayLike) -> Any:
        return (self.T @ np.asarray(operand).T).T

    def matvec(self, operand: Any) -> Any:
        """The same as `@`, by the name that SciPy uses."""
        return self @ operand

    def rmatvec(self, operand: Any) -> Any:
        """The product of the transpose."""
        return self.T @ operand

    matmat, rmatmat = matvec, rmatvec

    def __repr__(self) -> str:
        return f"Operator(shape={self.shape}, nnz={self.nnz}, format={self.format!r})"

    def _times_device_array(self, operand: object, device: int) -> _dlpack.Tensor:
        if device != (own := self.device):
            place = "the host" if own is None else f"GPU {own}"
            raise ValueError(f"the operand is on GPU {device}, but the operator is on {place}")
        stream = self.stream
        x = _dlpack.Foreign(operand, stream)
        if x.dtype != "float64":
            raise TypeError(f"an operand on a GPU must be of float64, not {x.dtype}")
        if len(x.shape) not in (1, 2) or x.shape[0] != self.size:
            raise ValueError(
                f"the operand must be a vector or a matrix with {self.size} rows, "
                f"not of shape {x.shape}"
            )
        # A stride means nothing along an axis with one element, or in an empty array.
        strides = [
            s if n > 1 and 0 not in x.shape else 1 for n, s in zip(x.shape, x.strides, strict=True)
        ]
        if min(strides) < 1:
            raise ValueError(f"an operand on a GPU needs positive strides, not {x.strides}")
        width = x.shape[1] if len(x.shape) == 2 else 1

        results: _dlpack.Results | None = getattr(self, "_results", None)
        if results is None or (results.device, results.stream) != (device, stream):
            results = self._results = _dlpack.Results(device, stream)
        return results.compute(
            x.shape, x, lambda y: self._multiply_on_device(x.address, y, width, *strides)
        )
