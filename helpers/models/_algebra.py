"""Linear algebra that keeps its digits in any units, and knows when it cannot.

A *factor* of A is the upper triangle U with UᵀU = AᵀA.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack  # the usual wrappers cost more than a classroom-sized solve

from helpers import _Refusal
from helpers.models._checks import Array, Matrix, Vector

EPSILON = float(np.finfo(np.float64).eps)


def unit(values: ArrayLike) -> Array:
    """For a vector, or each column of a matrix, the power of two that scales it into (−2, 2).

    Dividing by a power of two changes units without rounding.
    """
    power: Array = np.ldexp(0.5, np.frexp(np.abs(values).max(axis=0))[1])
    return power


def length(values: Array) -> Array:
    """‖v‖ for a vector, or each row of a matrix, without squares that could overflow."""
    lengths: Array = np.hypot.reduce(values, axis=-1, initial=0.0)
    return lengths


def precise_product(A: Matrix, v: Vector) -> Vector:
    """A @ v with about ten more digits than usual, for A with entries in (−2, 2).

    Both are cut into a high, a middle and a low part. The first two are so short that their
    products add up without rounding, so only terms too small to matter are rounded.
    `np.longdouble` would be simpler, but is plain float64 on Windows and on Apple's processors.
    """

    def parts(values: Array, size: Array | float) -> tuple[Array, Array, Array]:
        # Adding a large number and taking it away again rounds off the low bits.
        large = size * 1.5 / EPSILON * cut
        high = values + large - large
        rest = values - high
        middle = rest + large * cut - large * cut
        return high, middle, rest - middle

    cut = 0.5 ** ((50 - len(v).bit_length()) // 2)
    v1, v2, v3 = parts(v, unit(v))
    products, rows = [], 1 + 2**15 // len(v)  # as many as fit in the processor's cache
    for start in range(0, len(A), rows):
        A1, A2, A3 = parts(A[start : start + rows], 1.0)
        products.append(A1 @ v1 + (A1 @ v2 + A2 @ v1) + (A1 @ v3 + A2 @ (v2 + v3) + A3 @ v))
    return np.concatenate(products)


def factor(A: Matrix) -> Matrix:
    """The factor from A = QU. Never forming AᵀA keeps twice the digits."""
    return np.asarray(np.linalg.qr(A, mode="r"))


def cholesky(gram: Matrix, worst: float) -> Matrix | None:
    """The factor straight from AᵀA, which is fast, or None if its condition number tops `worst`.

    A solve with it may be off by that number times 10⁻¹⁶, whatever the units of the columns.
    """
    if not 1e-280 < gram.diagonal().min() <= gram.diagonal().max() < 1e280:
        return None
    lengths = np.sqrt(gram.diagonal())
    correlations = gram / lengths / lengths[:, None]
    U, failed = lapack.dpotrf(correlations)
    if failed or lapack.dpocon(U, np.abs(correlations).sum(axis=0).max())[0] < 1 / worst:
        return None
    return np.asarray(U * lengths)


def solve(U: Matrix, b: Vector) -> Vector:
    """The solution of UᵀU v = b."""
    return np.asarray(lapack.dpotrs(U, b)[0])


def inverse(U: Matrix) -> Matrix:
    """U⁻¹, which times its own transpose is (AᵀA)⁻¹."""
    return np.asarray(lapack.dtrtri(U)[0])


def independent(U: Matrix, rows: int) -> bool:
    """Whether each column of A is further than rounding from the span of the others.

    That distance is one over the length of a row of U⁻¹. Comparing it with the column's own
    length makes units irrelevant.
    """
    if len(U) < U.shape[1] or not U.diagonal().all():
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        closeness = np.abs(length(U.T)[:, None] * inverse(U)).max()
    return bool(closeness * 4 * EPSILON * (len(U) + rows**0.5) < 1)


class CollinearityError(_Refusal):
    """The data cannot tell some columns apart."""


def no_unique_answer(X: Matrix, has_prior: bool) -> CollinearityError:
    rows, columns = X.shape
    if rows < columns:
        cause = f"X has more columns ({columns}) than rows ({rows})"
    elif not X.any(axis=0).all():
        cause = f"column {X.any(axis=0).argmin()} of X is all zeros"
    else:
        cause = "the columns of X are collinear (to rounding, one is a combination of the others)"
    if has_prior:
        return CollinearityError(
            f"The weights cannot be computed reliably: {cause}, and the prior is too wide to "
            "make up for it. Use a smaller alpha (a larger lambda), or standardise the columns."
        )
    return CollinearityError(
        f"There is no unique answer: {cause}. Drop the redundant columns, or put a prior on "
        "the weights and take the MAP estimate with fit_map."
    )
