"""Two ways to keep digits that plain floating point loses: exact scaling and split products."""

import math

import numpy as np
from numpy.typing import ArrayLike

from helpers.models._checks import Array, Matrix

EPSILON = float(np.finfo(np.float64).eps)
TINY = float(np.finfo(np.float64).tiny)


def power_of_two(size: ArrayLike) -> Array:
    """The power of two just below each size. Dividing by it changes units without rounding."""
    power: Array = np.ldexp(0.5, np.frexp(size)[1])
    return power


def unit(values: Array) -> Array:
    """For a vector, or each column of a matrix, a power of two that scales it into (−2, 2)."""
    return power_of_two(np.abs(values).max(axis=0))


class SplitMatrix:
    """A matrix A, with entries in (−2, 2), whose products keep about ten more digits than usual.

    Both factors are cut into a high, a middle and a low part. The first two are so short that
    their products add up without rounding, so only terms too small to matter are rounded.
    `np.longdouble` would be simpler, but is plain float64 on Windows and on Apple's processors.
    """

    def __init__(self, A: Matrix) -> None:
        self._cut_at = math.ldexp(1, -((50 - max(A.shape).bit_length()) // 2))
        self._parts = self._cut(A, 1.0)
        self.epsilon = EPSILON * self._cut_at**2

    def times(self, B: Array) -> tuple[Array, Array]:
        """A @ B, and what rounding it to floats left out."""
        high, middle, low = self._terms(self._parts, B)
        product = high + middle + low
        return product, high - product + middle + low

    def transposed_times(self, B: Array) -> Array:
        """A.T @ B."""
        high, middle, low = self._terms([part.T for part in self._parts], B)
        return high + middle + low

    def _terms(self, parts: list[Matrix], B: Array) -> tuple[Array, Array, Array]:
        A1, A2, A3 = parts
        B1, B2, B3 = self._cut(B, unit(B))
        return A1 @ B1, A1 @ B2 + A2 @ B1, A1 @ B3 + A2 @ (B - B1) + A3 @ B

    def _cut(self, values: Array, size: Array | float) -> list[Array]:
        # Adding a large number and taking it away again rounds off the low bits.
        large = size * (1.5 / EPSILON * self._cut_at)
        high = values + large - large
        rest = values - high
        large = large * self._cut_at
        middle = rest + large - large
        return [high, middle, rest - middle]
