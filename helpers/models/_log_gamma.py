"""log g(α) = Σ log Γ(αₖ) − log Γ(α₀) and its differences, without subtracting huge numbers.

log Γ(10¹⁵) has no digits left after the decimal point. Stirling's formula,
log Γ(a) = a log a − a + rest(a), lets the huge terms cancel on paper instead.
"""

import numpy as np
from scipy.special import gammaln

from helpers.models._checks import Array, Vector


def log_beta(alpha: Vector) -> float:
    """log g(α) = Σ αₖ log(αₖ/α₀) + Σ rest(αₖ) − rest(α₀)."""
    return float(alpha @ _log_shares(alpha) + _rest(alpha).sum() - _rest(alpha.sum()))


def log_beta_ratio(alpha: Vector, counts: Vector) -> float:
    """log g(α + l) − log g(α)."""
    after = alpha + counts
    total = after.sum()
    log_shares = _log_shares(after)

    # A class's share grows by the factor 1 + gain / α. When that is close to 1, the
    # difference of two logarithms would be mostly rounding.
    gain = counts * (_others(alpha) / total) - alpha * (_others(counts) / total)
    log_growth = log_shares - _log_shares(alpha)
    slight = np.abs(gain) < alpha / 2
    log_growth[slight] = np.log1p(gain[slight] / alpha[slight])

    rests = (_rest(after) - _rest(alpha)).sum() - (_rest(total) - _rest(alpha.sum()))
    return min(float(counts @ log_shares + alpha @ log_growth + rests), 0.0)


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
