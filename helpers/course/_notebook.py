"""A notebook from bytes, and back."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ._files import CourseError, digest

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def parse_notebook(content: bytes, path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.convert(nbformat.reader.reads(content), 4)
        _give_ids(notebook)
        nbformat.validate(notebook)
    # nbformat answers JSON of the wrong shape with whatever error its own code runs into.
    except Exception as error:
        raise CourseError(f"{path} is not a valid notebook: {first_line(str(error))}") from error
    return notebook


def _give_ids(notebook: NotebookNode) -> None:
    """Some editors drop or repeat ids. nbformat would make up new ones at every reading."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    taken = set()
    for cell in notebook.cells:
        cell.id = cell.get("id") or digest(cell.source.encode())
        while cell.id in taken:
            cell.id = digest(cell.id.encode())
        taken.add(cell.id)


def drop_widgets(notebook: NotebookNode) -> None:
    notebook.metadata.pop("widgets", None)
    drop_views_without_state(notebook)


def drop_views_without_state(notebook: NotebookNode) -> None:
    """Such a view names a model in a kernel that is gone, and hides the picture."""
    models = notebook.metadata.get("widgets", {}).get(_WIDGET_STATE, {}).get("state", {})
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            forms = output.get("data", {})
            if _WIDGET_VIEW in forms and forms[_WIDGET_VIEW].get("model_id") not in models:
                del forms[_WIDGET_VIEW]


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0]
