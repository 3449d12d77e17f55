"""The processor time of each step in the course's derivations, beside SymPy's import.

python benchmarks/derivations.py
"""

import io
from collections import Counter
from contextlib import chdir, redirect_stdout
from importlib import import_module
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any
from unittest.mock import patch

import nbformat

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def steps_of(notebook: Path) -> list[tuple[float, str]]:
    """The seconds and the verdict of each step, in a run of the notebook from a cold cache."""
    derivation = import_module("helpers.symbolic._derivation")
    check_equal, steps = derivation.check_equal, []

    def timed(*sides: Any) -> Any:
        start = process_time()
        check = check_equal(*sides)
        steps.append((process_time() - start, check.verdict))
        return check

    import_module("sympy.core.cache").clear_cache()
    variables: dict[str, Any] = {}
    with patch.object(derivation, "check_equal", timed), chdir(NOTEBOOKS):
        for cell in nbformat.read(notebook, 4).cells:
            if cell.cell_type == "code" and not cell.source.startswith("%%"):
                with redirect_stdout(io.StringIO()):
                    exec(cell.source, variables)
    return steps


def main() -> None:
    start = process_time()
    import_module("sympy")
    unit = process_time() - start
    print(f"importing SymPy: {unit:.2f} s")
    for notebook in sorted(NOTEBOOKS.glob("*.ipynb")):
        seconds, verdicts = zip(*steps_of(notebook), strict=True)
        counts = ", ".join(f"{n} {verdict}" for verdict, n in Counter(verdicts).most_common())
        print(
            f"{notebook.stem}: {counts}; median {median(seconds):.2f} s, "
            f"slowest {max(seconds):.2f} s ({max(seconds) / unit:.1f} × the import)"
        )


if __name__ == "__main__":
    main()
