"""A green run must be able to turn red: plant faults in a copy, and see where nbval fails.

The lessons are joined into one notebook, each up to its last fault, so that they share a kernel.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
NBVAL_ALONE = ["-p", "nbval", "--nbval", "--nbval-current-env"]

# By the id of the cell that is spoilt, and that must fail: the right text and the wrong one.
IN_LESSONS = {
    "a8d48ed0": ("sp.diff(log_L, mu),", "-sp.diff(log_L, mu),"),
    "83a3977e": ("mu = 1/N sum_i x_i", "mu = N sum_i x_i"),
    "1192769d": ("** 2) / len(x))", "** 2) / (len(x) - 1))"),
    "5150e87b": ("{name: fit.density", "{name: fits['pool'].density"),
    "a2e11098": ("sigma**2 / alpha**2 * np.eye", "sigma / alpha * np.eye"),
    "dbea80a4": ("return X.T @ (y - ", "return X.T @ (y + "),
    "014c5de6": ("[:k]", "[: k + 1]"),
    "0df0c75b": ("return (alpha + counts) /", "return counts /"),
}
# By the id of the first cell of its lesson that must fail: the module, right text and wrong text.
IN_HELPERS = {
    "a2a68c29": ("gaussian", "** 2).sum() / len(x)", "** 2).sum() / (len(x) - 1)"),
    "87277281": ("linear", "positive(ratio,", "positive(ratio**0.5,"),
    "e14337dc": ("logistic", "w + rate * (X.T", "w - rate * (X.T"),
    "69a829ce": ("neighbors", "ks.astype(np.intp)", "ks.astype(np.intp) + 1"),
    "44d448cd": ("dirichlet", "_shares(posterior(counts, alpha))", "mle(counts)"),
}


def planted(text, right, wrong):
    assert right in text, "the fault can no longer be planted"
    return text.replace(right, wrong)


def cells_up_to(ids):
    """Of each lesson, the code as far as the last of these cells, less other tasks and figures."""
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        last = max((n for n, cell in enumerate(cells) if cell.id in ids), default=-1)
        for cell in cells[: last + 1]:
            if cell.id in ids or not re.search(r"^(%%working|check\(|# Draw)", cell.source, re.M):
                yield cell


@pytest.fixture
def failing_cells(tmp_path, quick_start):
    def run(cells):
        shutil.copytree(ROOT / "data", tmp_path / "data")
        (tmp_path / "notebooks").mkdir()
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "notebooks/joined.ipynb")
        imports = os.pathsep.join(map(str, [tmp_path, ROOT, quick_start]))
        report = subprocess.run(
            [sys.executable, "-m", "pytest", *NBVAL_ALONE, "-rf", "notebooks"],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": imports, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        ).stdout
        assert not re.search("SyntaxError|ImportError", report), report
        return [cells[int(n)].id for n in re.findall(r"^FAILED \S+::Cell (\d+)", report, re.M)]

    return run


def test_a_fault_in_a_lesson_fails_its_own_cell_and_no_other(failing_cells):
    cells = list(cells_up_to(IN_LESSONS))
    for cell in cells:
        if cell.id in IN_LESSONS:
            cell.source = planted(cell.source, *IN_LESSONS[cell.id])
    assert sorted(failing_cells(cells)) == sorted(IN_LESSONS)


def test_a_fault_in_a_helper_fails_the_cell_that_compares_it(tmp_path, failing_cells):
    shutil.copytree(ROOT / "helpers", tmp_path / "helpers")
    for module, right, wrong in IN_HELPERS.values():
        file = tmp_path / f"helpers/models/{module}.py"
        file.write_text(planted(file.read_text(encoding="utf-8"), right, wrong), encoding="utf-8")
    assert failing_cells(list(cells_up_to(IN_HELPERS))) == list(IN_HELPERS)
