"""Minimise ‖y − Xw‖² + λ‖w‖² to nearly every digit, whatever the units of X and y."""

import math
from dataclasses import dataclass

import numpy as np

from helpers import _Refusal
from helpers.models import _checks, _factor
from helpers.models._checks import Matrix, Vector
from helpers.models._floats import EPSILON, TINY, SplitMatrix, power_of_two

_MAX_STEPS = 12


@dataclass(frozen=True)
class Solution:
    weights: Vector
    residuals: Vector
    root: Matrix  # triangular, with root @ root.T = (XᵀX + λI)⁻¹


class LeastSquares:
    """X and y, scaled and factorised once for any number of penalties."""

    def __init__(self, X: Matrix, y: Vector) -> None:
        table = np.concatenate([X, y[:, None]], axis=1)
        sizes = np.abs(table).max(axis=0)
        units = power_of_two(sizes)
        table /= units
        self._X, self._sizes, self._x_units = table[:, :-1], sizes[:-1], units[:-1]
        self._y, self._y_unit = table[:, -1], units[-1]
        self._R = _factor.triangle(self._X)
        self._table = SplitMatrix(table)

    def solve(self, root_lambda: float) -> Solution:
        """The solution for λ = root_lambda². λ itself may be too large or small for a float."""
        # The penalty acts as M more rows, √λ I, and so takes part in setting each column's unit.
        units = power_of_two(np.maximum(self._sizes, root_lambda))
        shrink, penalty = np.minimum(self._x_units, units) / units, root_lambda / units
        R = self._R * shrink
        if root_lambda:
            R = _factor.triangle(np.concatenate([R, np.diag(penalty)]))
        root = _factor.inverse(R, len(self._y))
        if root is None:
            raise _factor.no_unique_answer(self._X, root_lambda > 0)

        # One solve would do in exact arithmetic. Solving again for what is left of the
        # gradient, computed with extra digits, removes the rounding error of the first.
        w, tail = _factor.solve(R, shrink * (self._y @ self._X)), np.zeros(len(R))
        magnification = np.vdot(root, root)
        for _ in range(_MAX_STEPS):
            residuals, pull = self._residuals_and_pull(shrink * w, shrink * tail)
            gradient = shrink * pull - penalty**2 * w
            step = _factor.solve(R, gradient)
            w, tail = _add(w, tail + step)
            doubt = _norm(step) + magnification * EPSILON * _norm(gradient)
            if doubt <= 1e-11 * _norm(w):
                break
        residuals -= self._X @ (shrink * step)

        # Even the extra digits end somewhere, and more steps cannot find what they miss.
        doubt += magnification * self._table.epsilon * _norm(residuals)
        if not doubt <= 1e-7 * max(_norm(w), 1):
            raise _factor.no_unique_answer(self._X, root_lambda > 0)

        with np.errstate(over="ignore", invalid="ignore"):
            factors = self._y_unit / units
            if factors.min() < TINY:
                raise _Refusal("The weights would underflow to zero. Use less extreme units.")
            weights = _checks.in_range(w * factors, "The weights")
            return Solution(weights, residuals * self._y_unit, root / units[:, None])

    def _residuals_and_pull(self, w: Vector, tail: Vector) -> tuple[Vector, Vector]:
        """r = y − X(w + tail) and Xᵀr, where `tail` holds the digits that do not fit in w."""
        residuals, remainder = self._table.times(np.concatenate([-w, [1.0]]))
        residuals, remainder = _add(residuals, remainder - self._X @ tail)
        return residuals, self._table.transposed_times(residuals)[:-1] + remainder @ self._X


def _add(large: Vector, small: Vector) -> tuple[Vector, Vector]:
    """The sum, and what rounding it left out."""
    total = large + small
    return total, large - total + small


def _norm(v: Vector) -> float:
    return math.sqrt(v.dot(v))
