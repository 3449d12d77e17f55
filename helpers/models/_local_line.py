"""Weighted least-squares lines, one for each query, solved all at once."""

import numpy as np
from numpy.typing import NDArray

from helpers import _Refusal
from helpers.models._checks import Matrix, Vector
from helpers.models._floats import unit


def local_lines(X_train: Matrix, y_train: Vector, X: Matrix, bandwidth: float) -> Vector:
    """The local line's value at each of the Q rows of X. Works on Q × N × M arrays."""
    squares = (((X_train - X[:, None]) / bandwidth) ** 2).sum(axis=2)
    nearest, least = squares.argmin(axis=1), squares.min(axis=1)
    # Beyond 1000 bandwidths, rounding in the squares would show in the weights.
    _refuse(X, least > 1000**2)
    # Only ratios of weights matter, and these do not all underflow far from the data.
    weights = np.exp((least[:, None] - squares) / 2)
    weights /= weights.sum(axis=1, keepdims=True)

    # Measured from the heaviest point, the pull of very light ones is not lost in rounding.
    units = unit(X_train - X_train[0])
    dx = (X_train - X_train[nearest, None]) / units
    dy = y_train - y_train[nearest, None]
    mean_dx, mean_dy = np.einsum("qn,qnm->qm", weights, dx), (weights * dy).sum(axis=1)
    dx -= mean_dx[:, None]
    dy -= mean_dy[:, None]

    weighted = (dx * weights[:, :, None]).transpose(0, 2, 1)
    covariance = weighted @ dx
    spread = np.sqrt(covariance.diagonal(axis1=1, axis2=2))
    _refuse(X, ~(spread.min(axis=1) > 1e-140))
    correlation = covariance / spread[:, :, None] / spread[:, None]
    _refuse(X, np.linalg.eigvalsh(correlation)[:, 0] < 1e-8)
    slopes = np.linalg.solve(correlation, weighted @ dy[:, :, None] / spread[:, :, None])[:, :, 0]

    reach = ((X - X_train[nearest]) / units - mean_dx) / spread
    values: Vector = y_train[nearest] + (mean_dy + (reach * slopes).sum(axis=1))
    return values


def _refuse(X: Matrix, undetermined: NDArray[np.bool_]) -> None:
    if undetermined.any():
        raise _Refusal(
            f"The training points that carry weight at x = {X[undetermined.argmax()].tolist()} "
            "do not determine a line: they are too few, too far away, or their columns are "
            "collinear. Use a larger bandwidth, stay nearer the data, or drop redundant columns."
        )
