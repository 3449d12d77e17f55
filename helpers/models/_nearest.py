"""Means over the k nearest points for many k at once, with ties shared, in bounded memory."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial import KDTree

from helpers.models._algebra import unit
from helpers.models._checks import Indices, Matrix, Vector

_TIE = 1e-9
_BATCH = 2**16  # distances held at a time


class Neighbors(NamedTuple):
    """Each row lists places by distance, with the count and the sum of outputs at each."""

    distances: Matrix
    counts: Matrix
    sums: Matrix  # in y_unit, so that they cannot overflow
    y_unit: float | Vector

    def mean_output(self, ks: Indices) -> Matrix:
        """Over the k nearest training rows, with one column for each k."""
        distances = self.distances
        # From here on, column j holds the total of the j nearest places.
        counts, sums = (np.insert(a.cumsum(axis=1), 0, 0, axis=1) for a in (self.counts, self.sums))
        close = distances[:, :-1] >= distances[:, 1:] * (1 - 2 * _TIE)
        if not close.any() and (counts[:, -1] == distances.shape[1]).all():
            untied: Matrix = sums[:, ks] / ks
            return self.y_unit * untied

        rows = np.arange(len(distances))[:, None]
        kth = distances[rows, _position(counts, ks.astype(float), "left") - 1]
        first = _position(distances, kth * (1 - _TIE), "left")
        last = _position(distances, kth * (1 + _TIE), "right")
        nearer, nearer_sum = counts[rows, first], sums[rows, first]
        tied_mean = (sums[rows, last] - nearer_sum) / (counts[rows, last] - nearer)
        means: Matrix = (nearer_sum + (ks - nearer) * tied_mean) / ks
        return self.y_unit * means


def find_nearest(
    X_train: Matrix, y_train: Vector, X: Matrix, ks: Indices
) -> Iterator[tuple[Indices, Neighbors]]:
    """Yield batches of row numbers of X, with enough of their neighbours for the largest k."""
    # The tree squares distances. In these units they neither overflow nor vanish.
    x_unit = unit(np.append(X_train, X))
    X_train, X = X_train / x_unit * 2.0**480, X / x_unit * 2.0**480
    y_unit = unit(y_train)
    # Equal rows count as one place, with a count and a sum of outputs, so that ties cost little.
    places, place = np.unique(X_train, axis=0, return_inverse=True)
    counts, sums = np.bincount(place).astype(float), np.bincount(place, y_train / y_unit)
    tree = KDTree(places)

    # Start wide enough for k points at the average number per place, and one place more.
    # A query is asked again, twice as wide, until it sees past its last tie.
    largest = int(ks.max())
    width = -(-largest * len(places) // len(X_train)) + 1
    waiting = np.arange(len(X))
    while len(waiting):
        width = min(width, len(places))
        batch, again = max(1, _BATCH // max(width, len(ks))), []
        for start in range(0, len(waiting), batch):
            rows = waiting[start : start + batch]
            distances, found = (a.reshape(len(rows), width) for a in tree.query(X[rows], width))
            seen = counts[found]
            inside = distances * (1 + _TIE) < distances[:, -1:]
            done = ((seen * inside).sum(axis=1) >= largest) | (width == len(places))
            again.append(rows[~done])
            if done.any():
                yield rows[done], Neighbors(distances[done], seen[done], sums[found[done]], y_unit)
        waiting, width = np.concatenate(again), 2 * width


def _position(table: Matrix, values: Matrix, side: Literal["left", "right"]) -> Indices:
    """np.searchsorted, row by row.

    Complex numbers sort by real part first, so the row number there makes one sorted list.
    """
    rows = np.arange(len(table))[:, None]
    found: Indices = np.searchsorted((rows + 1j * table).ravel(), rows + 1j * values, side)
    found -= rows * table.shape[1]
    return found
