"""The inner loop of expectation maximisation.

A mixture is a 3 × K table: weights, means, sigmas. The data z are standardised, so that the
tolerances hold in any units, and `shares` is the fraction of the sample at each value.
"""

import math
from collections.abc import Callable

import numpy as np

from helpers import _Refusal
from helpers.models._checks import Matrix, Vector

_ROUNDS, _STEPS_PER_ROUND = 1000, 30


def log_joint(z: Vector, table: Matrix) -> Matrix:
    """log πₖ N(zᵢ | μₖ, σₖ²), K × N."""
    weights, means, sigmas = table[:, :, None]
    peaks = np.log(weights / math.sqrt(2 * math.pi)) - np.log(sigmas)
    logs: Matrix = peaks - ((z - means) / sigmas) ** 2 / 2
    return logs


def normalise(logs: Matrix) -> Matrix:
    """The E step: responsibilities from `log_joint`, even where every density underflows."""
    joint: Matrix = np.exp(logs - logs.max(axis=0))
    joint /= joint.sum(axis=0)
    return joint


def maximise(z: Vector, mass: Matrix) -> Matrix:
    """The M step. `mass` is K × N: the share of the sample at zᵢ that component k takes."""
    weights = mass.sum(axis=1)
    if not weights.min() > 1e-300:
        raise _Refusal(
            "A component has collapsed: it is so far from the data that no point belongs to it. "
            "Start its mean within the range of the data."
        )
    means = mass @ z / weights
    sigmas = np.sqrt((mass * (z - means[:, None]) ** 2).sum(axis=1) / weights)
    if sigmas.min() < 1e-9:
        raise _Refusal(
            "A component has collapsed onto a single value, where the likelihood grows without "
            "end as its sigma shrinks. Try fewer components, or other starting means."
        )
    return np.array([weights, means, sigmas])


def converge(z: Vector, shares: Vector, table: Matrix) -> Matrix:
    """The table at which EM comes to rest.

    EM can crawl for thousands of steps, so a small step proves nothing. After each round, work
    out how far it has still to go. That says when to stop, and gives a short cut.
    """

    def step(table: Matrix) -> Matrix:
        with np.errstate(over="ignore", invalid="ignore"):
            return maximise(z, normalise(log_joint(z, table)) * shares)

    def height(table: Matrix) -> float:
        return float(np.logaddexp.reduce(log_joint(z, table), axis=0) @ shares)

    for _ in range(_ROUNDS):
        for _ in range(_STEPS_PER_ROUND):
            table = step(table)
        scale = table[[0, 2, 2]]
        remaining = _remaining(step, table, scale)
        if remaining is None:
            continue
        if np.abs(remaining).max() < 1e-9:
            return step(table + remaining)
        # A long jump could land on the slope of another maximum than the one EM is climbing.
        ahead = table + remaining * min(1, 0.1 / np.abs(remaining / scale).max())
        ahead[0] /= ahead[0].sum()
        if height(ahead) >= height(table) - 1e-14:
            table = ahead
    raise _Refusal(
        f"EM did not converge in {_ROUNDS * _STEPS_PER_ROUND} steps: the data hardly tell the "
        "components apart. Try fewer components, or other starting means."
    )


def _remaining(step: Callable[[Matrix], Matrix], table: Matrix, scale: Matrix) -> Matrix | None:
    """The sum of all future steps, or None if they do not shrink.

    Near a maximum each step is J times the one before, with J the derivative of `step`.
    They form a geometric series, whose sum is (I − J)⁻¹ times the first.
    """
    after = step(table)
    sizes = 1e-6 * scale.ravel()
    nudged = [step(table + nudge.reshape(table.shape)) - after for nudge in np.diag(sizes)]
    J = np.reshape(nudged, (table.size, -1)).T / sizes
    if np.abs(np.linalg.eigvals(J)).max() >= 1:
        return None
    total = np.linalg.solve(np.eye(table.size) - J, (after - table).ravel())
    return total.reshape(table.shape).astype(np.float64)
