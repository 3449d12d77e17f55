"""Telling the title, the header and the data apart."""

from itertools import pairwise, takewhile
from statistics import mode

from helpers.datasets._cells import holds_numbers, is_number, is_word
from helpers.datasets._rows import SAMPLE, Row, lower_half


def find_header(
    rows: list[Row], width: int, comment: Row | None, header: bool | None
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the data. `comment` is the last # line above `rows`."""
    top = rows[:SAMPLE]
    body = [row.cells[:width] for row in lower_half(top) if row.fits(width)]
    numeric = [i for i, column in enumerate(zip(*body, strict=True)) if holds_numbers(column)]
    usually_filled = mode(row.filled for row in lower_half(top))

    def has_word(row: Row) -> bool:
        return any(is_word(row.cells[i]) for i in numeric)

    def has_number(row: Row) -> bool:
        return any(is_number(row.cells[i]) for i in numeric)

    def is_title(row: Row) -> bool:
        if row.fits(width):
            return width > 1 and row.fits(1) and is_word(row.cells[0]) and 0 in numeric
        return bool(numeric) and not any(map(is_number, row.cells))

    def may_precede_data(row: Row) -> bool:
        whole = row.fits(width) and row.filled >= usually_filled
        return not (whole and has_number(row) and not has_word(row))

    above = list(takewhile(may_precede_data, top))
    wide = [row for row in above if row.fits(width) and (width == 1 or not row.fits(1))]
    if header is not False:
        if not numeric and wide:
            return _cut(rows, _header_of_words(wide, comment, width, header))
        if worded := [row for row in wide if has_word(row) and not has_number(row)]:
            return _cut(rows, _best_header(worded, header))

    titles = list(takewhile(is_title, rows[:-1]))
    data = rows[len(titles) :]
    if header is False:
        return None, data
    if titles and titles[-1].line + 1 == data[0].line and not (header and titles[-1].fits(1)):
        raise ValueError(
            f"line {titles[-1].line} has {titles[-1].filled} name(s) for {width} column(s). "
            "If it is a title, pass header=False. Otherwise give each column one name, with "
            "quotation marks around names that hold the separator, or pass another sep=."
        )
    if data[0].fits(width) and has_word(data[0]):
        if not header:
            raise _header_or_data(data[0], "has both words and numbers in columns of numbers")
    elif comment and comment.fits(width):
        return comment, data
    return (data[0], data[1:]) if header else (None, data)


def _cut(rows: list[Row], names: Row) -> tuple[Row, list[Row]]:
    return names, [row for row in rows if row.line > names.line]


def _best_header(worded: list[Row], header: bool | None) -> Row:
    """Of the rows of words above the numbers, the fullest that no empty line cuts off."""
    after_gaps = [row.line for before, row in pairwise(worded) if row.line > before.line + 1]
    nearest = [row for row in worded if row.line >= max(after_gaps, default=0)]
    best, *others = sorted(nearest, key=lambda row: -row.filled)
    if others and others[0].filled == best.filled and not header:
        first, second = best.line, others[0].line
        raise ValueError(
            f"lines {first} and {second} both look like the header. Pass header={first} or "
            f"header={second}, and delete any line of units below the header."
        )
    return best


def _header_of_words(wide: list[Row], comment: Row | None, width: int, header: bool | None) -> Row:
    """With no numbers to go by, the header is the first row, unless its words recur below."""
    first, *rest = wide
    recurs = any(a and a == b for row in rest for a, b in zip(first.cells, row.cells, strict=False))
    if recurs and comment and comment.fits(width) and width > 1:
        return comment
    if recurs and not header:
        raise _header_or_data(first, "has a word that comes again in its column")
    return first


def _header_or_data(row: Row, cause: str) -> ValueError:
    return ValueError(
        f"line {row.line} {cause}, so it may be the header or data. "
        "Pass header=True or header=False."
    )
