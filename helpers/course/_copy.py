"""The first half of `start`: give the student a copy, and never overwrite their work."""

import os
from pathlib import Path

from helpers.course._errors import CourseError
from helpers.course._files import notebook_bytes, write_whole
from helpers.course._material import course_files
from helpers.course._worksheet import BEGIN, read_worksheet


def copy_course(course: Path, folder: Path, *, worksheets: bool) -> None:
    names = course_files(course)
    _refuse_other_edition(course, folder, names, worksheets=worksheets)
    # Make every file before writing one, so that a faulty notebook leaves no partial course.
    contents = {name: _content(course / name, worksheets=worksheets) for name in names}
    missing = [name for name in names if not os.path.lexists(folder / name)]
    kept = [name for name in names if name not in missing]
    for name in missing:
        write_whole(folder / name, contents[name])

    edition = "worksheets" if worksheets else "with solutions"
    print(f"The course ({edition}) is in {folder}: {len(missing)} copied, {len(kept)} kept.")
    if kept:
        for name in missing:
            print(f"  copied {name}, which was missing")
    for name in kept:
        if _read_kept(folder / name) != contents[name]:
            print(f"  kept {name}, which differs from the course's")


def _content(path: Path, *, worksheets: bool) -> bytes:
    if worksheets and path.suffix == ".ipynb":
        return notebook_bytes(read_worksheet(path))
    return path.read_bytes()


def _read_kept(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _refuse_other_edition(
    course: Path, folder: Path, names: list[Path], *, worksheets: bool
) -> None:
    """Tell the edition from the notebooks themselves, so that a copy needs no marker file."""
    solved = [
        _has_solutions(folder / name)
        for name in names
        if name.suffix == ".ipynb" and _has_solutions(course / name) and (folder / name).is_file()
    ]
    # The majority decides: a student may paste a solution into a worksheet, or delete one.
    if worksheets and solved.count(True) > solved.count(False):
        raise CourseError(
            f"{folder} holds the edition with solutions; leave out --worksheets, "
            "or name another folder"
        )
    if not worksheets and solved.count(False) > solved.count(True):
        raise CourseError(f"{folder} holds worksheets; add --worksheets, or name another folder")


def _has_solutions(notebook: Path) -> bool:
    # Bytes, not cells: a notebook that the student has broken must not stop the command.
    return BEGIN.encode() in notebook.read_bytes()
