"""Ridge regression for many λ from one XᵀX, wherever that keeps enough digits."""

import math
from functools import cache

import numpy as np

from helpers.models import _factor
from helpers.models._checks import Matrix, Vector
from helpers.models._least_squares import LeastSquares


def path(X: Matrix, y: Vector, lambdas: Vector) -> Matrix:
    """One row of weights per λ: by the short cut if it is safe, and as in fit_map if not."""
    careful = cache(lambda: LeastSquares(X, y))
    # The careful way costs little on small data, so there the short cut must keep more digits.
    worst = 1e7 if X.size > 100_000 else 1e4
    # For wide X, the same w is Xᵀ(XXᵀ + λI)⁻¹y, and that system is the smaller one.
    wide = X.shape[0] < X.shape[1]
    rows = np.zeros((len(lambdas), X.shape[1]))
    with np.errstate(over="ignore", invalid="ignore"):
        gram, target = (X @ X.T, y) if wide else (X.T @ X, y @ X)
        identity, usable = np.eye(len(gram)), _ordinary(target)
        for weights, lam in zip(rows, lambdas, strict=True):
            R = _factor.cholesky(gram + lam * identity, worst) if lam and usable else None
            if R is not None and _ordinary(solved := _factor.solve(R, target)):
                weights[:] = solved @ X if wide else solved
            if not _ordinary(weights):
                weights[:] = careful().solve(math.sqrt(lam)).weights
    return rows


def _ordinary(values: Vector) -> bool:
    """Whether the values are there at all, and clear of underflow and overflow."""
    return bool(1e-280 < np.abs(values).max() < np.inf)
