"""The lowest eigenpairs of a symmetric Operator on the host, through SciPy."""

from typing import Any

import numpy as np

from doppiomd import _optional
from doppiomd._types import Floats
from doppiomd.sparse import Operator

_LARGEST_DENSE = 1000


def _scipy(module: str) -> Any:
    return _optional.imported(f"scipy.{module}", "normal_modes() on the host")


def lowest_eigenpairs(
    operator: Operator, count: int, tolerance: float, max_iterations: int
) -> tuple[Floats, Floats] | None:
    """None if ARPACK gives up, as it does where the lowest eigenvalues are very close."""
    dense, size = _scipy("linalg"), operator.size
    if count > size:
        raise ValueError(f"k must be between 1 and {size}, not {count}")
    matrix = operator.to_scipy()
    if size > max(_LARGEST_DENSE, 8 * count):
        try:
            return _by_lanczos(matrix, count, tolerance, max_iterations)
        except _scipy("sparse.linalg").ArpackError:
            return None
    values, vectors = dense.eigh(matrix.toarray(), subset_by_index=(0, count - 1))
    return values, vectors


def _by_lanczos(
    matrix: Any, count: int, tolerance: float, max_iterations: int
) -> tuple[Floats, Floats]:
    """Lanczos' method may miss copies of a degenerate eigenvalue, so it searches on outside of what
    it has found, until there is nothing lower."""
    norm = float(abs(matrix).sum(axis=1).max())
    if norm == 0:
        return np.zeros(count), np.eye(matrix.shape[0], count)
    matrix, rng = matrix / norm, np.random.default_rng(1)
    values, vectors = np.empty(0), np.empty((matrix.shape[0], 0))
    wanted = count
    while True:
        more_values, more = _search(matrix, vectors, wanted, tolerance, max_iterations, rng)
        is_lower = more_values < (values[-1] - tolerance if len(values) else np.inf)
        if not is_lower.any():
            return norm * values, vectors
        # One vector shows whether any are missing. If so, there may be many.
        wanted = 1 if len(values) == 0 else count
        basis = np.linalg.qr(np.hstack([vectors, more[:, is_lower]]))[0]
        values, turn = np.linalg.eigh(basis.T @ (matrix @ basis))
        values, vectors = values[:count], basis @ turn[:, :count]


def _search(
    matrix: Any,
    known: Floats,
    count: int,
    tolerance: float,
    max_iterations: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The lowest pairs orthogonal to `known`, of a matrix whose eigenvalues are within [-1, 1]."""
    linalg = _scipy("sparse.linalg")

    # ARPACK's tolerance is relative to each eigenvalue, and so could not be met by a zero mode.
    # This maps the spectrum to [1, 3], with the lowest on top, and what is known to below that.
    def flipped(x: Floats) -> Floats:
        product: Floats = 2 * x - matrix @ x - 3 * known @ (known.T @ x)
        return product

    values, vectors = linalg.eigsh(
        linalg.LinearOperator(matrix.shape, flipped, dtype=float),
        count,
        which="LA",
        v0=rng.normal(size=matrix.shape[0]),
        ncv=2 * count + 60,
        tol=tolerance / 10,
        maxiter=3 * max_iterations,
    )
    return 2 - values, vectors
