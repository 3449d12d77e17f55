"""Minimise ‖y − Xw‖² + λ‖w‖² to nearly every digit, whatever the units of X and y."""

from dataclasses import dataclass

import numpy as np

from helpers.models import _checks, _factor
from helpers.models._checks import Matrix, Vector
from helpers.models._floats import TINY, SplitMatrix, power_of_two, unit

_MAX_STEPS = 12


@dataclass(frozen=True)
class Solution:
    weights: Vector
    residuals: Vector
    root: Matrix  # triangular, with root @ root.T = (XᵀX + λI)⁻¹


class LeastSquares:
    """X and y, scaled and factorised once for any number of penalties."""

    def __init__(self, X: Matrix, y: Vector) -> None:
        self._X = X
        self._sizes = np.abs(X).max(axis=0)
        self._x_unit, self._y_unit = power_of_two(self._sizes), unit(y)
        self._scaled, self._y = X / self._x_unit, y / self._y_unit
        self._R = _factor.triangle(self._scaled)
        self._split = SplitMatrix(self._scaled)

    def solve(self, root_lambda: float) -> Solution:
        """The solution for λ = root_lambda². λ itself may be too large or small for a float."""
        # The penalty acts as M more rows, √λ I, and so takes part in setting each column's unit.
        units = power_of_two(np.maximum(self._sizes, root_lambda))
        shrink, penalty = np.minimum(self._x_unit, units) / units, root_lambda / units
        R = self._R * shrink
        if root_lambda:
            R = _factor.triangle(np.concatenate([R, np.diag(penalty)]))
        root = _factor.inverse(R, len(self._y))
        if root is None:
            raise _factor.no_unique_answer(self._X, root_lambda > 0)

        # One solve would do in exact arithmetic. Solving again for what is left of the
        # gradient, computed with extra digits, removes the rounding error of the first.
        w = _factor.solve(R, shrink * (self._y @ self._scaled))
        for _ in range(_MAX_STEPS):
            errors = self._split.times(shrink * w, minus=self._y)
            gradient = shrink * self._split.transposed_times(errors) + penalty**2 * w
            step = _factor.solve(R, gradient)
            w = w - step
            moved, size = np.abs(step).max(), np.abs(w).max()
            if moved <= 1e-11 * size:
                break
        if not moved <= 1e-7 * max(size, 1):
            raise _factor.no_unique_answer(self._X, root_lambda > 0)

        with np.errstate(over="ignore", invalid="ignore"):
            factors = self._y_unit / units
            weights = _checks.in_range(w * factors, "The weights")
            if factors.min() < TINY:
                raise ValueError("The weights would underflow to zero. Use less extreme units.")
            residuals = (self._scaled @ (shrink * step) - errors) * self._y_unit
            return Solution(weights, residuals, root / units[:, None])
