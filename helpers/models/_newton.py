"""Newton's method for logistic regression, made safe for any units and any overlap.

It works with labels sᵢ = ±1 and margins mᵢ = sᵢxᵢᵀw. Row i's own label has probability
expit(mᵢ), and expit(−mᵢ) keeps its digits where 1 − expit(mᵢ) would round to 0.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from helpers import _Refusal
from helpers.models import _checks, _factor, _separation
from helpers.models._checks import Array, Matrix, Vector
from helpers.models._floats import SplitMatrix, power_of_two

_BLOCK = 2048  # rows that fit in the processor's cache
_MAX_STEPS = 800  # a margin may grow by only 1 a step, and exp(−m) underflows near m = 745


@dataclass(frozen=True)
class Maximum:
    weights: Vector
    log_likelihood: float
    standard_errors: Vector


def maximise(X: Matrix, signs: Vector, alpha: float = np.inf) -> Maximum:
    """Maximise the log-likelihood minus ‖w‖²/2α². An infinite α means no prior."""
    X = _by_columns(X)
    precision = _checks.in_range(np.array(1 / alpha), "1 / alpha")
    units = power_of_two(np.maximum(np.maximum(X.max(axis=0), -X.min(axis=0)), precision))
    X /= units
    prior, top = precision / units, None  # in these units the penalty is ‖prior · w‖²/2
    if len(X) > 2000 * X.shape[1]:
        with suppress(ValueError):  # a sample can mislead, so only a climb from zero may refuse
            top = _climb(X, signs, prior, _head_start(X, signs, prior))
    w, margins, root = top or _climb(X, signs, prior, np.zeros(X.shape[1]))
    with np.errstate(over="ignore"):
        weights, errors = w / units, np.hypot.reduce(root, axis=1, initial=0.0) / units
    return Maximum(_checks.in_range(weights, "The weights"), float(log_likelihood(margins)), errors)


def log_likelihood(margins: Array) -> Array:
    """Σ log expit(mᵢ) along the last axis, without overflow."""
    total: Array = (np.minimum(margins, 0) - np.log1p(np.exp(-np.abs(margins)))).sum(axis=-1)
    return total


def _by_columns(X: Matrix) -> Matrix:
    """A copy stored column by column, which NumPy works through faster than short rows."""
    copy = np.empty(X.shape, order="F")
    for start in range(0, len(X), _BLOCK):
        copy[start : start + _BLOCK] = X[start : start + _BLOCK]
    return copy


def _head_start(X: Matrix, signs: Vector, prior: Vector) -> Vector:
    """Weights near the maximum: fit every 16th row, then step on all with that fit's curvature."""
    # A sixteenth of the rows meets a sixteenth of the penalty, and has as much of the curvature.
    w, _, root = _climb(_by_columns(X[::16]), signs[::16], prior / 4, np.zeros(X.shape[1]))
    before = np.inf
    for _ in range(4):
        with np.errstate(over="ignore"):
            miss = 1 / (1 + np.exp(signs * (X @ w)))
        push = ((signs * miss) @ X - prior**2 * w) @ root / 16
        if not (size := np.abs(push).max()) < before / 2:
            break
        w, before = w + root @ push, size
    return w


def _climb(X: Matrix, signs: Vector, prior: Vector, w: Vector) -> tuple[Vector, Vector, Matrix]:
    """The weights and margins at the maximum, and a root of the inverse curvature there."""
    margins, retreats = signs * (X @ w), 0
    basis, Z = np.eye(len(w)), X  # always Z = X @ basis
    for count in range(_MAX_STEPS):
        miss, spread = _chances(margins)
        P = prior[:, None] * basis
        R = _factor.cholesky(_curvature(Z, spread) + P.T @ P, worst=1e6)
        if R is None:
            if (better := _whitening(X, spread, prior)) is not None:
                basis = better
            elif count == 0:
                raise _factor.no_unique_answer(X, bool(prior.any()))
            elif retreats < 10:  # a step may have overshot, to where no curvature is left
                w, basis, retreats = w / 2, np.eye(len(w)), retreats + 1
            else:
                break
            precise = SplitMatrix(X)
            Z, margins = precise.times(basis)[0], signs * precise.times(w)[0]
            continue

        direction = _factor.solve(R, (signs * miss) @ Z - (prior * w) @ P)
        step, gains = basis @ direction, signs * (Z @ direction)
        # Under separation every step adds 1 or more to some margin, so this proves an overlap,
        # unless the curvature is so slight that rounding could have stopped the climb.
        if (np.abs(gains) <= 1e-8 * (1 + np.abs(margins))).all():
            if Z is not X and _whitening(X, spread, prior) is None:
                break
            return w + step, margins + gains, basis @ np.linalg.inv(R)
        if not prior.any():
            _separation.check(X, signs, w, margins)
            _separation.check(X, signs, step, gains)
        length = _step_length(margins, gains, prior * w, prior * step)
        w, margins = w + length * step, margins + length * gains
    if not prior.any():
        _separation.search(X, signs)
    raise _Refusal(
        "Newton's method did not converge: the likelihood is too flat near its maximum for "
        "floating point to locate it. Use fit_map with a moderate alpha."
    )


def _chances(margins: Vector) -> tuple[Vector, Matrix]:
    """The probability of the wrong label, and a column of √(p(1 − p)), from one exponential."""
    root_odds = np.exp(np.abs(margins) / -2)
    odds = root_odds**2
    likelier = 1 / (1 + odds)
    return np.maximum(odds, margins < 0) * likelier, (root_odds * likelier)[:, None]


def _curvature(Z: Matrix, spread: Matrix) -> Matrix:
    """Zᵀ diag(spread²) Z, a block of rows at a time."""
    total = np.zeros((Z.shape[1], Z.shape[1]))
    for start in range(0, len(Z), _BLOCK):
        block = spread[start : start + _BLOCK] * Z[start : start + _BLOCK]
        total += block.T @ block
    return total


def _whitening(X: Matrix, spread: Matrix, prior: Vector) -> Matrix | None:
    """A basis in which a nearly singular curvature becomes the identity. None if it is singular."""
    return _factor.inverse(_factor.triangle(np.concatenate([spread * X, np.diag(prior)])), len(X))


def _step_length(margins: Vector, gains: Vector, pull: Vector, pull_change: Vector) -> float:
    """Halve a step until it goes uphill. One that moves no margin beyond 1.5 always does."""

    def height(length: float) -> float:
        penalty = ((pull + length * pull_change) ** 2).sum() / 2
        return float(log_likelihood(margins + length * gains) - penalty)

    length, reach = 1.0, np.abs(gains).max()
    while length * reach > 1.5 and height(length) < height(0) * (1 + 1e-12):
        length /= 2
    return length
