"""The first half of `start`: give the student a copy, and never overwrite their work."""

import os
from pathlib import Path

from helpers.course._edition import edition_name, holds_worksheets, read_edition
from helpers.course._files import write_whole
from helpers.course._material import CourseError
from helpers.course._record import Entry, Record, entry_for, same, write_record


def copy_course(course: Path, folder: Path, record: Record, *, worksheets: bool) -> None:
    worksheets = worksheets or holds_worksheets(course)
    _refuse_other_edition(folder, record, worksheets=worksheets)
    contents = read_edition(course, worksheets=worksheets)
    entries = {name: entry_for(course / name, content) for name, content in contents.items()}
    missing = [name for name in contents if not os.path.lexists(folder / name)]
    kept = [name for name in contents if name not in missing]
    differing = [name for name in kept if not same(_entry_of(folder / name), entries[name])]

    record.worksheets = worksheets
    record.files |= {name: entry for name, entry in entries.items() if name not in differing}
    if folder.resolve() != course.resolve():
        write_record(folder, record)
    for name in missing:
        write_whole(folder / name, contents[name])

    edition = edition_name(worksheets=worksheets)
    print(f"The course ({edition}) is in {folder}: {len(missing)} copied, {len(kept)} kept.")
    if kept:
        for name in missing:
            print(f"  copied {name}, which was missing")
    for name in differing:
        print(f"  kept {name}, which differs from the course's")
    if any(not same(record.files.get(name), entries[name]) for name in differing):
        print(
            "The course has changed since this copy was made. To bring the changes in and keep "
            f'your work, run: likelihood-lab update "{folder}"'
        )


def _entry_of(path: Path) -> Entry | None:
    try:
        return entry_for(path, path.read_bytes())
    except (CourseError, OSError):  # A file that the student has broken must not lock them out.
        return None


def _refuse_other_edition(folder: Path, record: Record, *, worksheets: bool) -> None:
    if worksheets and record.worksheets is False:
        raise CourseError(
            f"{folder} holds the edition with solutions; leave out --worksheets, "
            "or name another folder"
        )
    if not worksheets and record.worksheets:
        raise CourseError(f"{folder} holds worksheets; add --worksheets, or name another folder")
