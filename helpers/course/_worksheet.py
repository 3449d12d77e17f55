"""The edition of a notebook without its solutions."""

from pathlib import Path

from nbformat import NotebookNode

from helpers.course._errors import CourseError
from helpers.course._files import read_notebook

BEGIN = "### BEGIN SOLUTION"
END = "### END SOLUTION"
STUB = "raise NotImplementedError  # replace this line with your code"


def read_worksheet(path: Path) -> NotebookNode:
    notebook = read_notebook(path)
    for number, cell in enumerate(notebook.cells, start=1):
        if cell.cell_type == "code" and (BEGIN in cell.source or END in cell.source):
            cell.source = _without_solutions(cell.source, where=f"{path}, cell {number}")
            cell.outputs = []
            cell.execution_count = None
    return notebook


def _without_solutions(source: str, where: str) -> str:
    kept = []
    in_solution = False
    for line in source.split("\n"):
        if BEGIN in line or END in line:
            expected = END if in_solution else BEGIN
            if line.strip() != expected:
                raise CourseError(f"{where}: expected the line '{expected}', not '{line.strip()}'")
            if not in_solution:
                kept.append(line[: line.index(BEGIN)] + STUB)
            in_solution = not in_solution
        elif not in_solution:
            kept.append(line)
    if in_solution:
        raise CourseError(f"{where}: '{BEGIN}' has no '{END}'")
    return "\n".join(kept)
