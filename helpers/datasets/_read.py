"""Reading a text file as a table."""

import codecs
import io
import re
import unicodedata
from collections import Counter
from os import PathLike
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

from helpers.datasets._cells import as_numbers, as_words, find_decimal, holds_numbers
from helpers.datasets._header import find_header, take_row_names
from helpers.datasets._rows import Row, find_separator, find_width, split

MAX_BYTES = 25_000_000
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers"}


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | int | None = None,
) -> pd.DataFrame:
    """Read a text table of up to 25 MB, as a spreadsheet, R or a person saved it.

    The layout is worked out from the file. Where it is ambiguous, a `ValueError` asks for one of:

    - `sep`: the character between cells, or " " for any run of spaces and tabs.
    - `decimal`: "." or ",".
    - `header`: True, False, or the number of the line with the names, counted from 1.

    Columns without a name are called "column 1", "column 2" and so on.
    """
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f'sep must be one character, such as ";", or " " for spaces; got {sep!r}.')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ","; got {decimal!r}.')
    if not (header is None or header is False or (isinstance(header, int) and header >= 1)):
        raise ValueError(
            f"header must be True, False or a line number counted from 1; got {header!r}."
        )
    try:
        return _parse(_read_lines(Path(path).expanduser()), sep, decimal, header)
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise ValueError(f"Cannot read {path}: {error}") from None


def _read_lines(path: Path) -> list[str]:
    if not path.exists():
        raise ValueError(f"there is no file {path.resolve()}. Check the folder and the name.")
    if not path.is_file():
        raise ValueError("it is a folder or a device, not a file. Give the path of a text file.")
    if path.suffix.lower() in WORKBOOKS:
        raise ValueError("it is a spreadsheet workbook. Save the sheet as CSV and read that.")
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise ValueError(
            f"its {size:,} bytes are over the limit of {MAX_BYTES // 10**6} MB. "
            "Save fewer rows or columns."
        )
    raw = path.read_bytes()
    # The decoder logs a warning when there is nothing to decode.
    if raw in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise ValueError("the file is empty.")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError("it is not plain text: it holds NUL bytes. Save it as CSV in UTF-8.")
    # macOS may store é as two characters, which would not equal the é that a student types.
    return io.StringIO(unicodedata.normalize("NFC", text), newline=None).readlines()


def _parse(
    lines: list[str], sep: str | None, decimal: str | None, header: int | None
) -> pd.DataFrame:
    # Lines are emptied, never removed, so that messages count them as an editor does.
    if lines and (excel_hint := re.fullmatch(r'"?sep=([^"\n])\W*', lines[0], re.IGNORECASE)):
        sep, lines[0] = sep or excel_hint[1], ""
    header_line = None if isinstance(header, bool) else header
    if header_line:
        lines = _start_at(header_line, lines)
    comments = _take_comments(lines)

    sep = sep or find_separator(lines, decimal, header)
    rows = list(split(lines, sep))
    if not rows:
        raise ValueError("it holds only empty lines and comments.")
    width = find_width(rows)
    index = None
    names: Row | None
    if header is not False and (r_table := take_row_names(rows, lines, width)):
        index, (names, *data) = r_table
        width -= 1
    elif header_line:
        names, data = rows[0], rows[1:]
    else:
        declared = None if header is None else bool(header)
        names, data = find_header(rows, width, _last_comment(comments, sep), declared)
    if not data:
        raise ValueError("it has a header but no rows of data. If it has none, pass header=False.")
    _check_widths([names, *data] if names else data, width)

    table = _typed_table(_column_names(names, width), data, sep, decimal)
    # Row names that merely count say nothing that the table's own index does not.
    if index and index != [str(i + 1) for i in range(len(data))]:
        table.index = pd.Index(index)
    return table


def _start_at(header: int, lines: list[str]) -> list[str]:
    if header > len(lines) or not (names := _uncomment(lines[header - 1])).strip():
        raise ValueError(f"header={header} names an empty line. Lines are counted from 1.")
    return [""] * (header - 1) + [names] + lines[header:]


def _take_comments(lines: list[str]) -> list[str]:
    """Move the # lines at the top out of `lines`. Further down, "#1" or "#N/A" is data."""
    comments = []
    for i, line in enumerate(lines):
        if line.strip() and not line.lstrip().startswith("#"):
            break
        comments.append(_uncomment(line))
        lines[i] = ""
    return comments


def _uncomment(line: str) -> str:
    return line.lstrip(" ").lstrip("#")


def _last_comment(comments: list[str], sep: str) -> Row | None:
    """NumPy writes the header as a comment, so the last one may hold the names."""
    try:
        return max(split(comments, sep), default=None)
    except ValueError:
        return None


def _check_widths(rows: list[Row], width: int) -> None:
    for row in rows:
        if not row.fits(width):
            raise ValueError(
                f"{row} has {len(row.cells)} cell(s), but the table has {width} "
                "column(s). Write NA for a missing value, and quotation marks around a cell "
                "that holds the separator. If the columns are cut wrongly, pass sep=."
            )


def _column_names(header: Row | None, width: int) -> list[str]:
    given = header.cells[:width] if header else [""] * width
    names = [name or f"column {i}" for i, name in enumerate(given, 1)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(
            f"{count} columns are named {name!r}. Give each its own name, "
            "or pass header=False if the file has no header."
        )
    return names


def _typed_table(names: list[str], data: list[Row], sep: str, decimal: str | None) -> pd.DataFrame:
    columns = {name: [row.cells[i] for row in data] for i, name in enumerate(names)}
    numeric = {
        name: cells for name, cells in columns.items() if holds_numbers(cells) or not any(cells)
    }
    lines = {
        cell: row.line for cells in numeric.values() for row, cell in zip(data, cells, strict=True)
    }
    # Where commas separate the cells, 1.234 is not a thousand.
    decimal = decimal or find_decimal(lines, default="." if sep == "," else None)
    return pd.DataFrame(
        {
            name: as_numbers(cells, decimal) if name in numeric else as_words(cells)
            for name, cells in columns.items()
        }
    )
