"""What a copy remembers of its origin, so that `update` can tell who changed what."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode

from helpers.course._files import digest, parse_notebook, write_whole
from helpers.course._material import CourseError

RECORD = ".likelihood-lab.json"
FORMAT = 2
# Copies of format 1 have no record. These are the ones that they would have had.
FIRST_RELEASE = Path(__file__).with_name("release_1")


class Prints(NamedTuple):
    """The digests of a cell's three parts, which change independently of one another."""

    text: str
    metadata: str
    outputs: str


Cells = dict[str, Prints]  # by id, in the notebook's order
Entry = str | Cells  # a file's digest, or a notebook's cells


@dataclass
class Record:
    worksheets: bool | None  # None where there is no record and no notebook tells
    course: Path | None = None  # None for the installed course
    files: dict[str, Entry] = field(default_factory=dict)

    def cells(self, name: str) -> Cells:
        entry = self.files.get(name)
        return entry if isinstance(entry, dict) else {}


def prints(cell: NotebookNode) -> Prints:
    outputs = [dict(output, execution_count=None) for output in cell.get("outputs", [])]
    text = cell.cell_type, cell.source.rstrip(), cell.get("attachments") or {}
    parts = (json.dumps(part, sort_keys=True) for part in (text, cell.metadata, outputs))
    return Prints(*(digest(part.encode()) for part in parts))


def entry_for(path: Path, content: bytes) -> Entry:
    if path.suffix != ".ipynb":
        return digest(content)
    return {cell.id: prints(cell) for cell in parse_notebook(content, path).cells}


def same(one: Entry | None, other: Entry | None) -> bool:
    """Unlike ==, this minds the order of the cells."""
    return json.dumps(one) == json.dumps(other)


def has_record(folder: Path) -> bool:
    return os.path.lexists(folder / RECORD)


def read_record(folder: Path) -> Record:
    if has_record(folder):
        return _parse(folder / RECORD)
    worksheets = _looks_like_worksheets(folder)
    release = _parse(FIRST_RELEASE / ("worksheets.json" if worksheets else "solutions.json"))
    held = {name: entry for name, entry in release.files.items() if (folder / name).is_file()}
    return Record(worksheets, files=held)


def write_record(folder: Path, record: Record) -> None:
    content = record_bytes(record)
    if not has_record(folder) or (folder / RECORD).read_bytes() != content:
        write_whole(folder / RECORD, content)


def record_bytes(record: Record) -> bytes:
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
    return f"{json.dumps(stored, indent=1)}\n".encode()


def _parse(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise CourseError(f"{path} has format {stored['format']}; upgrade likelihood-lab")
        return Record(
            worksheets={"worksheets": True, "solutions": False}[stored["edition"]],
            course=Path(stored["course"]) if stored["course"] else None,
            files={name: _parse_entry(entry) for name, entry in stored["files"].items()},
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged; delete it, and run the command again") from error


def _parse_entry(entry: Any) -> Entry:
    return entry if isinstance(entry, str) else {id: Prints(*entry[id].split()) for id in entry}


def _looks_like_worksheets(folder: Path) -> bool | None:
    # Bytes, not cells: a notebook that the student has broken must not stop the command.
    notebooks = [path.read_bytes() for path in folder.glob("notebooks/*.ipynb") if path.is_file()]
    with_tasks = [text for text in notebooks if b"check(" in text or b"%%working" in text]
    solved = sum(b"BEGIN SOLUTION" in text.upper() for text in with_tasks)
    # The majority decides: a student may paste a solution into a worksheet, or delete one.
    return None if 2 * solved == len(with_tasks) else 2 * solved < len(with_tasks)
