"""Counting how often each class occurs in each group."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.datasets._display import DataError
from helpers.datasets._labels import fold, in_order
from helpers.datasets._select import column_names, quoted, select

MAX_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Counts:
    """`table` has a row for each group and a column for each class, both labelled by text."""

    table: pd.DataFrame
    report: str

    @property
    def classes(self) -> list[str]:
        return list(self.table.columns)

    def group(self, name: str | float | None = None) -> tuple[str, NDArray[np.int64]]:
        """A group's name as the file spells it, and its counts. `None` takes the last group."""
        groups = list(self.table.index)
        if name is None:
            name = groups[-1]
        alike = [group for group in groups if fold(group) == fold(str(name))]
        if str(name) not in groups and len(alike) != 1:
            raise DataError(f"There is no group {name!r}. The groups are {quoted(groups)}.")
        found = str(name) if str(name) in groups else alike[0]
        return found, self.table.loc[found].to_numpy(copy=True)


def count_classes(
    table: pd.DataFrame,
    classes: str | Iterable[str],
    by: str | None = None,
    counts: str | None = None,
) -> Counts:
    """The counts of the classes in each group of column `by`, or in one group called "all".

    `classes` names the column of classes. Each row is one draw, or as many as column `counts`
    says. For a table with one column of counts for each class, `classes` lists those columns.
    """
    names = column_names(classes)
    wide = len(names) > 1
    if not names or (wide and counts) or by in names:
        raise DataError(
            "Name one column of classes, or a list of columns of counts without counts=. "
            "by= names another column, or is None."
        )
    numbers = names if wide else column_names(counts or [])
    chosen = select(table, numbers, ([] if wide else names) + column_names(by or []))
    for name in numbers:
        values = chosen[name]
        if (bad := values[(values < 0) | (values % 1 != 0) | (values > 1e12)]).size:
            raise DataError(
                f"Column {name!r} has {bad[0]:g}, but a count is a whole number from 0 to 10¹²."
            )

    groups = chosen[by] if by else np.full(len(chosen[names[0]]), "all")
    if wide:
        tally = pd.DataFrame({name: chosen[name] for name in names}).groupby(groups).sum()
    else:
        draws = pd.Series(chosen[counts] if counts else np.ones(len(groups)))
        sums = draws.groupby([groups, chosen[names[0]]]).sum()
        rows, columns = (sums.index.unique(level) for level in (0, 1))
        if len(rows) * len(columns) > MAX_CELLS:
            raise DataError(
                f"{len(rows):,} groups of {len(columns):,} classes are over the limit of "
                f"{MAX_CELLS:,} counts. Check that the columns hold classes, not measurements."
            )
        tally = sums.unstack(fill_value=0)[in_order(columns)]
    tally = tally.loc[in_order(tally.index)].astype(np.int64)
    return Counts(tally.rename_axis(index=by, columns=None if wide else names[0]), chosen.report)


def named_counts(tally: pd.DataFrame, classes: Sequence[object], counts: ArrayLike) -> pd.Series:
    """The counts by class, named for a title after the group of `tally` that has them."""
    names, values = [str(name) for name in classes], np.asarray(counts)
    if values.shape != (len(names),):
        raise DataError(f"There are {len(names)} classes, so counts must hold as many numbers.")
    row = pd.Series(values, index=names)
    row.index.name = tally.columns.name or "class"
    groups = []
    if tally.index.name is not None and sorted(map(str, tally.columns)) == sorted(names):
        groups = list(tally.index[(tally.rename(columns=str)[names] == values).all(axis=1)])
    title = f"{tally.index.name} {quoted(map(str, groups), ' or ')}" if groups else "your data"
    return row.loc[in_order(names)].rename(title)
