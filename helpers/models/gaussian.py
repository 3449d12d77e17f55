"""One Gaussian for one sample: p(x) = exp(−(x − μ)² / 2σ²) / (σ√2π)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers import _Refusal
from helpers.models import _checks
from helpers.models._algebra import unit
from helpers.models._checks import Array, Vector

__all__ = ["fit", "log_likelihood"]

_ROOT_TWO_PI = math.sqrt(2 * math.pi)


@dataclass(frozen=True)
class _Fit:
    mean: float
    sigma: float
    n: int

    def density(self, x: ArrayLike) -> Array:
        """The fitted density at x, in the shape of x."""
        with np.errstate(over="ignore"):
            z = (_checks.array(x, "x") - self.mean) / self.sigma
            return np.exp(-(z**2) / 2) / _ROOT_TWO_PI / self.sigma


def fit(x: ArrayLike) -> _Fit:
    """Maximum likelihood for N values: μ = Σxᵢ / N and σ² = Σ(xᵢ − μ)² / N.

    The result has `.mean`, `.sigma`, `.n` and `.density(x)`.
    """
    x = _checks.vector(x, "x")
    if x.min() == x.max():
        raise _Refusal(
            f"x is constant (every value is {x[0]:g}), so the likelihood grows without end as "
            "sigma shrinks to 0. A Gaussian needs at least two different values."
        )
    mean, remainder, sigma = _moments(x)
    return _Fit(mean + remainder, sigma, len(x))


def log_likelihood(x: ArrayLike, mean: ArrayLike, sigma: ArrayLike) -> Array:
    """Σ log p(xᵢ) = −N log(σ√2π) − N (s² + (x̄ − μ)²) / 2σ², with x̄ and s from the sample.

    `mean` and `sigma` broadcast: two numbers give a number, and a grid gives a grid.
    """
    x = _checks.vector(x, "x")
    mean, sigma = _checks.array(mean, "mean"), _checks.positives(sigma, "sigma")
    try:
        np.broadcast(mean, sigma)
    except ValueError:
        raise _Refusal(
            f"mean has shape {mean.shape} and sigma {sigma.shape}, which do not broadcast. "
            "For a grid, use np.meshgrid."
        ) from None
    centre, remainder, spread = _moments(x)
    with np.errstate(over="ignore"):
        misfit = (spread / sigma) ** 2 + ((centre - mean + remainder) / sigma) ** 2
        total = -len(x) * (np.log(sigma) + math.log(_ROOT_TWO_PI) + misfit / 2)
    return _checks.in_range(total, "The log-likelihood")


def _moments(x: Vector) -> tuple[float, float, float]:
    """The rounded mean, what the rounding left out, and the standard deviation.

    The remainder matters when the values differ only in their last digits.
    """
    scale = float(unit(x))
    x = x / scale
    mean = x.sum() / len(x)
    deviations = x - mean
    remainder = deviations.sum() / len(x)
    variance = ((deviations - remainder) ** 2).sum() / len(x)
    return float(mean) * scale, float(remainder) * scale, math.sqrt(variance) * scale
