"""Reading notebooks, and writing files so that none is ever left half written."""

import hashlib
import os
import shutil
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.course._material import CourseError

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def read_notebook(path: Path) -> NotebookNode:
    return parse_notebook(path.read_bytes(), path)


def parse_notebook(content: bytes, path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.convert(nbformat.reader.reads(content), 4)
        _give_ids(notebook)
        nbformat.validate(notebook)
    # nbformat answers JSON of the wrong shape with whatever error its own code runs into.
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise CourseError(f"{path} is not a valid notebook: {cause}") from error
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
    models = notebook.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            forms = output.get("data", {})
            if WIDGET_VIEW in forms and forms[WIDGET_VIEW].get("model_id") not in models:
                del forms[WIDGET_VIEW]


def digest(content: bytes) -> str:
    """A short hash that does not depend on the platform's line endings."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write_whole(path: Path, content: bytes) -> None:
    """Write beside `path` and rename, so that an interruption leaves `path` as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if path.is_file():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise CourseError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
