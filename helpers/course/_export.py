"""`export`: write the handouts and their index."""

import os
from collections.abc import Collection
from pathlib import Path

from nbformat.v4 import new_markdown_cell, new_notebook

from ._files import DATA_PAGE, FRONT_PAGE, CourseError, page_text, write_whole
from ._handout import SIGNATURE, page_from, page_html
from ._notebook import parse_notebook
from ._tasks import tagged
from ._worksheet import EDITIONS, read_edition

HEADERS = {True: "Worksheet", False: "With solutions"}


def export(course: Path, folder: Path, *, worksheets: bool) -> None:
    course = course.resolve()
    # Notebooks with no front page still get an index: the menu that every page carries.
    files = {FRONT_PAGE: b"# Handouts"} | read_edition(course, worksheets)
    contents = {course / name: content for name, content in files.items()}
    file_names = _file_names(course, contents)
    pages = []
    for source, name in file_names.items():
        path = folder / name
        if os.path.lexists(path) and SIGNATURE.encode() not in path.read_bytes():
            raise CourseError(f"{path} is not an earlier handout; move it, or name another folder")
        if source.suffix == ".ipynb":
            notebook = parse_notebook(contents[source], source)
        else:
            notebook = new_notebook(cells=[new_markdown_cell(page_text(contents[source], source))])
        if worksheets:
            notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "answer")]
        pages.append(page_from(notebook, source, file_names))

    other = f"the other edition ({EDITIONS[not worksheets]})"
    mark = f'<meta name="edition" content="{HEADERS[not worksheets]}">'.encode()
    of_other_edition = {path.name for path in folder.glob("*.html") if mark in path.read_bytes()}
    for number, page in enumerate(pages, start=1):
        write_whole(folder / page.file_name, page_html(page, pages, HEADERS[worksheets]).encode())
        note = f", in place of {other}" * (page.file_name in of_other_edition)
        print(f"[{number}/{len(pages)}] {folder / page.file_name}{note}", flush=True)
    print(f"The handouts ({EDITIONS[worksheets]}) are in {folder}.")
    for name in sorted(of_other_edition - set(file_names.values())):
        print(f"Warning: {folder / name} is left over from {other}.")


def _file_names(course: Path, files: Collection[Path]) -> dict[Path, str]:
    """The page of each source, in the order of the menu."""
    names = {course / FRONT_PAGE: "index.html"}
    last = {course / DATA_PAGE: "about-the-data.html"} if course / DATA_PAGE in files else {}
    for suffix in (".ipynb", ".md"):
        for path in files:
            if path.parent == course / "notebooks" and path.suffix == suffix and path not in names:
                if f"{path.stem}.html" in (names | last).values():
                    raise CourseError(f"{path.stem}.html is a page of its own; rename {path}")
                names[path] = f"{path.stem}.html"
    return names | last
