"""A mixture of K Gaussians, p(x) = Σ πₖ N(x | μₖ, σₖ²), fitted by expectation maximisation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from helpers import _Refusal
from helpers.models import _checks, _em, gaussian
from helpers.models._checks import Matrix, Vector

__all__ = ["Mixture", "em_step", "fit"]


@dataclass(frozen=True, init=False, eq=False)
class Mixture:
    """K weights π that sum to 1, K means μ and K standard deviations σ."""

    weights: Vector
    means: Vector
    sigmas: Vector

    def __init__(self, weights: ArrayLike, means: ArrayLike, sigmas: ArrayLike) -> None:
        for name, values in [("weights", weights), ("means", means), ("sigmas", sigmas)]:
            own = _checks.vector(values, name).copy()
            own.flags.writeable = False
            object.__setattr__(self, name, own)
        if not len(self.weights) == len(self.means) == len(self.sigmas):
            raise _Refusal("weights, means and sigmas need the same length: one per component.")
        _checks.positives(self.sigmas, "sigmas")
        if abs((total := _checks.positives(self.weights, "weights").sum()) - 1) > 1e-9:
            raise _Refusal(f"weights must sum to 1, but sum to {total}. Divide by their sum.")

    def density(self, x: ArrayLike) -> Vector:
        """p(x) at each of N values."""
        total: Vector = self.component_densities(x).sum(axis=1)
        return total

    def component_densities(self, x: ArrayLike) -> Matrix:
        """πₖ N(xᵢ | μₖ, σₖ²), N × K. Each row sums to the density."""
        return np.exp(self._log_joint(x)).T

    def responsibilities(self, x: ArrayLike) -> Matrix:
        """The probability that xᵢ came from component k, N × K. Each row sums to 1."""
        return _em.normalise(self._log_joint(x)).T

    def log_likelihood(self, x: ArrayLike) -> float:
        """Σ log p(xᵢ)."""
        return float(np.logaddexp.reduce(self._log_joint(x), axis=0).sum())

    def _log_joint(self, x: ArrayLike) -> Matrix:
        with np.errstate(over="ignore"):
            table = np.array([self.weights, self.means, self.sigmas])
            logs = _em.log_joint(_checks.vector(x, "x"), table)
        _checks.in_range(logs.max(axis=0), "The squared distance from x to the means")
        return logs


def em_step(x: ArrayLike, mixture: Mixture) -> Mixture:
    """One step of EM, which never lowers the likelihood.

    With responsibilities rᵢₖ and Nₖ = Σᵢ rᵢₖ, the new mixture has
    πₖ = Nₖ / N,  μₖ = Σᵢ rᵢₖ xᵢ / Nₖ  and  σₖ² = Σᵢ rᵢₖ (xᵢ − μₖ)² / Nₖ.
    """
    if not isinstance(mixture, Mixture):
        raise _Refusal("mixture must be a Mixture(weights, means, sigmas).")
    x = _checks.vector(x, "x")
    overall = gaussian.fit(x)
    z = (x - overall.mean) / overall.sigma
    weights, means, sigmas = _em.maximise(z, mixture.responsibilities(x).T / len(x))
    return Mixture(weights, overall.mean + overall.sigma * means, overall.sigma * sigmas)


def fit(x: ArrayLike, start_means: ArrayLike) -> Mixture:
    """Run EM until it settles, and return the components in order of their means.

    It starts from the K `start_means`, equal weights, and the whole sample's σ for each.
    The result is a local maximum: another start may find a better one.
    """
    x, start = _checks.vector(x, "x"), _checks.vector(start_means, "start_means")
    if len(np.unique(start)) < len(start):
        raise _Refusal("start_means must all differ: EM never parts components that start equal.")
    overall = gaussian.fit(x)
    # Equal values share their responsibilities, so each is visited once.
    z, counts = np.unique((x - overall.mean) / overall.sigma, return_counts=True)
    ones = np.ones(len(start))
    table = np.array([ones / len(start), (start - overall.mean) / overall.sigma, ones])
    table = _em.converge(z, counts / len(x), table)
    weights, means, sigmas = table[:, table[1].argsort()]
    return Mixture(weights, overall.mean + overall.sigma * means, overall.sigma * sigmas)
