"""Reading notebooks, and writing files so that none is ever left half written."""

import os
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.course._errors import CourseError


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
    # nbformat answers JSON of the wrong shape with whatever error its own code runs into.
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        cause = str(error).partition("\n")[0]
        raise CourseError(f"{path} is not a valid notebook: {cause}") from error
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write_whole(path: Path, content: bytes) -> None:
    """Write beside `path` and rename, so that an interruption leaves `path` as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise CourseError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
