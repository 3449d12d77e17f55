"""Telling the title, the header and the data apart."""

from collections import Counter
from itertools import pairwise, takewhile
from statistics import mode

from helpers.datasets._cells import holds_numbers, is_number, is_word
from helpers.datasets._rows import Row, lower_half


def find_header(
    rows: list[Row], width: int, comment: Row | None, header: bool | None
) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the data. `comment` is the last # line above `rows`."""
    body = [row.cells[:width] for row in lower_half(rows) if row.fits(width)]
    numeric = [i for i, column in enumerate(zip(*body, strict=True)) if holds_numbers(column)]
    usually_filled = mode(row.filled for row in lower_half(rows))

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

    above = list(takewhile(may_precede_data, rows))
    wide = [row for row in above if row.fits(width) and (width == 1 or not row.fits(1))]
    if header is not False:
        if not numeric and wide:
            return _cut(rows, _header_of_words(wide, comment, width, header))
        if worded := [row for row in wide if has_word(row) and not has_number(row)]:
            return _cut(rows, _best_header(worded, above, header))

    titles = list(takewhile(is_title, rows[:-1]))
    data = rows[len(titles) :]
    if header is False:
        return None, data
    if titles and titles[-1].line + 1 == data[0].line and not (header and titles[-1].fits(1)):
        raise ValueError(
            f"{titles[-1]} has {titles[-1].filled} name(s) for {width} column(s). "
            "If it is a title, pass header=False. Otherwise give each column one name, with "
            "quotation marks around names that hold the separator, or pass another sep=."
        )
    first = data[0]
    if first.fits(width) and any(map(is_word, first.cells)) and not has_number(first):
        doubt = "has words but no number"
    elif first.fits(width) and has_word(first):
        doubt = "has both words and numbers in columns of numbers"
    elif comment and comment.fits(width):
        return comment, data
    elif not header:
        return None, data
    if header:
        return first, data[1:]
    raise _header_or_data(first, doubt)


def header_above_row_names(rows: list[Row], lines: list[str], width: int) -> Row | None:
    """The header, with an empty first name, if the first column holds R's row names.

    They are quoted and never repeat, or they count. Any other surplus field may be half a number.
    """
    quoted = lines[rows[-1].line - 1].startswith('"')

    def is_named(row: Row) -> bool:
        named = lines[row.line - 1].startswith('"') if quoted else row.cells[0].isdigit()
        return named and row.fits(width) and bool(row.cells[0])

    names = [row.cells[0] for row in takewhile(is_named, reversed(rows[1:]))][::-1]
    *titles, header = rows[: len(rows) - len(names)]
    if not names or any(title.fits(width) and not title.fits(1) for title in titles):
        return None
    start = lines[header.line - 1][0]
    if quoted and start == '"' and len(set(names)) == len(names):
        # write.csv leaves the first name empty, and write.table leaves it out.
        if header.fits(width) and not header.cells[0]:
            return header
        plausible = width > 2 or names[0].isdigit()  # a lone name may as well be a title
    else:
        counts = len(names) > 1 and names == [str(i + 1) for i in range(len(names))]
        plausible = counts and (width > 2 or start == " ") and all(map(is_word, header.cells))
    named = Row(header.line, ["", *header.cells])
    return named if plausible and len(named.cells) == width else None


def _cut(rows: list[Row], names: Row) -> tuple[Row, list[Row]]:
    return names, [row for row in rows if row.line > names.line]


def _best_header(worded: list[Row], above: list[Row], header: bool | None) -> Row:
    """Of the rows of words above the numbers, the fullest that no empty line cuts off."""
    after_gaps = [row.line for before, row in pairwise(above) if row.line > before.line + 1]
    start = max((line for line in after_gaps if line <= worded[-1].line), default=0)
    best, *others = sorted((row for row in worded if row.line >= start), key=lambda r: -r.filled)
    if others and others[0].filled == best.filled and not header:
        raise _two_headers(best, others[0])
    return best


def _header_of_words(wide: list[Row], comment: Row | None, width: int, header: bool | None) -> Row:
    """With no numbers to go by, the header is the first row, unless its words recur below."""
    counts = Counter(place for row in wide for place in enumerate(row.cells) if place[1])

    def recurs(row: Row) -> bool:
        return any(counts[place] > 1 for place in enumerate(row.cells))

    first = wide[0]
    if recurs(first) and comment and comment.fits(width) and width > 1:
        return comment
    if header:
        return first
    if recurs(first):
        raise _header_or_data(first, "has a word that comes again in its column")
    # A title as wide as the table shows itself by an empty line and then a row unlike the rest.
    for before, row, after in zip(wide, wide[1:5], wide[2:], strict=False):
        if row.line > before.line + 1 and not (recurs(before) or recurs(row)) and recurs(after):
            raise _two_headers(first, row)
    return first


def _two_headers(first: Row, second: Row) -> ValueError:
    return ValueError(
        f"{first} and {second} both look like the header. Pass header={first.line} or "
        f"header={second.line}, and delete any line of units below the header."
    )


def _header_or_data(row: Row, cause: str) -> ValueError:
    return ValueError(
        f"{row} {cause}, so it may be the header or data. Pass header=True or header=False."
    )
