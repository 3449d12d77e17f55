"""A mixture of K Gaussians, p(x) = Σ πₖ N(x | μₖ, σₖ²), fitted by expectation maximisation.

Inside, a mixture is a 3 × K table of weights, means and sigmas, and z is x standardised, so that
the tolerances hold in any units. `shares` is the fraction of the sample at each value of z.
"""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from helpers import _Refusal
from helpers.models import _checks, gaussian
from helpers.models._checks import Matrix, Vector

__all__ = ["Mixture", "em_step", "fit"]

_MAX_ROUNDS, _STEPS_PER_ROUND = 1000, 30


class _CollapseError(_Refusal):
    """A component has lost its points, or its spread."""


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
        return np.asarray(softmax(self._log_joint(x), axis=0)).T

    def log_likelihood(self, x: ArrayLike) -> float:
        """Σ log p(xᵢ)."""
        return float(np.logaddexp.reduce(self._log_joint(x), axis=0).sum())

    def _log_joint(self, x: ArrayLike) -> Matrix:
        with np.errstate(over="ignore"):
            table = np.array([self.weights, self.means, self.sigmas])
            logs = _log_joint(_checks.vector(x, "x"), table)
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
    responsibilities = mixture.responsibilities(x)  # the E step
    weights, means, sigmas = _maximise(z, responsibilities.T / len(x))  # the M step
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
    shares = counts / len(x)
    rounds = 1_000_000 // len(z)  # fewer on more values, so that a refusal comes within seconds
    if len(z) > 1000:  # let EM do its crawling on a summary, and only finish on every value
        with suppress(_CollapseError):  # a bin may hide the spread that would prevent it
            table = _converge(*_summary(z, shares), table, rounds + 200)
    table = _converge(z, shares, table, rounds + 10)
    weights, means, sigmas = table[:, table[1].argsort()]
    return Mixture(weights, overall.mean + overall.sigma * means, overall.sigma * sigmas)


def _log_joint(z: Vector, table: Matrix) -> Matrix:
    """log πₖ N(zᵢ | μₖ, σₖ²), K × N."""
    weights, means, sigmas = table[:, :, None]
    peaks = np.log(weights / np.sqrt(2 * np.pi)) - np.log(sigmas)
    return np.asarray(peaks - ((z - means) / sigmas) ** 2 / 2)


def _maximise(z: Vector, mass: Matrix) -> Matrix:
    """The M step. `mass` is K × N: the share of the sample at zᵢ that component k takes."""
    weights = mass.sum(axis=1)
    if not weights.min() > 1e-300:
        raise _CollapseError(
            "A component has collapsed: it is so far from the data that no point belongs to it. "
            "Start its mean within the range of the data."
        )
    means = mass @ z / weights
    sigmas = np.sqrt((mass * (z - means[:, None]) ** 2).sum(axis=1) / weights)
    if sigmas.min() < 1e-9:
        raise _CollapseError(
            "A component has collapsed onto a single value, where the likelihood grows without "
            "end as its sigma shrinks. Try fewer components, or other starting means."
        )
    return np.array([weights, means, sigmas])


def _step(z: Vector, shares: Vector, table: Matrix) -> Matrix:
    with np.errstate(over="ignore", invalid="ignore"):
        return _maximise(z, softmax(_log_joint(z, table), axis=0) * shares)


def _converge(z: Vector, shares: Vector, table: Matrix, rounds: int) -> Matrix:
    """The table at which EM comes to rest.

    EM can crawl for thousands of steps, so a small step proves nothing. After each round, work
    out how far it has still to go. That says when to stop, and gives a short cut.
    """

    def height(table: Matrix) -> float:
        return float(np.logaddexp.reduce(_log_joint(z, table), axis=0) @ shares)

    rounds = min(rounds, _MAX_ROUNDS)
    for _ in range(rounds):
        for _ in range(_STEPS_PER_ROUND):
            table = _step(z, shares, table)
        if (remaining := _remaining(z, shares, table)) is None:
            continue
        if np.abs(remaining).max() < 1e-9:
            return _step(z, shares, table + remaining)
        # A long jump could land on the slope of another maximum than the one EM is climbing.
        ahead = table + remaining * min(1, 0.1 / np.abs(remaining / table[[0, 2, 2]]).max())
        ahead[0] /= ahead[0].sum()
        if height(ahead) >= height(table) - 1e-14:
            table = ahead
    raise _Refusal(
        f"EM did not converge in {rounds * _STEPS_PER_ROUND} steps: the data hardly tell the "
        "components apart. Try fewer components, or other starting means."
    )


def _remaining(z: Vector, shares: Vector, table: Matrix) -> Matrix | None:
    """The sum of all future steps, or None if they do not shrink.

    Near a maximum each step is J times the one before, with J the derivative of `_step`.
    They form a geometric series, whose sum is (I − J)⁻¹ times the first.
    """
    after, sizes = _step(z, shares, table), 1e-6 * table[[0, 2, 2]].ravel()
    nudged = [_step(z, shares, table + nudge.reshape(3, -1)) - after for nudge in np.diag(sizes)]
    J = np.reshape(nudged, (table.size, -1)).T / sizes
    if np.abs(np.linalg.eigvals(J)).max() >= 1:
        return None
    total = np.linalg.solve(np.eye(table.size) - J, (after - table).ravel())
    return total.reshape(3, -1).astype(np.float64)


def _summary(z: Vector, shares: Vector) -> tuple[Vector, Vector]:
    """The mean and the share of each of a few hundred narrow bins of the sorted z."""
    bins = np.floor(200 * shares.cumsum()) + np.floor(32 * z)
    starts = np.unique(bins, return_index=True)[1]
    totals = np.add.reduceat(shares, starts)
    return np.add.reduceat(shares * z, starts) / totals, totals
