"""A green run must be able to turn red: plant one fault in a copy, and see nbval fail."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# The notebook to run, the file to spoil (the notebook itself if None), right text, wrong text.
FAULTS = {
    "N − 1 in the lesson": ("01", None, "** 2) / len(x))", "** 2) / (len(x) - 1))"),
    "N − 1 in the helper": ("01", "gaussian", "** 2).sum() / len(x)", "** 2).sum() / (len(x) - 1)"),
    "σ/α in the lesson": ("02", None, "sigma**2 / alpha**2 * np.eye", "sigma / alpha * np.eye"),
    "σ/α in the helper": ("02", "linear", "positive(ratio,", "positive(ratio**0.5,"),
    "gradient sign in the lesson": ("03", None, "return X.T @ (y - ", "return X.T @ (y + "),
    "gradient sign in the helper": ("03", "logistic", "w + rate * (X.T", "w - rate * (X.T"),
    "k + 1 in the lesson": ("04", None, "[:k]", "[: k + 1]"),
    "k + 1 in the helper": ("04", "neighbors", "ks.astype(np.intp)", "ks.astype(np.intp) + 1"),
    "no α in the lesson": ("05", None, "return (alpha + counts) /", "return counts /"),
    "no α in the helper": ("05", "dirichlet", "_shares(posterior(counts, alpha))", "mle(counts)"),
    "a curve from the wrong data": (
        "01",
        None,
        "{name: fit.density",
        "{name: fits['pool'].density",
    ),
    "a false derivation line": ("01", None, "- N mu) / sigma^2", "- N mu) / sigma"),
}


def nbval(folder, number, module=None, right="", wrong=""):
    for part in ("notebooks", "data", "helpers"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    [notebook] = (folder / "notebooks").glob(f"{number}*.ipynb")
    file = folder / f"helpers/models/{module}.py" if module else notebook
    text = file.read_text(encoding="utf-8")
    assert right in text, "the fault can no longer be planted; update FAULTS"
    file.write_text(text.replace(right, wrong), encoding="utf-8")
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", notebook],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
    )


def test_an_unspoilt_copy_passes(tmp_path):
    run = nbval(tmp_path, "04")
    assert run.returncode == pytest.ExitCode.OK, run.stdout


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_nbval_fails_on_a_planted_fault(tmp_path, fault):
    run = nbval(tmp_path, *fault)
    assert run.returncode == pytest.ExitCode.TESTS_FAILED, run.stdout
    assert "SyntaxError" not in run.stdout
    assert "ImportError" not in run.stdout
