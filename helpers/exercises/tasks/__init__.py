"""The course's tasks, one module for each topic.

To add one, assign a `Task` to the name of the student's function in any module here.
"""

from typing import Any

import numpy as np


class Irregular:
    """Seeded inputs with no pattern that a wrong answer could lean on, yet short to paste."""

    def __init__(self, seed: int) -> None:
        # Unlike Generator, RandomState gives the same numbers in every version of NumPy, so an
        # input that has no tie today will never have one.
        self._random = np.random.RandomState(seed)

    def numbers(self, *shape: int, low: float = -3, high: float = 3, digits: int = 2) -> Any:
        return self._random.uniform(low, high, shape).round(digits)

    def positive(self, *shape: int) -> Any:
        """From 0.1 to 10, as many below 1 as above."""
        return (10 ** self._random.uniform(-1, 1, shape)).round(2)

    def choices(self, count: int, among: list[float]) -> Any:
        return self._random.choice(among, count)

    def shuffled(self, count: int) -> Any:
        return self._random.permutation(count)
