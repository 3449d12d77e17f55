"""The files of a course in one of its two editions. No answer gets into the worksheets."""

from pathlib import Path

from nbformat import NotebookNode

from helpers.course._files import notebook_bytes, read_notebook
from helpers.course._material import CourseError, course_files
from helpers.course._record import Cells, has_record, prints, read_record
from helpers.course._tasks import find_tasks
from helpers.course._worksheet import (
    TEXT_STUB,
    make_worksheet,
    marked_lines,
    stubbed,
    without_solutions,
)


def edition_name(*, worksheets: bool) -> str:
    return "worksheets" if worksheets else "with solutions"


def holds_worksheets(course: Path) -> bool:
    return has_record(course) and bool(read_record(course).worksheets)


def read_edition(course: Path, *, worksheets: bool) -> dict[str, bytes]:
    """Every file is made before one is written, so a faulty notebook leaves no partial course."""
    names = course_files(course)
    if not worksheets:
        return {name: (course / name).read_bytes() for name in names}
    origin = read_record(course)
    return {
        name: _for_worksheets(course / name, origin.cells(name) if origin.worksheets else {})
        for name in names
    }


def page_text(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8 text") from error


def _for_worksheets(path: Path, handed_out: Cells) -> bytes:
    if path.suffix == ".md":
        lines = marked_lines(page_text(path.read_bytes(), path), str(path), is_code=False)
        return stubbed(lines, TEXT_STUB).encode()
    if path.suffix != ".ipynb":
        content = path.read_bytes()
        if b"BEGIN SOLUTION" in content:  # such as an editor's backup of a notebook
            raise CourseError(f"{path} holds a solution and is no notebook; move it elsewhere")
        return content
    notebook = read_notebook(path)
    if handed_out:
        _refuse_what_was_typed(notebook, path, handed_out)
    else:
        _refuse_unmarked_answers(notebook, path)
    make_worksheet(notebook, path)
    return notebook_bytes(notebook)


def _refuse_what_was_typed(worksheet: NotebookNode, path: Path, handed_out: Cells) -> None:
    """A worksheet can be passed on, but only untouched: an answer may be typed into any cell."""
    untouched = {cell.text for cell in handed_out.values()}
    for number, cell in enumerate(worksheet.cells, start=1):
        if cell.source.strip() and prints(cell).text not in untouched:
            raise CourseError(
                f"{path}, cell {number}: this worksheet has been written in, and may hold an "
                "answer; name the course with solutions, using --from"
            )


def _refuse_unmarked_answers(notebook: NotebookNode, path: Path) -> None:
    for name, cell in find_tasks(notebook.cells):
        where = f"{path}, cell {notebook.cells.index(cell) + 1}"
        if without_solutions(cell, where) == cell.source:
            raise CourseError(
                f"{where}: the task {name} has no solution markers, so its answer would be "
                "published; add them, or tag the cell 'example' if it is meant to be read"
            )
