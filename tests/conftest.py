import ast
import contextlib
import inspect
import io
import os
import subprocess
import sys
import warnings
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
import pytest

CHECKOUT = Path(__file__).parents[1]
NOTEBOOKS = CHECKOUT / "notebooks"


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data with known answers."""
    folder = os.environ.get("REFERENCE_DATA")
    if not folder:
        pytest.skip("REFERENCE_DATA does not name a folder of reference data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """The unpacked wheel. It is built by way of the source archive, as a release would be."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, CHECKOUT]
    subprocess.run(build, check=True)
    [built] = folder.glob("*.whl")
    with zipfile.ZipFile(built) as archive:
        archive.extractall(folder / "unpacked")
    return folder / "unpacked"


@dataclass
class Lesson:
    """What a notebook left behind: its variables, each cell's last value, and what it printed."""

    variables: dict = field(default_factory=dict)
    values: list = field(default_factory=list)
    printed: str = ""


def _run_lesson(name, data_cell=None):
    """Run a notebook in this process, with each `old: new` replaced in its data cell."""
    lesson, printed = Lesson(), io.StringIO()
    [path] = NOTEBOOKS.glob(f"{name}*.ipynb")
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    [data] = [cell for cell in cells if "data" in cell.metadata.get("tags", [])]
    for old, new in (data_cell or {}).items():
        assert old in data.source
        data.source = data.source.replace(old, new)
    with contextlib.chdir(NOTEBOOKS), contextlib.redirect_stdout(printed):
        for cell in cells:
            tree = ast.parse(cell.source)
            last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                exec(compile(tree, path.name, "exec"), lesson.variables)
                if last:
                    code = compile(ast.Expression(last.value), path.name, "eval")
                    lesson.values.append(eval(code, lesson.variables))
    lesson.printed = printed.getvalue()
    return lesson


@pytest.fixture(scope="session")
def run_lesson():
    return _run_lesson


@pytest.fixture(scope="session")
def model_calls():
    """Whether `lessons` has called it, for each public function of helpers.models."""
    return {}


@pytest.fixture(scope="session")
def lessons(model_calls):
    """Every notebook, run once on the shipped data."""
    from helpers import models

    def watched(name, function):
        model_calls[name] = False

        def call(*args, **kwargs):
            model_calls[name] = True
            return function(*args, **kwargs)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for file in Path(models.__file__).parent.glob("[!_]*.py"):
            module = __import__(f"helpers.models.{file.stem}", fromlist=["*"])
            for name in module.__all__:
                if inspect.isfunction(function := getattr(module, name)):
                    patch.setattr(module, name, watched(f"{file.stem}.{name}", function))
        return {path.stem: _run_lesson(path.stem) for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
