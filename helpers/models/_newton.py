"""Newton's method for logistic regression, made safe for any units and any overlap.

It works with labels sᵢ = ±1 and margins mᵢ = sᵢxᵢᵀw. Row i's own label has probability
expit(mᵢ), and expit(−mᵢ) keeps its digits where 1 − expit(mᵢ) would round to 0.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from helpers.models import _checks, _factor, _separation
from helpers.models._checks import Array, Matrix, Vector
from helpers.models._floats import SplitMatrix, power_of_two

_MAX_STEPS = 800  # a margin may grow by only 1 a step, and exp(−m) underflows near m = 745


@dataclass(frozen=True)
class Maximum:
    weights: Vector
    log_likelihood: float
    standard_errors: Vector


def maximise(X: Matrix, signs: Vector, alpha: float = np.inf) -> Maximum:
    """Maximise the log-likelihood minus ‖w‖²/2α². An infinite α means no prior."""
    units = power_of_two(np.maximum(np.abs(X).max(axis=0), 1 / alpha))
    X, prior = X / units, 1 / alpha / units
    w, margins, root = _climb(X, signs, prior, _head_start(X, signs, prior))
    with np.errstate(over="ignore"):
        weights = _checks.in_range(w / units, "The weights")
        return Maximum(
            weights, float(log_likelihood(margins)), np.hypot.reduce(root, 1, initial=0.0) / units
        )


def log_likelihood(margins: Array) -> Array:
    """Σ log expit(mᵢ) along the last axis, without overflow."""
    total: Array = (np.minimum(margins, 0) - np.log1p(np.exp(-np.abs(margins)))).sum(axis=-1)
    return total


def _head_start(X: Matrix, signs: Vector, prior: Vector) -> Vector:
    return np.zeros(X.shape[1])


def _climb(X: Matrix, signs: Vector, prior: Vector, w: Vector) -> tuple[Vector, Vector, Matrix]:
    """The weights and margins at the maximum, and a root of the inverse curvature there."""
    margins = signs * (X @ w)
    basis, Z = np.eye(len(w)), X
    for count in range(_MAX_STEPS):
        miss = expit(-margins)
        spread = np.sqrt(miss * expit(margins))[:, None]
        P = prior[:, None] * basis
        weighted = spread * Z
        R = _factor.cholesky(weighted.T @ weighted + P.T @ P)
        if R is None:
            # The curvature is nearly singular: change to coordinates in which it is the identity.
            root = _factor.inverse(_factor.triangle(np.concatenate([weighted, P])), len(X))
            if root is None:
                if count == 0:
                    raise _factor.no_unique_answer(X, bool(prior.any()))
                break
            basis = basis @ root
            Z = SplitMatrix(X).times(basis)
            continue

        direction = _factor.solve(R, (signs * miss) @ Z - (prior * w) @ P)
        step, gains = basis @ direction, signs * (Z @ direction)
        if (np.abs(gains) <= 1e-9 * (1 + np.abs(margins))).all():
            return w + step, margins + gains, basis @ np.linalg.inv(R)
        if not prior.any():
            _separation.check_step(X, signs, step, gains)
        length = _step_length(margins, gains, prior * w, prior * step)
        w, margins = w + length * step, margins + length * gains
    raise ValueError(
        "Newton's method did not converge: the likelihood is too flat near its maximum for "
        "floating point to locate it. Use fit_map with a moderate alpha."
    )


def _step_length(margins: Vector, gains: Vector, pull: Vector, pull_change: Vector) -> float:
    """Halve a step until it goes uphill. One that moves no margin beyond 1.5 always does."""

    def height(length: float) -> float:
        penalty = ((pull + length * pull_change) ** 2).sum() / 2
        return float(log_likelihood(margins + length * gains) - penalty)

    length, reach = 1.0, np.abs(gains).max()
    while length * reach > 1.5 and height(length) < height(0) * (1 + 1e-12):
        length /= 2
    return length
