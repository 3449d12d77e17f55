"""Triangular factors R with RᵀR = AᵀA, and whether they can be trusted.

LAPACK is called directly because SciPy's wrappers cost more than a classroom-sized solve.
"""

import numpy as np
from scipy.linalg import lapack

from helpers import _Refusal
from helpers.models._checks import Matrix, Vector
from helpers.models._floats import EPSILON


def triangle(A: Matrix) -> Matrix:
    """R from A = QR. Never forming AᵀA keeps twice the digits."""
    R: Matrix = lapack.dgeqrf(A, lwork=32 * A.shape[1])[0][: A.shape[1]]
    index = np.arange(A.shape[1])
    return R * (index[: len(R), None] <= index)


def inverse(R: Matrix, rows: int) -> Matrix | None:
    """R⁻¹, or None if a column of the matrix behind R is a combination of the others.

    The length of row j of R⁻¹ is one over the distance from column j to the span of the
    others. Comparing that distance with the column's own length makes units irrelevant.
    """
    if len(R) < R.shape[1]:
        return None
    root: Matrix
    root, singular = lapack.dtrtri(R)
    with np.errstate(over="ignore", invalid="ignore"):
        closeness = np.abs(np.hypot.reduce(R, axis=0)[:, None] * root).max()
    rounding = 4 * EPSILON * (len(R) + rows**0.5)
    return root if not singular and closeness * rounding < 1 else None


def cholesky(gram: Matrix, worst: float) -> Matrix | None:
    """R straight from AᵀA, which is fast, or None if its condition number is above `worst`.

    A solve with it may be off by that number times 10⁻¹⁶, whatever the units of the columns.
    """
    diagonal = gram.diagonal()
    if not 1e-280 < diagonal.min() <= diagonal.max() < 1e280:
        return None
    lengths = np.sqrt(diagonal)
    correlations = gram / lengths / lengths[:, None]
    R: Matrix
    R, failed = lapack.dpotrf(correlations)
    if failed or lapack.dpocon(R, np.abs(correlations).sum(axis=0).max())[0] < 1 / worst:
        return None
    return R * lengths


def solve(R: Matrix, b: Vector) -> Vector:
    """The solution of RᵀR v = b."""
    v: Vector = lapack.dpotrs(R, b)[0]
    return v


def no_unique_answer(X: Matrix, has_prior: bool) -> _Refusal:
    """The error for columns that the data cannot tell apart."""
    rows, columns = X.shape
    if rows < columns:
        cause = f"X has more columns ({columns}) than rows ({rows})"
    elif not X.any(axis=0).all():
        cause = f"column {X.any(axis=0).argmin()} of X is all zeros"
    else:
        cause = "the columns of X are collinear (to rounding, one is a combination of the others)"
    if has_prior:
        return _Refusal(
            f"The weights cannot be computed reliably: {cause}, and the prior is too wide to "
            "make up for it. Use a smaller alpha (a larger lambda), or standardise the columns."
        )
    return _Refusal(
        f"There is no unique answer: {cause}. Drop the redundant columns, or put a prior on "
        "the weights and take the MAP estimate with fit_map."
    )
