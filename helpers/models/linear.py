"""Linear regression: y = Xw + noise, with noise N(0, σ²) and, for MAP, the prior N(0, α²I)."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from helpers import _Refusal
from helpers.models import _checks, _ridge
from helpers.models._checks import Matrix, Vector
from helpers.models._least_squares import LeastSquares, Solution

__all__ = ["add_intercept", "fit_map", "fit_mle", "log_evidence", "posterior", "ridge_path"]


@dataclass(frozen=True, eq=False)
class _Fit:
    weights: Vector

    def predict(self, X: ArrayLike) -> Vector:
        """Xw, one prediction per row of X."""
        return _predict(X, self.weights)


@dataclass(frozen=True, eq=False)
class _MaximumLikelihoodFit(_Fit):
    sigma: float


@dataclass(frozen=True, eq=False)
class _Posterior:
    mean: Vector
    _root: Matrix = field(repr=False)
    _sigma: float = field(repr=False)

    @property
    def covariance(self) -> Matrix:
        """S = σ²(XᵀX + λI)⁻¹, M × M."""
        with np.errstate(over="ignore", invalid="ignore"):
            return _checks.in_range(self._root @ self._root.T, "The covariance")

    def predict(self, X: ArrayLike) -> Vector:
        """The mean of a new output at each row x of X: xᵀm."""
        return _predict(X, self.mean)

    def predictive_sigma(self, X: ArrayLike) -> Vector:
        """The standard deviation of a new output at each row x of X: √(σ² + xᵀSx)."""
        X = _checks.matrix(X, "X", len(self.mean))
        # xᵀSx as a sum of squares cannot turn negative by rounding.
        sigmas: Vector = np.hypot.reduce(X @ self._root, axis=1, initial=self._sigma)
        return _checks.in_range(sigmas, "The predictive sigma")


def add_intercept(X: ArrayLike) -> Matrix:
    """X with a first column of ones: N × (M + 1). 1-D input counts as one column."""
    X = _checks.points(X, "X")
    return np.concatenate([np.ones((len(X), 1)), X], axis=1)


def fit_mle(X: ArrayLike, y: ArrayLike) -> _MaximumLikelihoodFit:
    """Maximum likelihood, which is least squares: XᵀX w = Xᵀy and σ² = ‖y − Xw‖² / N.

    X is N × M with independent columns, and y has N values.
    The result has `.weights` (M), `.sigma` and `.predict(X)`.
    """
    X = _checks.matrix(X, "X")
    solution = LeastSquares(X, _checks.outputs(y, "y", X)).solve(0.0)
    return _MaximumLikelihoodFit(solution.weights, _length(solution.residuals / len(X) ** 0.5))


def fit_map(X: ArrayLike, y: ArrayLike, sigma: float, alpha: float) -> _Fit:
    """The most probable weights, which is ridge regression: (XᵀX + λI) w = Xᵀy, λ = σ²/α².

    `sigma` and `alpha` are standard deviations. Every weight shrinks, an intercept's too.
    The result has `.weights` (M) and `.predict(X)`.
    """
    return _Fit(_solve_with_prior(X, y, sigma, alpha).weights)


def posterior(X: ArrayLike, y: ArrayLike, sigma: float, alpha: float) -> _Posterior:
    """The whole posterior N(m, S): m is the MAP estimate and S = (XᵀX/σ² + I/α²)⁻¹.

    The result has `.mean` (M), `.covariance` (M × M), `.predict(X)` and `.predictive_sigma(X)`.
    """
    solution = _solve_with_prior(X, y, sigma, alpha)
    return _Posterior(solution.weights, float(sigma) * solution.root, float(sigma))


def log_evidence(X: ArrayLike, y: ArrayLike, sigma: float, alpha: float) -> float:
    """log p(y | X, σ, α), the weights integrated out. With the posterior's m and S it is

    −N log(σ√2π) − ‖y − Xm‖²/2σ² − ‖m‖²/2α² + ½ log det(S/α²).
    """
    solution = _solve_with_prior(X, y, sigma, alpha)
    sigma, alpha = float(sigma), float(alpha)
    misfit = math.hypot(_length(solution.residuals) / sigma, _length(solution.weights) / alpha)
    narrowing = np.log(np.abs(solution.root.diagonal()) * (sigma / alpha)).sum()
    constant = len(solution.residuals) * (math.log(sigma) + math.log(2 * math.pi) / 2)
    return float(_checks.in_range(narrowing - constant - misfit * misfit / 2, "The log evidence"))


def ridge_path(X: ArrayLike, y: ArrayLike, lambdas: ArrayLike) -> Matrix:
    """The solution of (XᵀX + λI) w = Xᵀy for each of L values of λ ≥ 0, as an L × M array."""
    X = _checks.matrix(X, "X")
    y = _checks.outputs(y, "y", X)
    lambdas = _checks.vector(lambdas, "lambdas")
    if lambdas.min() < 0:
        raise _Refusal(f"lambdas must not be negative, but got {lambdas.min():g}.")

    return _ridge.path(X, y, lambdas)


def _solve_with_prior(X: ArrayLike, y: ArrayLike, sigma: float, alpha: float) -> Solution:
    X = _checks.matrix(X, "X")
    root_lambda = _checks.positive(sigma, "sigma") / _checks.positive(alpha, "alpha")
    root_lambda = _checks.positive(root_lambda, "sigma / alpha")
    return LeastSquares(X, _checks.outputs(y, "y", X)).solve(root_lambda)


def _predict(X: ArrayLike, weights: Vector) -> Vector:
    with np.errstate(over="ignore", invalid="ignore"):
        return _checks.in_range(_checks.matrix(X, "X", len(weights)) @ weights, "The predictions")


def _length(v: Vector) -> float:
    """‖v‖, without the squares that overflow in extreme units."""
    return float(np.hypot.reduce(v, initial=0.0))
