"""Labels: their text, their spellings and their order."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.datasets._cells import MARKS
from helpers.datasets._display import DataError

MAX_LABEL = 200


def as_labels(column: pd.Series, name: str, unit: tuple[str, str]) -> NDArray[np.str_]:
    # One missing value turns a column of whole numbers into floats.
    cells = (int(c) if isinstance(c, float) and c.is_integer() else c for c in column)
    labels = [f"{unit[0]}{cell}{unit[1]}" for cell in cells]
    # NumPy gives every label the room of the longest.
    if len(longest := max(labels, key=len)) > MAX_LABEL:
        raise DataError(
            f"Column {name!r} has a label of more than {MAX_LABEL} characters, which begins "
            f"{longest[:30]!r}. Shorten it, or check the quotation marks around it."
        )
    return np.array(labels)


def fold(text: str) -> str:
    """The text without the differences that a reader would overlook."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def in_order(labels: Iterable[str]) -> list[str]:
    """Sorted with numbers by their value: as text, 10 would come before 2, and "set 10" too."""

    def key(label: str) -> list[str | float]:
        parts = re.split(
            r"((?:^-)?\d+(?:\.\d+)?(?:e[-+]\d+)?)", re.sub(r"(?<=\d),(?=\d{3})", "", label)
        )
        return [float(part) if i % 2 else part for i, part in enumerate(parts)]

    return sorted(labels, key=key)


def unify(labels: NDArray[np.str_], name: str) -> tuple[NDArray[np.str_], list[str]]:
    """The labels with each word in its commonest spelling, and remarks on the doubtful ones."""
    counts = pd.Series(labels).value_counts(sort=False).sort_values(ascending=False, kind="stable")
    spellings = defaultdict(list)
    for label in counts.index:
        spellings[fold(label).rstrip(".")].append(label)
    twins = [alike for alike in spellings.values() if len(alike) > 1]
    same = {label: alike[0] for alike in twins if _is_word(alike[0]) for label in alike[1:]}
    remarks = [f"{label!r} in {name} is read as {same[label]!r}" for label in list(same)[:3]]
    if len(same) > 3:
        remarks[-1] += f", and likewise {len(same) - 3} more"
    for first, second, *_ in [sorted(alike) for alike in twins if not _is_word(alike[0])][:1]:
        remarks.append(f"{first!r} and {second!r} in {name} are spelled differently and kept apart")
    for mark in sorted(MARKS.intersection(counts.index)) if "+" not in counts else ():
        remarks.append(
            f"{mark!r} in {name} is a label (if not, pass missing={mark!r} to read_table)"
        )
    return np.array([same.get(label, label) for label in labels]) if same else labels, remarks


def _is_word(label: str) -> bool:
    """Whether letter case cannot matter, as it does in the genotype AaBb or the dose 5 mM."""
    text = fold(label).rstrip(".")
    is_genotype = re.fullmatch(r"(?:([a-z])\1\W*)+", text)
    return text == "no" or (bool(re.search(r"[^\W\d]{3}", text)) and not is_genotype)
