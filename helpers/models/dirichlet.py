"""K classes with probabilities θ, and the prior Dir(θ | α) = ∏ θₖ^(αₖ − 1) / g(α).

`counts` holds the K observed counts lₖ, which sum to m. `alpha` holds K prior counts, which sum
to α₀; beside `counts` or `theta`, one number stands for all classes.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, xlogy

from helpers import _Refusal
from helpers.models import _checks
from helpers.models._algebra import EPSILON
from helpers.models._checks import Array, Vector

__all__ = [
    "log_density",
    "log_evidence",
    "log_normalizer",
    "mle",
    "mode",
    "posterior",
    "predictive",
]


def posterior(counts: ArrayLike, alpha: ArrayLike) -> Vector:
    """The K parameters of the posterior, which is again a Dirichlet: α + l."""
    counts = _counts(counts)
    return _alpha(alpha, len(counts)) + counts


def predictive(counts: ArrayLike, alpha: ArrayLike) -> Vector:
    """The chance that the next draw falls in each of the K classes: (αₖ + lₖ) / (α₀ + m)."""
    return _shares(posterior(counts, alpha))


def mle(counts: ArrayLike) -> Vector:
    """The θ of greatest likelihood: lₖ / m."""
    counts = _counts(counts)
    if not counts.any():
        raise _Refusal(
            "All counts are zero, so every θ is equally likely and there is no unique MLE. "
            "predictive(counts, alpha) works without observations."
        )
    return _shares(counts)


def mode(counts: ArrayLike, alpha: ArrayLike) -> Vector:
    """The θ of greatest posterior density (MAP): (αₖ + lₖ − 1) / (α₀ + m − K)."""
    counts = _counts(counts)
    alpha = _alpha(alpha, len(counts))
    if len(counts) == 1:
        return np.ones(1)
    # Taking 1 from the larger term keeps the smaller one from being rounded away.
    exponents = np.maximum(alpha, counts) - 1 + np.minimum(alpha, counts)
    if exponents.min() < 0:
        raise _Refusal(
            f"Class {exponents.argmin()} has alpha + count below 1, so the density is infinite "
            "at the edge of the simplex and has no finite mode. Use alpha ≥ 1, or predictive."
        )
    if not exponents.any():
        raise _Refusal(
            "alpha + count is 1 for every class, so the density is flat and has no unique mode. "
            "Use alpha > 1, or predictive."
        )
    return _shares(exponents)


def log_normalizer(alpha: ArrayLike) -> float:
    """log g(α) = Σ log Γ(αₖ) − log Γ(α₀), for K values of α.

    log Γ(10¹⁵) has no digits left after the decimal point. With Stirling's formula,
    log Γ(a) = a log a − a + rest(a), the huge terms cancel on paper instead.
    """
    alpha = _checks.vector(alpha, "alpha")
    alpha = _alpha(alpha, len(alpha))
    return float(alpha @ _log_shares(alpha) + _rest(alpha).sum() - _rest(alpha.sum()))


def log_density(theta: ArrayLike, alpha: ArrayLike) -> Array:
    """log Dir(θ | α) = Σ (αₖ − 1) log θₖ − log g(α). Shape (..., K) gives shape (...).

    Where θₖ = 0 it is −∞ if αₖ > 1, and +∞ if αₖ < 1.
    """
    theta = _checks.array(theta, "theta")
    totals = theta.sum(axis=-1, keepdims=True)
    if theta.ndim == 0 or theta.min() < 0 or np.abs(totals - 1).max() > 1e-6:
        raise _Refusal(
            "theta must lie on the simplex: along its last axis, K probabilities that are "
            "not negative and sum to 1."
        )
    alpha = _alpha(alpha, theta.shape[-1])
    log_g = log_normalizer(alpha)
    with np.errstate(invalid="ignore"):
        result: Array = xlogy(alpha - 1, theta / totals).sum(axis=-1) - log_g
    if np.isnan(result).any():
        raise _Refusal(
            "theta is 0 both where alpha is above 1 and where it is below, and the density has "
            "no limit there. Move theta inside the simplex."
        )
    if (EPSILON * abs(log_g) > 1e-3 * np.maximum(np.abs(result), 1)).any():
        raise _Refusal("alpha is so large that rounding decides the density. Use a smaller one.")
    return result


def log_evidence(counts: ArrayLike, alpha: ArrayLike) -> float:
    """log g(α + l) − log g(α): the log probability of one ordered sequence with these counts."""
    counts = _counts(counts)
    alpha = _alpha(alpha, len(counts))
    after = alpha + counts
    # This is log_normalizer(after) − log_normalizer(alpha), taken term by term to keep digits.
    shares = counts @ _log_shares(after) + alpha @ _log_growth(alpha, counts)
    rests = (_rest(after) - _rest(alpha)).sum() - (_rest(after.sum()) - _rest(alpha.sum()))
    return min(float(shares + rests), 0.0)


def _log_growth(alpha: Vector, counts: Vector) -> Vector:
    """The log of the factor 1 + gain/α by which the counts change each class's share."""
    total = (alpha + counts).sum()
    gain = counts * (_others(alpha) / total) - alpha * (_others(counts) / total)
    logs = _log_shares(alpha + counts) - _log_shares(alpha)
    slight = np.abs(gain) < alpha / 2  # there the difference above is mostly rounding
    logs[slight] = np.log1p(gain[slight] / alpha[slight])
    return logs


def _others(values: Vector) -> Vector:
    """For each value, the sum of all the others, even when one dwarfs the rest."""
    others: Vector = values.sum() - values
    others[values.argmax()] = np.delete(values, values.argmax()).sum()
    return others


def _log_shares(values: Vector) -> Vector:
    """log(vₖ / Σv), even for a share so close to 1 that it rounds to 1."""
    top = values.argmax()
    logs: Vector = np.log(values) - np.log(values[top])
    return logs - float(np.log1p(_others(values)[top] / values[top]))


def _rest(a: Array | np.float64) -> Array:
    """log Γ(a) − (a log a − a): directly for small a, and by Stirling's series for large."""
    small, large = np.minimum(a, 20), np.maximum(a, 20)
    direct = gammaln(small + 1) - (small + 1) * np.log(small) + small
    series = np.polyval([1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12], large**-2.0) / large
    return np.where(a < 20, direct, np.log(2 * np.pi / large) / 2 + series)


def _shares(values: Vector) -> Vector:
    return values / float(values.sum())


def _counts(counts: ArrayLike) -> Vector:
    counts = _checks.vector(counts, "counts")
    if counts.min() < 0:
        raise _Refusal(f"counts must not be negative, but got {counts.min():g}.")
    return _summable(counts, "counts")


def _alpha(alpha: ArrayLike, classes: int) -> Vector:
    alpha = _checks.positives(alpha, "alpha")
    if alpha.shape not in [(), (classes,)]:
        raise _Refusal(
            f"alpha has shape {alpha.shape}, but there are {classes} classes. "
            "Pass one number, or one per class."
        )
    return _summable(np.full(classes, alpha), "alpha")


def _summable(values: Vector, name: str) -> Vector:
    if values.max() > 1e304 / len(values):
        raise _Refusal(f"{name} reaches {values.max():g}, which would overflow. Use less.")
    return values
