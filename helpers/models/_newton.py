"""The parts of Newton's method for logistic regression, safe for any units and any overlap.

Row i of A is xᵢ, negated if its label is 0, so its *margin* mᵢ = aᵢᵀw is positive when it is
predicted right. The wrong label then has probability expit(−mᵢ), which keeps its digits where
1 − p would round to 0. With a prior, the climb is on Σ log expit(mᵢ) − ‖prior · w‖²/2.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit

from helpers.models import _algebra
from helpers.models._checks import Matrix, Vector

MAX_STEPS = 800  # a margin may grow by only 1 a step, and exp(−m) underflows near m = 745
TOO_FLAT = (
    "Newton's method did not converge: the likelihood is too flat near its maximum for "
    "floating point to locate it. Use fit_map with a moderate alpha."
)


class Step(NamedTuple):
    change: Vector  # of the weights
    gains: Vector  # of the margins
    factor: Matrix  # of the curvature


def signed_rows(X: Matrix, y: Vector, least_unit: float = 0.0) -> tuple[Matrix, Vector]:
    """A, with each column in a unit that brings it into (−2, 2), and those units."""
    A = np.empty(X.shape, order="F")  # NumPy is faster along long columns than short rows
    sizes = [np.full(X.shape[1], least_unit)]
    for rows in _blocks(A):
        A[rows] = X[rows]
        A[rows] *= 2 * y[rows, None] - 1
        sizes.append(np.abs(A[rows]).max(axis=0))
    units = _algebra.unit(sizes)
    A /= units
    return A, units


def step(A: Matrix, w: Vector, margins: Vector, prior: Vector | float = 0.0) -> Step | None:
    """The solution of curvature · change = gradient, or None if no curvature is left."""
    miss, prior_rows = expit(-margins), prior * np.eye(len(w))
    spread = np.sqrt(miss * expit(margins))  # √(p(1 − p))
    U = _algebra.cholesky(_gram(A, spread) + prior_rows**2, worst=1e8)
    times = np.matmul if U is not None else _algebra.precise_product
    if U is None:  # nearly singular: go the slow way, which keeps more digits
        U = _algebra.factor(np.vstack([spread[:, None] * A, prior_rows]))
        if not _algebra.independent(U, len(A)):
            if margins.any():
                return None
            raise _algebra.no_unique_answer(A, has_prior=bool(prior_rows.any()))
    change = _algebra.solve(U, times(A.T, miss) - prior**2 * w)
    return Step(change, times(A, change), U)


def negligible(step: Step, margins: Vector) -> bool:
    """Whether the top is reached. Under separation, every step adds 1 or more to some margin."""
    return bool((np.abs(step.gains) <= 1e-8 * (1 + np.abs(margins))).all())


def uphill(
    w: Vector, margins: Vector, step: Step, prior: Vector | float = 0.0
) -> tuple[Vector, Vector]:
    """The weights and margins after the step, which is halved until it goes uphill."""

    def height(share: float) -> float:
        penalty = ((prior * (w + share * step.change)) ** 2).sum() / 2
        return float(log_expit(margins + share * step.gains).sum() - penalty)

    # A step that moves no margin by more than 1.5 always does.
    share, reach = 1.0, np.abs(step.gains).max()
    while share * reach > 1.5 and height(share) < height(0) * (1 + 1e-12):
        share /= 2
    return w + share * step.change, margins + share * step.gains


def start(A: Matrix, prior: Vector | float = 0.0) -> tuple[Vector, Vector]:
    """Weights and margins to start from: zero, unless a sample of very many rows finds better.

    Steps on every 16th row are cheap, and so are steps on all rows with that sample's curvature.
    If those do not shrink fast, the sample misleads, as it does when the classes hardly overlap.
    """
    w = np.zeros(A.shape[1])
    zero = w, np.zeros(len(A))
    if len(A) < 2000 * len(w):
        return zero
    sample = np.asfortranarray(A[::16])
    for _ in range(5):
        miss = expit(-(sample @ w))
        curvature = 16 * _gram(sample, np.sqrt(miss * (1 - miss))) + prior**2 * np.eye(len(w))
        if (found := _algebra.cholesky(curvature, worst=1e8)) is None:
            return zero
        U = found
        w = w + _algebra.solve(U, 16 * miss @ sample - prior**2 * w)
    guess, reach = w, 8.0
    while reach > 1e-7:
        # (1 − tanh(m/2)) / 2 is expit(−m): faster, and precise enough for a start.
        pull = sum((1 - np.tanh(A[rows] @ w / 2)) @ A[rows] for rows in _blocks(A)) / 2
        change = _algebra.solve(U, pull - prior**2 * w)
        w, before, reach = w + change, reach, np.abs(sample @ change).max()
        if not reach < before / 2:
            return zero
    # Rows of a kind that the sample missed may have been thrown far.
    return (w, A @ w) if np.abs(A @ (w - guess)).max() < 8 else zero


def _gram(A: Matrix, spread: Vector) -> Matrix:
    """Aᵀ diag(spread²) A."""
    blocks = (spread[rows, None] * A[rows] for rows in _blocks(A))
    return np.asarray(sum(block.T @ block for block in blocks))


def _blocks(A: Matrix) -> list[slice]:
    """Runs of rows that fit in the processor's cache."""
    return [slice(start, start + 4096) for start in range(0, len(A), 4096)]
