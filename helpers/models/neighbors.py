"""Regression from nearby points. Distances are Euclidean, and 1-D inputs count as one column.

Points tied at the k-th distance (to a relative 10⁻⁹) share the remaining weight equally, so the
order of the rows never matters.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from helpers import _Refusal
from helpers.models import _checks
from helpers.models._algebra import cholesky, solve, unit
from helpers.models._checks import Indices, Matrix, Vector
from helpers.models._nearest import find_nearest

__all__ = ["locally_weighted", "predict", "validation_curve"]


def predict(X_train: ArrayLike, y_train: ArrayLike, X: ArrayLike, k: int) -> Vector:
    """For each row of X, the mean output of its k nearest training rows.

    X_train is N × M, y_train has N values, X has M columns, and 1 ≤ k ≤ N.
    """
    X_train, y_train = _checks.table(_checks.points(X_train, "X_train"), y_train, "y_train")
    X = _checks.points(X, "X", X_train.shape[1])
    ks = _sizes([_checks.whole(k, "k", 1)], len(X_train))
    predictions = np.empty(len(X))
    for rows, neighbors in find_nearest(X_train, y_train, X, ks):
        predictions[rows] = neighbors.mean_output(ks)[:, 0]
    return predictions


def validation_curve(
    X_train: ArrayLike, y_train: ArrayLike, X_val: ArrayLike, y_val: ArrayLike, ks: ArrayLike
) -> Vector:
    """The mean squared error of `predict` on the validation rows, for each k in `ks`.

    One search for the largest k serves all the smaller ones.
    """
    X_train, y_train = _checks.table(_checks.points(X_train, "X_train"), y_train, "y_train")
    X_val, y_val = _checks.table(_checks.points(X_val, "X_val", X_train.shape[1]), y_val, "y_val")
    ks = _sizes(ks, len(X_train))
    errors = np.zeros(len(ks))
    for rows, neighbors in find_nearest(X_train, y_train, X_val, ks):
        predictions = neighbors.mean_output(ks)  # one column for each k
        with np.errstate(over="ignore"):
            errors += ((predictions - y_val[rows, None]) ** 2).sum(axis=0) / len(y_val)
    return _checks.in_range(errors, "The squared error")


def locally_weighted(
    X_train: ArrayLike, y_train: ArrayLike, X: ArrayLike, bandwidth: float
) -> Vector:
    """For each row x of X, the value at x of a line fitted to the training rows near x.

    The line minimises Σ exp(−dᵢ² / 2·bandwidth²) (yᵢ − b − xᵢᵀw)², with dᵢ = ‖xᵢ − x‖.
    The intercept b is added here, so pass the inputs without a column of ones.
    """
    X_train, y_train = _checks.table(_checks.points(X_train, "X_train"), y_train, "y_train")
    X = _checks.points(X, "X", X_train.shape[1])
    bandwidth = _checks.positive(bandwidth, "bandwidth")
    if (constant := X_train.min(axis=0) == X_train.max(axis=0)).any():
        raise _Refusal(
            f"Column {constant.argmax()} of X_train is constant, so it has no slope. "
            "Leave it out: locally_weighted adds the intercept itself."
        )
    x_units, y_unit, values = unit(X_train - X_train[0]), unit(y_train), np.empty(len(X))
    with np.errstate(over="ignore", invalid="ignore"):
        for row, x in enumerate(X):
            squares = (((X_train - x) / bandwidth) ** 2).sum(axis=1)
            # Measured from the heaviest point, the pull of very light ones is not lost in rounding.
            i = squares.argmin()
            dx, dy = (X_train - X_train[i]) / x_units, y_train / y_unit - y_train[i] / y_unit
            line = _weighted_line(dx, dy, weights=softmax(-squares / 2))
            if line is None or squares[i] > 1000**2:  # further out, rounding decides the weights
                raise _Refusal(
                    f"The training points that carry weight at x = {x.tolist()} do not determine "
                    "a line: they are too few, too far away, or their columns are collinear. "
                    "Use a larger bandwidth, stay nearer the data, or drop redundant columns."
                )
            intercept, slopes = line
            values[row] = y_train[i] + y_unit * (intercept + (x - X_train[i]) / x_units @ slopes)
    return _checks.in_range(values, "The predictions")


def _weighted_line(X: Matrix, y: Vector, weights: Vector) -> tuple[float, Vector] | None:
    """The intercept and slopes, for weights that sum to 1. None if they leave a slope open."""
    x_mean, y_mean = weights @ X, weights @ y
    weighted = (X - x_mean).T * weights
    if (U := cholesky(weighted @ (X - x_mean), worst=1e8)) is None:
        return None
    slopes = solve(U, weighted @ (y - y_mean))
    return float(y_mean - x_mean @ slopes), slopes


def _sizes(ks: ArrayLike, rows: int) -> Indices:
    ks = _checks.vector(ks, "ks")
    if (wrong := (ks < 1) | (ks % 1 != 0)).any():
        raise _Refusal(f"k must be a whole number, at least 1, but got {ks[wrong][0]:g}.")
    if ks.max() > rows:
        raise _Refusal(
            f"k is {ks.max():g}, but there are only {rows} training rows. Choose k ≤ {rows}."
        )
    return ks.astype(np.intp)
