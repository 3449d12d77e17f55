"""What a copy remembers of its origin, so that `update` can tell who changed what."""

import json
import os
from collections import OrderedDict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode

from ._files import CourseError, digest, write_whole
from ._notebook import parse_notebook

RECORD = ".likelihood-lab.json"
FORMAT = 2
# Copies of format 1 have no record. These are the ones that they would have had.
FIRST_RELEASE = Path(__file__).with_name("release_1")


class Prints(NamedTuple):
    """The digests of a cell's three parts, which change independently of one another."""

    text: str
    metadata: str
    outputs: str


Cells = OrderedDict[str, Prints]  # by id; unlike a dict's, its == minds the order
Entry = str | Cells  # a file's digest, or a notebook's cells


@dataclass
class Record:
    worksheets: bool | None  # None where there is no record and no notebook tells
    course: Path | None  # None for the installed course
    files: dict[str, Entry]

    def cells(self, name: str) -> Cells:
        entry = self.files.get(name)
        return entry if isinstance(entry, dict) else Cells()


def prints(cell: NotebookNode) -> Prints:
    outputs = [dict(output, execution_count=None) for output in cell.get("outputs", [])]
    return Prints(text_print(cell), _digest_of(cell.metadata), _digest_of(outputs))


def text_print(cell: NotebookNode) -> str:
    return _digest_of([cell.cell_type, cell.source.rstrip(), cell.get("attachments") or {}])


def _digest_of(part: object) -> str:
    return digest(json.dumps(part, sort_keys=True).encode())


def entry_for(content: bytes, path: Path) -> Entry:
    if path.suffix != ".ipynb":
        return digest(content)
    return Cells((cell.id, prints(cell)) for cell in parse_notebook(content, path).cells)


def holds_worksheets(course: Path) -> bool:
    return os.path.lexists(course / RECORD) and bool(read_record(course).worksheets)


def read_record(folder: Path) -> Record:
    if os.path.lexists(folder / RECORD):
        return _parse(folder / RECORD)
    worksheets = _looks_like_worksheets(folder)
    release = _parse(FIRST_RELEASE / ("worksheets.json" if worksheets else "solutions.json"))
    held = {name: entry for name, entry in release.files.items() if (folder / name).is_file()}
    return Record(worksheets, None, held)


def write_record(folder: Path, record: Record) -> None:
    files = {
        name: entry if isinstance(entry, str) else {id: " ".join(entry[id]) for id in entry}
        for name, entry in sorted(record.files.items())
    }
    stored = {
        "format": FORMAT,
        "edition": "worksheets" if record.worksheets else "solutions",
        "course": record.course and str(record.course),
        "files": files,
    }
    path, content = folder / RECORD, f"{json.dumps(stored, indent=1)}\n".encode()
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def _parse(path: Path) -> Record:
    def entry(stored: Any) -> Entry:
        if isinstance(stored, str):
            return stored
        return Cells((id, Prints(*digests.split())) for id, digests in stored.items())

    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise CourseError(f"{path} has format {stored['format']}; upgrade likelihood-lab")
        return Record(
            worksheets={"worksheets": True, "solutions": False}[stored["edition"]],
            course=Path(stored["course"]) if stored["course"] else None,
            files={name: entry(each) for name, each in stored["files"].items()},
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged; delete it, and run the command again") from error


def _looks_like_worksheets(folder: Path) -> bool | None:
    # Bytes, not cells: a notebook that the student has broken must not stop the command.
    notebooks = [path.read_bytes() for path in folder.glob("notebooks/*.ipynb") if path.is_file()]
    with_tasks = [text for text in notebooks if b"check(" in text or b"%%working" in text]
    solved = sum(b"BEGIN SOLUTION" in text.upper() for text in with_tasks)
    # The majority decides: a student may paste a solution into a worksheet, or delete one.
    return None if 2 * solved == len(with_tasks) else 2 * solved < len(with_tasks)
