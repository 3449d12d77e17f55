"""Taking columns from a table as plain arrays."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MAX_LABEL = 200
SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}


class Selection(Mapping[str, NDArray[Any]]):
    """Arrays by name, with a `report` of the rows that were used and left out."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], report: str) -> None:
        self._arrays = dict(arrays)
        self._report = report

    @property
    def report(self) -> str:
        return self._report

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise KeyError(f"{name!r} is not in this selection, which has {_quoted(self)}.")
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<Selection of {_quoted(self)}: {self.report}>"


def select(
    table: pd.DataFrame, numbers: str | Iterable[str] = (), labels: str | Iterable[str] = ()
) -> Selection:
    """The named columns, on the rows where all of them are present.

    `numbers` become arrays of float and `labels` arrays of str; each is one name or a list.
    Letter case and surrounding spaces do not matter, and the keys are the names as given.
    """
    numbers, labels = _names(numbers), _names(labels)
    if not numbers and not labels:
        raise ValueError("No column was named. Pass numbers=, labels= or both.")
    if both := [name for name in numbers if name in labels]:
        raise ValueError(f"{_quoted(both)} cannot be both numbers and labels. Choose one.")
    columns = {name: _column(table, name) for name in numbers + labels}
    missing = {name: column.isna().to_numpy() for name, column in columns.items()}
    used = ~np.any(list(missing.values()), axis=0)
    gappy = [name for name in columns if missing[name].any()]
    if not used.any():
        raise ValueError(f"No row has a value in {_quoted(gappy or columns, ' and ')}.")

    arrays = {name: _floats(columns[name], name)[used] for name in numbers}
    arrays |= {name: _labels(columns[name][used], name) for name in labels}
    report = _tally("row", int(used.sum()), int((~used).sum()), gappy)
    report += "".join(_near_twins(arrays[name], name) for name in labels)
    return Selection(arrays, report + _summary_row(table) + ".")


def samples(table: pd.DataFrame, columns: str | Iterable[str], by: str | None = None) -> Selection:
    """One or more samples of numbers.

    Each of `columns` is a sample, and they may differ in length. With `by`, one column is split
    by the values of another, into samples with keys such as "sex female".
    """
    columns = _names(columns)
    if not columns:
        raise ValueError("No column was named. Pass one name or a list of them.")
    if by is not None:
        if len(columns) > 1 or not isinstance(by, str):
            raise ValueError("by= splits one column by one other. Name one of each, or drop by=.")
        return _groups(table, columns[0], by)
    if len(columns) == 1:
        return select(table, columns)
    arrays = {name: select(table, name)[name] for name in columns}
    used = sum(map(len, arrays.values()))
    gappy = [name for name, values in arrays.items() if len(values) < len(table)]
    report = _tally("cell", used, len(arrays) * len(table) - used, gappy)
    return Selection(arrays, report + _summary_row(table) + ".")


def _groups(table: pd.DataFrame, column: str, by: str) -> Selection:
    chosen = select(table, numbers=column, labels=by)
    by_label = pd.Series(chosen[column]).groupby(chosen[by])
    groups = {str(label): values.to_numpy(copy=True) for label, values in by_label}
    # Sorted as text, group 10 would come before group 2.
    as_numbers = pd.to_numeric(pd.Series(list(groups), index=list(groups)), errors="coerce")
    labels = as_numbers.sort_values(kind="stable").index
    return Selection({f"{by} {label}": groups[label] for label in labels}, chosen.report)


def _names(names: str | Iterable[str]) -> list[str]:
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in listed:
        if not isinstance(name, str):
            raise ValueError(f'A column is named by text, such as "column 1"; got {name!r}.')
    return listed


def _fold(text: str) -> str:
    """The text without the differences that a reader would overlook."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _column(table: pd.DataFrame, name: str) -> pd.Series:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"Expected a table from read_table, but got a {type(table).__name__}.")
    if table.columns.is_unique and name in table.columns:
        return table[name]
    names = [str(column) for column in table.columns]
    matches = [i for i, column in enumerate(names) if _fold(column) == _fold(name)]
    if not matches:
        raise ValueError(
            f"The table has no column {name!r}. Its columns are {_quoted(names)}. If those are "
            "not the file's names, pass header= or sep= to read_table."
        )
    if len(matches) > 1:
        found = _quoted(names[i] for i in matches)
        raise ValueError(f"{name!r} matches several columns: {found}. Type one name exactly.")
    return table.iloc[:, matches[0]]


def _floats(column: pd.Series, name: str) -> NDArray[np.float64]:
    values = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    strays = np.flatnonzero(column.notna().to_numpy() & ~np.isfinite(values))
    if strays.size:
        first = int(strays[0])
        more = f" ({strays.size} such cells in all)" if strays.size > 1 else ""
        raise ValueError(
            f"Column {name!r} has {str(column.iloc[first])!r} in row {first + 1} of the data, "
            f"which is not a finite number{more}. Correct it, or write NA if it is missing."
        )
    return values


def _labels(column: pd.Series, name: str) -> NDArray[np.str_]:
    # One missing value turns a column of whole numbers into floats.
    labels = [str(int(c) if isinstance(c, float) and c.is_integer() else c) for c in column]
    # NumPy gives every label the room of the longest.
    if len(longest := max(labels, key=len)) > MAX_LABEL:
        raise ValueError(
            f"Column {name!r} has a label of more than {MAX_LABEL} characters, which begins "
            f"{longest[:30]!r}. Shorten it, or check the quotation marks around it."
        )
    return np.array(labels)


def _summary_row(table: pd.DataFrame) -> str:
    """A remark on a last row that a spreadsheet may have computed from the others."""
    for cell in table.iloc[-1, :2]:
        if isinstance(cell, str) and _fold(cell).rstrip(":") in SUMMARIES:
            return f"; the last row says {cell!r}, so delete it if it is not an observation"
    return ""


def _near_twins(labels: NDArray[np.str_], name: str) -> str:
    """A remark on labels that may be one. They are not merged: genotypes Aa and aa differ."""
    seen: dict[str, str] = {}
    for label in sorted(set(labels.tolist())):
        twin = seen.setdefault(_fold(label).rstrip("."), label)
        if twin != label:
            return f"; {twin!r} and {label!r} in {name} are spelled differently and kept apart"
    return ""


def _tally(unit: str, used: int, left_out: int, gappy: list[str]) -> str:
    count = f"{used} {unit}{'' if used == 1 else 's'} used"
    if not left_out:
        return f"{count}, none left out"
    return f"{count}; {left_out} left out for missing values in {', '.join(gappy)}"


def _quoted(names: Iterable[str], joint: str = ", ") -> str:
    return joint.join(map(repr, names))
