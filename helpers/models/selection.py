"""Random divisions of n rows, so that no model is judged on rows it has seen."""

import numpy as np

from helpers import _Refusal
from helpers.models import _checks
from helpers.models._checks import Indices, Seed

__all__ = ["folds", "split"]


def split(n: int, seed: Seed) -> tuple[Indices, Indices, Indices]:
    """Shuffled row numbers: n // 2 to train, n // 4 to validate, and the rest to test."""
    n = _checks.whole(n, "n, the number of rows to split three ways,", 4)
    train, validation, test = np.split(
        _checks.generator(seed).permutation(n), [n // 2, n // 2 + n // 4]
    )
    return train, validation, test


def folds(n: int, count: int, seed: Seed) -> list[tuple[Indices, Indices]]:
    """`count` pairs (train, held_out) of row numbers. Every row is held out exactly once."""
    n, count = _checks.whole(n, "n", 2), _checks.whole(count, "count", 2)
    if count > n:
        raise _Refusal(f"count is {count}, but {n} rows can fill at most {n} folds.")
    parts = np.array_split(_checks.generator(seed).permutation(n), count)
    return [(np.concatenate(parts[:i] + parts[i + 1 :]), parts[i]) for i in range(count)]
