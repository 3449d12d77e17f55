"""What the cells mean: numbers, words or missing values."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

MISSING = {"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"}
# "Na" and "Nan" are missing among numbers, but among words they are an element and a name.
MISSING_NUMBER = {marker.lower() for marker in MISSING}

GROUPING = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
OTHER_MARK = {".": ",", ",": "."}
# Either one and a bit, or over a thousand.
DOUBTFUL = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")


def _number_pattern(decimal: str) -> re.Pattern[str]:
    groups = rf"(?P<gap>[{GROUPING}{OTHER_MARK[decimal]}])\d{{3}}((?P=gap)\d{{3}})*"
    whole = rf"(\d+|[1-9]\d{{0,2}}{groups})"
    # Fortran writes "3504.", but "3504," is a number followed by a separator.
    fraction = r"\.\d*" if decimal == "." else r",\d+"
    return re.compile(rf"[-+−]?({whole}({fraction})?|[{decimal}]\d+)([eE][-+]?\d+)?")


NUMBER = {decimal: _number_pattern(decimal) for decimal in OTHER_MARK}
TO_PYTHON = {
    decimal: str.maketrans(f"{decimal}−", ".-", GROUPING + other)
    for decimal, other in OTHER_MARK.items()
}


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in MISSING_NUMBER


def holds_numbers(cells: Iterable[str]) -> bool:
    """Whether at least half of the values present are numbers: the rest are then stray words."""
    present = {cell: n for cell, n in Counter(cells).items() if cell.lower() not in MISSING_NUMBER}
    numbers = sum(n for cell, n in present.items() if is_number(cell))
    return numbers > 0 and 2 * numbers >= sum(present.values())


def find_decimal(lines: dict[str, int], default: str | None) -> str:
    """The decimal mark that the cells leave no doubt about.

    `lines` maps each cell to a line that holds it. `default` is the mark to trust when no cell
    shows how it is used.
    """
    proofs: dict[str, str] = {}
    doubts: dict[str, str] = {}
    settled = {default}
    for cell, line in lines.items():
        marks = {".", ","}.intersection(cell)
        if doubtful := DOUBTFUL.fullmatch(cell):
            doubts.setdefault(doubtful[1], f"{cell!r} on line {line}")
        elif marks and is_number(cell):
            decimal = "." if NUMBER["."].fullmatch(cell) else ","
            proofs.setdefault(decimal, f"{cell!r} on line {line}")
            # 1,8 does not settle 1.755, where someone may just have typed the other mark.
            settled |= marks
    if len(proofs) > 1:
        raise ValueError(
            f"{proofs['.']} has a decimal point, but {proofs[',']} has a decimal comma. "
            'Correct one of them, or pass decimal="." or decimal=",".'
        )
    for mark, place in doubts.items():
        if mark not in settled or (mark == default and "," in proofs):
            raise ValueError(
                f'in {place}, "{mark}" may be the decimal mark or may group thousands. '
                f'Pass decimal="{mark}" for the first or decimal="{OTHER_MARK[mark]}" '
                "for the second."
            )
    return next(iter(proofs), ".")


def as_words(cells: list[str]) -> pd.Series:
    words = (cell.replace("\N{NO-BREAK SPACE}", " ") for cell in cells)
    return pd.Series([float("nan") if word in MISSING else word for word in words])


def as_numbers(cells: list[str], decimal: str) -> pd.Series:
    """The column as numbers. A stray word stays as it is, for `select` to point at."""
    distinct = set(cells)
    # As numbers, 007 would lose its zeros and a long identifier its last digits.
    codes = any(cell.isdigit() and (len(cell) > 15 or re.match(r"0\d", cell)) for cell in distinct)
    if codes and not any("." in cell or "," in cell for cell in distinct):
        return as_words(cells)
    values = {cell: _value(cell, decimal) for cell in distinct}
    return pd.Series([values[cell] for cell in cells])


def _value(cell: str, decimal: str) -> float | str:
    if NUMBER[decimal].fullmatch(cell):
        plain = cell.translate(TO_PYTHON[decimal])
        return int(plain) if len(plain) <= 15 and plain.lstrip("+-").isdigit() else float(plain)
    return float("nan") if cell.lower() in MISSING_NUMBER else cell
