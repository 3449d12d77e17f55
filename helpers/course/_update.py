"""`update`: bring the course's changes into a copy, and lose nothing of the student's."""

import os
from itertools import count
from pathlib import Path

from helpers.course._edition import edition_name, holds_worksheets, read_edition
from helpers.course._files import (
    drop_views_without_state,
    notebook_bytes,
    parse_notebook,
    write_whole,
)
from helpers.course._material import CourseError
from helpers.course._merge import Merge
from helpers.course._record import Record, entry_for, same, write_record

BEFORE = "before-update"


def update(course: Path, folder: Path, record: Record) -> None:
    _refuse_what_cannot_be_updated(course, folder, record)
    # In doubt it is worksheets, because a solution once shown cannot be taken back.
    record.worksheets = worksheets = record.worksheets is not False
    contents = read_edition(course, worksheets=worksheets)
    entries = {name: entry_for(course / name, content) for name, content in contents.items()}
    shelf = next(path for n in count(1) if not (path := folder / BEFORE / str(n)).exists())

    write_record(folder, record)
    news, failures = [], []
    for name in [name for name in contents if not same(record.files.get(name), entries[name])]:
        try:
            report = _update_file(name, contents[name], folder, shelf, record)
        except CourseError as error:  # One broken notebook should not hold back the others.
            failures.append(str(error))
            continue
        # Straight after the file, and not before it: an interruption then only repeats a merge.
        record.files[name] = entries[name]
        write_record(folder, record)
        if report:
            news.append(name)
            print(f"{name}:", *report, sep="\n  ", flush=True)
    for name in sorted(record.files.keys() - contents.keys()):
        del record.files[name]
        if os.path.lexists(folder / name):
            news.append(name)
            print(f"{name}:\n  no longer part of the course; yours stays")
    write_record(folder, record)

    if any((shelf / name).exists() for name in news):
        print(f"The files as they were are in {shelf}.")
        print("If a notebook is open in JupyterLab, choose File > Reload Notebook from Disk.")
    if failures:
        raise CourseError(f"{'; '.join(failures)}; all else is up to date")
    state = "is now" if news else "was already"
    print(f"The course ({edition_name(worksheets=worksheets)}) in {folder} {state} up to date.")


def _refuse_what_cannot_be_updated(course: Path, folder: Path, record: Record) -> None:
    if not (folder / "notebooks").is_dir():
        raise CourseError(f"{folder} is not a copy of a course; name the folder with notebooks/")
    if folder.resolve() == course.resolve():
        raise CourseError(f"{folder} is the course itself; name a copy of it")
    if record.worksheets is False and holds_worksheets(course):
        raise CourseError(f"{folder} holds the edition with solutions, and {course} has none")


def _update_file(name: str, new: bytes, folder: Path, shelf: Path, record: Record) -> list[str]:
    path = folder / name
    if not os.path.lexists(path):
        write_whole(path, new)
        return ["added"]
    if not path.is_file():
        raise CourseError(f"{path} is not a file")
    old = path.read_bytes()
    entry = entry_for(path, old)
    if same(entry, entry_for(path, new)):
        return []
    if path.suffix == ".ipynb" and (name in record.files or _share_cells(path, old, new)):
        new, report = _merged(path, old, new, record, name)
    elif entry == record.files.get(name):
        report = ["replaced"]
    else:
        offered = shelf / f"{name}.new"
        write_whole(offered, new)
        return [f"! kept yours, which differs from the course's; that is in {offered}"]
    if report:
        write_whole(shelf / name, old)
        if path.read_bytes() != old:
            raise CourseError(f"{path} was saved meanwhile, so it is left alone; update again")
        write_whole(path.resolve(), new)
    return report


def _share_cells(path: Path, old: bytes, new: bytes) -> bool:
    """If not, the student's own notebook merely has the name of a new lesson."""
    return not set(entry_for(path, old)).isdisjoint(entry_for(path, new))


def _merged(
    path: Path, old: bytes, new: bytes, record: Record, name: str
) -> tuple[bytes, list[str]]:
    mine, theirs = parse_notebook(old, path), parse_notebook(new, path)
    drop_views_without_state(mine)
    merge = Merge(mine, theirs, record.cells(name))
    if merge.cells == mine.cells:
        return old, []
    mine.update(cells=merge.cells, metadata=theirs.metadata | mine.metadata)
    report = merge.changes + [f"! {conflict}" for conflict in merge.conflicts]
    return notebook_bytes(mine), report or ["renewed stored outputs or cell settings"]
