"""The tasks of notebook 4. No distances tie in these inputs, so any rule for ties passes."""

from typing import Any

import numpy as np

from helpers.models import neighbors, selection

from .._task import Answer, Task

_DATA: list[tuple[list[float], list[float]]] = [
    ([0, 1, 4, 9], [2, 4, 9, 1]),
    ([7, -2, 3.3, 0.4, 12, 5], [1, 8, -3, 2.5, 6, 0]),
    ([1, 2, 4, 8, 16, 32, 64, 128], [3, 1, 4, 1, 5, 9, 2, 6]),
]


def _predict(x: Any, y: Any, x_new: float, k: int) -> float:
    return float(neighbors.predict(x, y, [x_new], k)[0])


def _local_line(x: Any, y: Any, x_new: float, bandwidth: float) -> float:
    return float(neighbors.locally_weighted(x, y, [x_new], bandwidth)[0])


def _cut(first: Answer, second: Answer) -> Answer:
    return lambda rows: tuple(np.split(rows, [first(len(rows)), second(len(rows))]))


def _fold_errors(x: Any, y: Any, folds: Any, k: int) -> list[float]:
    return [neighbors.validation_curve(x[a], y[a], x[b], y[b], [k])[0] for a, b in folds]


knn_predict = Task(
    "x_train y_train x_new k",
    [(*data, *rest) for data, rest in zip(_DATA, [(3, 2), (4, 3), (20, 1)], strict=True)],
    _predict,
    {
        "You averaged k + 1 neighbours.": lambda x, y, new, k: _predict(x, y, new, k + 1),
        "You averaged k − 1 neighbours.": (
            lambda x, y, new, k: y[np.argsort(abs(x - new))[: k - 1]].mean()
        ),
        "This is their sum. Take the mean.": lambda x, y, new, k: k * _predict(x, y, new, k),
        "A distance has no sign. Take the absolute value before sorting.": (
            lambda x, y, new, k: y[np.argsort(x - new)[:k]].mean()
        ),
        "You averaged the neighbours' inputs. Average their outputs.": (
            lambda x, y, new, k: _predict(x, x, new, k)
        ),
    },
)

split_rows = Task(
    "rows",
    [(np.concatenate(selection.split(n, seed=n)),) for n in (8, 11, 21)],
    _cut(lambda n: n // 2, lambda n: n // 2 + n // 4),
    {
        "The second cut is at n // 4, before the first. It belongs at n // 2 + n // 4.": (
            _cut(lambda n: n // 2, lambda n: n // 4)
        ),
        "Nearly: 3 * n // 4 rounds differently. Give validation exactly n // 4 rows.": (
            _cut(lambda n: n // 2, lambda n: 3 * n // 4)
        ),
    },
)

select_and_assess = Task(
    "validation_errors test_errors",
    [([5, 3, 4], [6, 7, 2]), ([1, 9], [8, 2]), ([9, 7, 8, 6.5], [4, 5, 9, 7.5])],
    lambda validation, test: (validation.argmin(), test[validation.argmin()]),
    {
        "You selected on the test set. Choose by the validation errors alone.": (
            lambda validation, test: (test.argmin(), test.min())
        ),
        "The smallest test error means selecting on the test set. Report the winner's.": (
            lambda validation, test: (validation.argmin(), test.min())
        ),
        "This is the winner's validation error, which flatters it. Report its test error.": (
            lambda validation, test: (validation.argmin(), validation.min())
        ),
        "You picked the largest error. The smallest wins.": (
            lambda validation, test: (validation.argmax(), test[validation.argmax()])
        ),
    },
)

cross_validation_error = Task(
    "x y folds k",
    [
        (x, y, tuple(selection.folds(len(x), count, seed=0)), k)
        for (x, y), count, k in zip(_DATA, [2, 3, 4], [1, 2, 3], strict=True)
    ],
    lambda *a: np.mean(_fold_errors(*a)),
    {
        "This is the sum over the folds. Take their mean.": lambda *a: sum(_fold_errors(*a)),
        "Only the last fold counts. Collect the error of each.": (lambda *a: _fold_errors(*a)[-1]),
        "The held-out rows are among the neighbours. Predict from the training rows only.": (
            lambda x, y, folds, k: neighbors.validation_curve(x, y, x, y, [k])[0]
        ),
    },
)

local_line = Task(
    "x_train y_train x_new bandwidth",
    [(*data, *rest) for data, rest in zip(_DATA, [(3, 2), (4, 3), (20, 15)], strict=True)],
    _local_line,
    {
        "This is a weighted mean. Fit a weighted line, with a slope.": (
            lambda x, y, new, h: np.average(y, weights=np.exp(-((x - new) ** 2) / (2 * h**2)))
        ),
        "The weights fall off too fast: they are squared, or the 2 in 2h² is missing.": (
            lambda x, y, new, h: _local_line(x, y, new, h / np.sqrt(2))
        ),
        "The weights are not used: this is the ordinary line.": (
            lambda x, y, new, h: np.polyval(np.polyfit(x, y, 1), new)
        ),
    },
)
