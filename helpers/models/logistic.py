"""Logistic regression: P(y = 1 | x) = p = 1 / (1 + exp(−xᵀw)).

X is N × M. y holds N labels: 0 and 1, −1 and +1, or False and True. With labels 0 and 1, the
log-likelihood has the gradient Xᵀ(y − p) and the Hessian −XᵀRX, where R = diag(p(1 − p)).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from helpers.models import _checks, _factor, _newton
from helpers.models._checks import Array, Matrix, Seed, Vector
from helpers.models._floats import unit
from helpers.models._separation import SeparationError

__all__ = [
    "SeparationError",
    "fit",
    "fit_map",
    "gradient_descent",
    "log_likelihood",
    "newton_steps",
    "stochastic_descent",
    "zero_one",
]


@dataclass(frozen=True, eq=False)
class _Fit:
    weights: Vector

    def predict_proba(self, X: ArrayLike) -> Vector:
        """P(y = 1) for each row of X."""
        X = _checks.matrix(X, "X", len(self.weights))
        probabilities: Vector = expit(_scores(X, self.weights))
        return probabilities


@dataclass(frozen=True, eq=False)
class _MaximumLikelihoodFit(_Fit):
    log_likelihood: float
    standard_errors: Vector


def zero_one(labels: ArrayLike) -> Vector:
    """Labels 0/1, ±1 or False/True as the floats 0 and 1."""
    labels = _checks.vector(labels, "y")
    ones = labels == 1
    if not ((ones | (labels == 0)).all() or (ones | (labels == -1)).all()):
        classes = np.unique(labels)
        shown = ", ".join(f"{c:g}" for c in classes[:4]) + ", …" * (len(classes) > 4)
        if len(classes) > 2:
            raise ValueError(
                f"y has {len(classes)} classes ({shown}), but logistic regression tells two "
                "apart. Pick one against the rest, as in y == 1."
            )
        raise ValueError(f"The labels must be 0/1, −1/+1 or False/True, not {shown}. Recode them.")
    return np.where(ones, 1.0, 0.0)


def log_likelihood(X: ArrayLike, y: ArrayLike, weights: ArrayLike) -> float | Vector:
    """Σ yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ): a number for M weights, S numbers for S × M."""
    X, y = _data(X, y)
    weights = _checks.array(weights, "weights")
    if weights.ndim not in (1, 2) or weights.shape[-1] != X.shape[1]:
        raise ValueError(
            f"weights has shape {weights.shape}, but X has {X.shape[1]} columns. "
            "Pass one weight per column, or one such row per step."
        )
    rows, batch = np.atleast_2d(weights), max(1, 2**16 // len(X))
    signed = X * (2 * y - 1)[:, None]
    totals = [
        _newton.log_likelihood(_scores(signed, rows[start : start + batch]))
        for start in range(0, len(rows), batch)
    ]
    return float(totals[0][0]) if weights.ndim == 1 else np.concatenate(totals)


def fit(X: ArrayLike, y: ArrayLike) -> _MaximumLikelihoodFit:
    """Maximum likelihood, by Newton's method. Raises SeparationError if there is no maximum.

    The result has `.weights` (M), `.log_likelihood`, `.predict_proba(X)` and
    `.standard_errors` (M), the square roots of the diagonal of (XᵀRX)⁻¹.
    """
    X, y = _data(X, y)
    if y.min() == y.max():
        raise ValueError(
            "y holds only one class, so there is nothing to tell apart. Include rows of both."
        )
    top = _newton.maximise(X, 2 * y - 1)
    return _MaximumLikelihoodFit(top.weights, top.log_likelihood, top.standard_errors)


def fit_map(X: ArrayLike, y: ArrayLike, alpha: float) -> _Fit:
    """The most probable weights under the prior N(0, α²I): Xᵀ(y − p) = w/α².

    They exist for separable data too. Every weight shrinks, an intercept's included.
    The result has `.weights` (M) and `.predict_proba(X)`.
    """
    X, y = _data(X, y)
    return _Fit(_newton.maximise(X, 2 * y - 1, _checks.positive(alpha, "alpha")).weights)


def gradient_descent(X: ArrayLike, y: ArrayLike, rate: float, steps: int) -> Matrix:
    """The (steps + 1) × M weights visited from zero by w ← w + rate · Xᵀ(y − p) / N."""
    X, y = _data(X, y)
    rate = _checks.positive(rate, "rate")
    path = np.zeros((_checks.whole(steps, "steps", 0) + 1, X.shape[1]))
    w = path[0]
    with np.errstate(over="ignore", invalid="ignore"):
        push = X.T * (rate / len(X))
        for step in range(1, len(path)):
            path[step] = w = w + push.dot(y - expit(X.dot(w)))
    return _checks.in_range(path, "At this rate the weights")


def stochastic_descent(X: ArrayLike, y: ArrayLike, rate: float, epochs: int, seed: Seed) -> Matrix:
    """The (epochs + 1) × M weights, from zero, after each pass of w ← w + rate · (yᵢ − pᵢ) xᵢ.

    Each pass visits every row once, in a new random order.
    """
    X, y = _data(X, y)
    rate, rng = _checks.positive(rate, "rate"), _checks.generator(seed)
    path = np.zeros((_checks.whole(epochs, "epochs", 0) + 1, X.shape[1]))
    w = path[0]
    with np.errstate(over="ignore", invalid="ignore"):
        for epoch in range(1, len(path)):
            order = rng.permutation(len(X))
            for x, label in zip(X[order], y[order], strict=True):
                w = w + rate * (label - expit(x.dot(w))) * x
            path[epoch] = w
    return _checks.in_range(path, "At this rate the weights")


def newton_steps(X: ArrayLike, y: ArrayLike, steps: int) -> Matrix:
    """The (steps + 1) × M weights visited from zero by w ← w + (XᵀRX)⁻¹ Xᵀ(y − p).

    This is the plain method. `fit` adds shorter steps where needed, and knows when to stop.
    """
    X, y = _data(X, y)
    path = np.zeros((_checks.whole(steps, "steps", 0) + 1, X.shape[1]))
    signs, units = 2 * y - 1, unit(X)
    X = X / units
    for step in range(1, len(path)):
        margins = signs * _scores(X, path[step - 1])
        miss = expit(-margins)
        R = _factor.triangle(np.sqrt(miss * expit(margins))[:, None] * X)
        if _factor.inverse(R, len(X)) is None:
            if step == 1:
                raise _factor.no_unique_answer(X, has_prior=False)
            raise ValueError(
                f"The Hessian is singular at step {step}: the weights have run off, as they do "
                "when the classes are separable. Take fewer steps, or use fit_map."
            )
        path[step] = path[step - 1] + _factor.solve(R, (signs * miss) @ X)
    return _checks.in_range(path / units, "The weights")


def _data(X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Vector]:
    X = _checks.matrix(X, "X")
    return X, zero_one(_checks.outputs(y, "y", X))


def _scores(X: Matrix, weights: Array) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        return _checks.in_range(weights @ X.T, "X @ weights")
