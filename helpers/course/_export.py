"""`export`: write the handouts and their index."""

import os
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course._errors import CourseError
from helpers.course._files import read_notebook, write_whole
from helpers.course._handout import SIGNATURE, page_from, page_html
from helpers.course._material import DATA_PAGE, FRONT_PAGE
from helpers.course._worksheet import read_worksheet

INDEX = "index.html"


def export(course: Path, folder: Path, *, worksheets: bool) -> None:
    file_names = _file_names(course.absolute())
    for name in file_names.values():
        _refuse_to_replace_other_work(folder / name)
    pages = [
        page_from(_read(source, worksheets=worksheets), source, file_names) for source in file_names
    ]
    for number, page in enumerate(pages, start=1):
        write_whole(folder / page.file_name, page_html(page, menu=pages).encode())
        print(f"[{number}/{len(pages)}] {folder / page.file_name}", flush=True)


def _file_names(course: Path) -> dict[Path, str]:
    notebooks = sorted((course / "notebooks").glob("[!.]*.ipynb"))
    if not notebooks:
        raise CourseError(f"{course / 'notebooks'} holds no notebook")
    names = {course / FRONT_PAGE: INDEX} | {path: f"{path.stem}.html" for path in notebooks}
    if (course / DATA_PAGE).is_file():
        names[course / DATA_PAGE] = "about-the-data.html"
    for path in notebooks:
        if list(names.values()).count(names[path]) > 1:
            raise CourseError(f"{names[path]} is a page of its own; rename {path}")
    return names


def _refuse_to_replace_other_work(path: Path) -> None:
    if os.path.lexists(path) and SIGNATURE.encode() not in path.read_bytes():
        raise CourseError(f"{path} is not an earlier handout; move it, or name another folder")


def _read(source: Path, *, worksheets: bool) -> NotebookNode:
    if source.suffix == ".ipynb":
        return read_worksheet(source) if worksheets else read_notebook(source)
    try:
        # Notebooks with no front page still get an index: the menu that every page carries.
        text = source.read_text(encoding="utf-8-sig") if source.exists() else "# Handouts"
    except UnicodeDecodeError as error:
        raise CourseError(f"{source} is not UTF-8 text") from error
    notebook: NotebookNode = new_notebook(cells=[new_markdown_cell(text)])
    return notebook
