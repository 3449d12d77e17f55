"""A workbook's first sheet as CSV, so that the same rules hold for both."""

import re
import zlib
from functools import reduce
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pandas as pd
from python_calamine import CalamineError

MAX_BYTES = 25_000_000
MAX_CELLS = 2_000_000


def first_sheet(path: Path, decimal: str) -> str:
    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return str(cell).replace(".", decimal)
        return str(cell).replace("\n", " ").removesuffix(" 00:00:00")

    try:
        with ZipFile(path) as workbook:
            if sum(part.file_size for part in workbook.infolist()) > MAX_BYTES:
                raise ValueError("unpacked, it is over the limit of 25 MB. Save the sheet as CSV.")
            if any(_extent(workbook.read(part)) > MAX_CELLS for part in workbook.namelist()):
                raise ValueError("a sheet spans over 2 million cells. Delete any far-off cell.")
        sheet = pd.read_excel(path, engine="calamine", header=None, dtype=object, na_filter=False)
    except (BadZipFile, CalamineError, zlib.error, RuntimeError):
        raise ValueError("it is damaged, locked or no workbook. Save the sheet as CSV.") from None
    if sheet.empty:
        raise ValueError("its first sheet is empty. Move the table there.")
    return sheet.loc[:, (sheet != "").any().cummax()].map(as_text).to_csv(header=False, index=False)


def _extent(xml: bytes) -> int:
    """Roughly how many cells lie between A1 and the last value: each will take memory."""
    if places := re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*>', xml):  # .xlsx
        last = max((len(letters), letters) for letters, _ in places)[1]
        return int(places[-1][1]) * reduce(lambda n, letter: 26 * n + letter - 64, last, 0)
    used = xml.rpartition(b"office:value-type")[0]  # .ods
    gaps = re.findall(rb'columns-repeated="(\d+)"[^>]*>(?:<[^>]*)?office:value-type', xml)
    return sum(map(int, re.findall(rb'rows-repeated="(\d+)"', used))) * max(map(int, [20, *gaps]))
