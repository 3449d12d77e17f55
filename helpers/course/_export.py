"""`export`: write the handouts and their index."""

import os
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course._edition import edition_name, page_text, read_edition
from helpers.course._files import parse_notebook, write_whole
from helpers.course._handout import SIGNATURE, page_from, page_html
from helpers.course._material import DATA_PAGE, FRONT_PAGE, CourseError
from helpers.course._tasks import tagged

INDEX = "index.html"
EDITIONS = {True: "Worksheet", False: "With solutions"}


def export(course: Path, folder: Path, *, worksheets: bool) -> None:
    course = course.resolve()
    file_names = _file_names(course)
    files = read_edition(course, worksheets=worksheets)
    # Notebooks with no front page still get an index: the menu that every page carries.
    files.setdefault(FRONT_PAGE.as_posix(), b"# Handouts")
    for name in file_names.values():
        _refuse_to_replace_other_work(folder / name)
    pages = []
    for source in file_names:
        notebook = _as_notebook(files[source.relative_to(course).as_posix()], source)
        if worksheets:
            notebook.cells = [cell for cell in notebook.cells if not tagged(cell, "answer")]
        pages.append(page_from(notebook, source, file_names))

    other = edition_name(worksheets=not worksheets)
    of_other_edition = _pages_of(folder, EDITIONS[not worksheets])
    for number, page in enumerate(pages, start=1):
        write_whole(folder / page.file_name, page_html(page, pages, EDITIONS[worksheets]).encode())
        note = f", in place of the other edition ({other})" * (page.file_name in of_other_edition)
        print(f"[{number}/{len(pages)}] {folder / page.file_name}{note}", flush=True)
    print(f"The handouts ({edition_name(worksheets=worksheets)}) are in {folder}.")
    for name in sorted(of_other_edition - set(file_names.values())):
        print(f"Warning: {folder / name} is left over from the other edition ({other}).")


def _file_names(course: Path) -> dict[Path, str]:
    names = {course / FRONT_PAGE: INDEX}
    data_page = dict.fromkeys(course.glob(DATA_PAGE.as_posix()), "about-the-data.html")
    for pattern in ("*.ipynb", "*.md"):
        for path in sorted(course.glob(f"notebooks/{pattern}")):
            if path in names or path.name.startswith((".", "__")):
                continue
            if f"{path.stem}.html" in (names | data_page).values():
                raise CourseError(f"{path.stem}.html is a page of its own; rename {path}")
            names[path] = f"{path.stem}.html"
    return names | data_page


def _refuse_to_replace_other_work(path: Path) -> None:
    if os.path.lexists(path) and SIGNATURE.encode() not in path.read_bytes():
        raise CourseError(f"{path} is not an earlier handout; move it, or name another folder")


def _pages_of(folder: Path, edition: str) -> set[str]:
    mark = f'<meta name="edition" content="{edition}">'.encode()
    return {path.name for path in folder.glob("*.html") if mark in path.read_bytes()}


def _as_notebook(content: bytes, source: Path) -> NotebookNode:
    if source.suffix == ".ipynb":
        return parse_notebook(content, source)
    notebook: NotebookNode = new_notebook(cells=[new_markdown_cell(page_text(content, source))])
    return notebook
