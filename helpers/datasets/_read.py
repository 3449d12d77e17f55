"""Reading a text file as a table."""

import codecs
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from helpers.datasets._body import read_body
from helpers.datasets._display import DataError
from helpers.datasets._header import find_header, header_above_row_names
from helpers.datasets._rows import Row, find_separator, find_width, first_rows
from helpers.datasets._workbook import MAX_BYTES, first_sheet

MAX_LINE, MAX_COLUMNS = 250_000, 10_000


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: bool | int | None = None,
    missing: str | float | Iterable[str | float] = (),
) -> pd.DataFrame:
    """Read a text table of up to 25 MB, or the first sheet of an .xlsx or .ods workbook.

    The layout is worked out from the file. Where it is ambiguous, a `ValueError` asks for one of:

    - `sep`: the character between cells, or " " for any run of spaces and tabs.
    - `decimal`: "." or ",".
    - `header`: True, False, or the number of the line with the names, counted from 1.

    `missing` gives further marks for a missing value, such as "n.d." or -999.
    Columns without a name are called "column 1", "column 2" and so on.
    """
    if sep is not None and (not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n'):
        raise DataError(f'sep must be one character, such as ";", or " " for spaces; got {sep!r}.')
    if decimal not in (None, ".", ","):
        raise DataError(f'decimal must be "." or ","; got {decimal!r}.')
    if not (header is None or header is False or (isinstance(header, int) and header >= 1)):
        raise DataError(f"header must be True, False or a line counted from 1; got {header!r}.")
    if isinstance(missing, str) or not isinstance(missing, Iterable):
        missing = [missing]
    marks = {str(mark).strip() for mark in missing}
    try:
        file = Path(path).expanduser()
        if not file.exists():
            raise ValueError(f"there is no file {file.resolve()}. Check the folder and the name.")
        if not file.is_file():
            raise ValueError("it is a folder or a device, not a file. Give the path of a file.")
        is_workbook = file.suffix.lower() in (".xlsx", ".xlsm", ".ods")
        text = first_sheet(file, decimal or ".") if is_workbook else _read_text(file)
        # macOS may store é as two characters, which would not equal the é that a student types.
        data = unicodedata.normalize("NFC", text).encode()
        del text
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        data += b"" if data.endswith(b"\n") else b"\n"
        if b"$" in data or b"\\" in data:
            # Jupyter would typeset "$10 to $20", in this table and in any that is made from it.
            pd.set_option("display.html.use_mathjax", False)
        return _parse(data, "," if is_workbook else sep, decimal, header, marks)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise DataError(f"Cannot read {path}: {error}") from None


def _read_text(path: Path) -> str:
    if path.suffix.lower() in (".xls", ".numbers"):
        raise ValueError("this kind of workbook is not read. Save the sheet as CSV or .xlsx.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError("it is over the limit of 25 MB. Save fewer rows or columns.")
    raw = path.read_bytes()
    # The decoder logs a warning when there is nothing to decode.
    if raw in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise ValueError("the file is empty.")
    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError("it is not plain text: it holds NUL bytes. Save it as CSV in UTF-8.")
    return text


def _parse(
    data: bytes, sep: str | None, decimal: str | None, header: int | None, missing: set[str]
) -> pd.DataFrame:
    header_line = None if isinstance(header, bool) else header
    comments, lines = _top(data, header_line)
    if excel_hint := re.match(rb'(?i)"?sep=([^"\n])[^\w\n]*\n', data):
        sep, lines[0] = sep or excel_hint[1].decode(), ""
    sep = sep or find_separator(lines, decimal, header)
    if not (rows := first_rows(lines, sep)):
        raise ValueError("it holds only empty lines and comments.")
    if (width := find_width(rows)) > MAX_COLUMNS:
        raise ValueError(f"its {width:,} columns are over the limit of {MAX_COLUMNS:,}.")
    above_row_names = None if header is False else header_above_row_names(rows, lines, width)
    if names := above_row_names or (rows[0] if header_line else None):
        body = [row for row in rows if row.line > names.line]
    else:
        # NumPy writes the header as a comment, so the last one may hold the names.
        comment = max(first_rows(comments, sep), default=None)
        marked = [Row(n, ["NA" if c in missing else c for c in cells]) for n, cells in rows]
        names, body = find_header(marked, width, comment, None if header is None else bool(header))
        names = names and next((row for row in rows if row.line == names.line), names)
    if not body:
        raise ValueError("it has a header but no rows of data. If it has none, pass header=False.")
    if names:
        names.check(width)
    table = read_body(data, body, _column_names(names, width), sep, decimal, missing)
    if above_row_names:
        row_names = table.pop(table.columns[0])
        # Row names that merely count say nothing that the table's own index does not.
        if not np.array_equal(row_names, table.index + 1):
            if not lines[body[0].line - 1].startswith('"'):
                raise ValueError("its first column has no name, and stops counting. Name it.")
            table.index = pd.Index(row_names.astype(str).tolist())
    return table


def _top(data: bytes, header: int | None) -> tuple[list[str], list[str]]:
    """The # lines at the top, and the first lines. Further down, "#1" or "#N/A" is data.

    Lines are emptied, never removed, so that messages count them as an editor does.
    """
    stream = io.BytesIO(data)
    lines: list[str] = []
    comments: list[str] = []
    rows = size = 0
    while rows < 200 and (rows < 20 or size < 100_000) and (raw := stream.readline()):
        line, number = raw.decode(), len(lines) + 1
        if len(line) > MAX_LINE:
            raise ValueError(
                f"line {number} is over the limit of {MAX_LINE:,} characters. "
                "Put each observation on a line of its own."
            )
        if header and number <= header:
            line = line.lstrip(" ").lstrip("#") if number == header else ""
        elif not rows and line.lstrip()[:1] in "#":
            comments.append(line.lstrip(" ").lstrip("#"))
            line = ""
        lines.append(line)
        rows, size = rows + bool(line.strip()), size + len(line)
    if header and not "".join(lines[header - 1 : header]).strip():
        raise ValueError(f"header={header} names an empty line. Lines are counted from 1.")
    return comments, lines


def _column_names(header: Row | None, width: int) -> list[str]:
    given = header.cells[:width] if header else [""] * width
    names = [name or f"column {i}" for i, name in enumerate(given, 1)]
    count = Counter(names)
    return [name if count[name] == 1 else f"{name} (column {i})" for i, name in enumerate(names, 1)]
