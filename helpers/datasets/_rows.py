"""Cutting lines into cells, and finding the separator to cut them at."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from statistics import multimode
from textwrap import shorten
from typing import NamedTuple

from helpers.datasets._cells import holds_numbers, is_number, is_word

# The layout is judged on this many rows, so that judging takes no longer for a large file.
SAMPLE = 200
SPACES = " "
ONE_COLUMN = "\N{INFORMATION SEPARATOR ONE}"
# Rarest in ordinary text first, since a tie goes to the earlier one.
SEPARATORS = ("\t", ";", "|", ",", SPACES, ONE_COLUMN)


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    def __str__(self) -> str:
        """The row as a message names it."""
        return f"line {self.line} ({shorten(' | '.join(self.cells), 40, placeholder=' …')})"

    def fits(self, width: int) -> bool:
        """Whether the row has that many cells, trailing separators aside."""
        return len(self.cells) >= width and not any(self.cells[width:])


def split(lines: list[str], sep: str) -> Iterator[Row]:
    """The rows that are not empty.

    pandas would pad a short row and shift a long one without a word, so `csv` does the cutting.
    """
    if sep == SPACES:
        gaps = re.compile(r'("[^"]*")|[ \t]+')
        tidy = (gaps.sub(lambda gap: gap[1] or " ", line).strip() + "\n" for line in lines)
    else:
        after_quote = re.compile(f'" +(?={re.escape(sep)}|$)')
        tidy = (after_quote.sub('"', line) for line in lines)
    reader = csv.reader(tidy, delimiter=sep, skipinitialspace=True, strict=True)
    line = 1
    try:
        for raw in reader:
            if any(cells := [cell.strip() for cell in raw]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"line {line} cannot be cut into cells ({error}). "
            "Check its quotation marks, or name the separator with sep=."
        ) from None


def lower_half(rows: list[Row]) -> list[Row]:
    """The rows that can be trusted to be data, below any title and header."""
    return rows[len(rows) // 2 :]


def _usual_length(rows: list[Row]) -> int:
    lengths = [len(row.cells) for row in rows]
    return max(multimode(len(row.cells) for row in lower_half(rows)), key=lengths.count)


def find_width(rows: list[Row]) -> int:
    """The number of columns, not counting those that only trailing separators make."""
    usual = _usual_length(rows[:SAMPLE])
    used = (i + 1 for row in rows for i, cell in enumerate(row.cells[:usual]) if cell)
    return max(used, default=1)


def find_separator(lines: list[str], decimal: str | None, header: int | None) -> str:
    """The separator under which the top of the file looks most like a table."""
    merits = {sep: merit for sep in SEPARATORS if (merit := _merit(lines, sep, header))}
    ranked = [*sorted(merits, key=merits.__getitem__, reverse=True), ONE_COLUMN]
    if ranked[0] != "," or merits[","].has_header or header or decimal == ".":
        return ranked[0]
    top = list(islice(filter(str.strip, lines), SAMPLE))
    with_comma = [word for line in top[len(top) // 2 :] for word in line.split() if "," in word]
    if not with_comma or not all(re.fullmatch(r"[-+−]?\d+,\d+", word) for word in with_comma):
        return ","
    if decimal == ",":
        return ranked[1]
    raise ValueError(
        f"the comma in {with_comma[0]!r} may separate two columns or be a decimal comma. "
        'Pass sep="," for the first or decimal="," for the second.'
    )


class _Merit(NamedTuple):
    """What speaks for a separator, weightiest first."""

    cuts_numbers_apart: bool
    has_header: bool
    has_numbers: bool


def _merit(lines: list[str], sep: str, header: int | None) -> _Merit | None:
    """None if `sep` cannot be the separator."""
    rows: list[Row] = []
    try:
        rows.extend(islice(split(lines, sep), SAMPLE))
    except ValueError:
        # The rows above a stray quotation mark still tell; the full reading will report it.
        if len(rows) < 2:
            return None
    if not rows:
        return None
    width = find_width(rows)
    body = [row.cells for row in lower_half(rows)]
    has_numbers = any(map(holds_numbers, zip(*body, strict=False)))
    if sep == ONE_COLUMN:
        # Every file is one column of words, so only numbers speak for it; "65 170" is two.
        possible = has_numbers and not any(re.search(r"\d \d|,.*,", cells[0]) for cells in body)
    elif sep == SPACES:
        possible = width > 1 and (has_numbers or all(row.fits(width) for row in rows))
    else:
        possible = _usual_length(rows) > 1
    if not possible:
        return None
    glued = sum(any(map(_is_several_numbers, cells)) for cells in body)
    has_header = header is not False and any(_may_be_header(row, width) for row in rows)
    return _Merit(2 * glued < len(body), has_header, has_numbers)


def _is_several_numbers(cell: str) -> bool:
    return is_word(cell) and not any(map(is_word, re.split(r"[\s,;|]+", cell)))


def _may_be_header(row: Row, width: int) -> bool:
    pieces = re.split(r"[\t,;|]", ",".join(row.cells))
    return row.fits(width) and not any(is_number(piece.strip()) for piece in pieces)
