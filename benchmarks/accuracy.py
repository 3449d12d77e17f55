"""Correct digits on NIST's certified regressions, beside scikit-learn and statsmodels."""

import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from helpers.models import linear

NAMES = ["Norris", "Pontius", "Filip", "Longley", "Wampler1", "Wampler5"]


def scikit_learn(X: Any, y: Any) -> Any:
    model = LinearRegression().fit(X[:, 1:], y)
    return np.append(model.intercept_, model.coef_)


FITS: dict[str, Callable[[Any, Any], Any]] = {
    "`linear.fit_mle`": lambda X, y: linear.fit_mle(X, y).weights,
    "scikit-learn": scikit_learn,
    "statsmodels": lambda X, y: sm.OLS(y, X).fit().params,
}


def certified_problem(path: Path) -> tuple[Any, Any, Any]:
    """X, y and the certified weights. A single input stands for a polynomial."""
    lines = path.read_text(encoding="utf-8").splitlines()
    fields = [line.split() for line in lines[:60]]
    weights = np.array([float(f[1]) for f in fields if f and f[0].rstrip("0123456789") == "B"])
    y, *inputs = np.loadtxt(lines[60:]).T
    if len(inputs) == 1:
        inputs = [inputs[0] ** power for power in range(1, len(weights))]
    return linear.add_intercept(np.transpose(inputs)), y, weights


def main() -> None:
    if not (folder := os.environ.get("REFERENCE_DATA")):
        sys.exit("REFERENCE_DATA must name a folder that holds nist/Norris.dat and the others.")
    problems = [certified_problem(Path(folder, "nist", f"{name}.dat")) for name in NAMES]
    print(f"| | {' | '.join(NAMES)} |\n{'|---' * (len(NAMES) + 1)}|")
    for name, fit in FITS.items():
        with warnings.catch_warnings(action="ignore"):
            errors = [np.abs(fit(X, y) / weights - 1).max() for X, y, weights in problems]
        digits = np.log10(1 / np.clip(errors, 1e-15, 1))
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in digits)} |")


if __name__ == "__main__":
    main()
