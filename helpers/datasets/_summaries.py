"""Rows at the foot of a table that a spreadsheet computed from the others."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

STATISTICS: dict[str, Callable[[pd.Series], list[float]]] = {
    r"(grand )?totals?|sum": lambda x: [x.sum()],
    r"mean|average|avg": lambda x: [x.mean()],
    r"median": lambda x: [x.median()],
    r"sd|std|st(d|andard)?\.? ?dev(iation)?": lambda x: [x.std(), x.std(ddof=0)],
    r"var(iance)?": lambda x: [x.var(), x.var(ddof=0)],
    r"min(imum)?": lambda x: [x.min()],
    r"max(imum)?": lambda x: [x.max()],
    r"count": lambda x: [x.count()],
}
MAX_SUMMARIES = 12


def without_summaries(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The observations, and the names of any such rows below them.

    Max may be a pupil and Average a rating, so a name is not enough: the rows are left out from
    the first whose number is that statistic of the rows above.
    """
    labels: dict[int, str] = {}
    for row in reversed(range(1, len(table))[-MAX_SUMMARIES:]):
        if not (label := _label(table, row)):
            break
        labels = {row: label} | labels
    for row, label in labels.items():
        # A pupil called Max may well tie with the best of the others.
        may_be_name = label == "Max" and "Min" not in labels.values()
        if not may_be_name and _is_computed(table.iloc[: row + 1], label):
            return table.iloc[:row], [labels[below] for below in range(row, len(table))]
    return table, []


def doubt_last_row(table: pd.DataFrame) -> list[str]:
    """A remark on a last row that is named like a summary, though its numbers are not one."""
    label = _label(table, -1)
    remark = f"the last row says {label!r}, so delete it if it is not an observation"
    return [remark] if label else []


def _statistic(label: str) -> Callable[[pd.Series], list[float]] | None:
    name = label.lower().strip(" :.")
    return next((f for names, f in STATISTICS.items() if re.fullmatch(names, name)), None)


def _label(table: pd.DataFrame, row: int) -> str | None:
    """The row's first word, if it names a statistic and is not a label that other rows have."""
    for column, cell in enumerate(table.iloc[row, :20]):
        if isinstance(cell, str):
            is_label = _statistic(cell) and (table.iloc[:, column] == cell).sum() == 1
            return cell if is_label else None
    return None


def _is_computed(table: pd.DataFrame, label: str) -> bool:
    """Whether most numbers of the last row are that statistic, to the digits that they show."""
    statistic, agree = _statistic(label), []
    for _, column in table.iloc[:, :20].select_dtypes("number").items():
        if statistic and np.isfinite(shown := float(column.iloc[-1])):
            decimals = len(np.format_float_positional(shown).partition(".")[2])
            slack = 0.5 * 10.0**-decimals + 1e-9 * abs(shown)
            agree.append(any(abs(x - shown) <= slack for x in statistic(column.iloc[:-1])))
    return any(agree) and 2 * sum(agree) >= len(agree)
