"""Correct digits on NIST's certified regressions, beside scikit-learn and statsmodels."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from helpers.models import linear


def scikit_learn(X: Any, y: Any) -> Any:
    model = LinearRegression().fit(X[:, 1:], y)
    return np.append(model.intercept_, model.coef_)


FITS: dict[str, Callable[[Any, Any], Any]] = {
    "fit_mle": lambda X, y: linear.fit_mle(X, y).weights,
    "scikit-learn": scikit_learn,
    "statsmodels": lambda X, y: sm.OLS(y, X).fit().params,
}


def report() -> None:
    print("\nCorrect digits in the worst coefficient")
    if not (folder := os.environ.get("REFERENCE_DATA")):
        print("  skipped: REFERENCE_DATA does not name a folder that holds nist/*.dat")
        return
    print(" " * 12 + "".join(f"{name:>14}" for name in FITS))
    for name in ["Norris", "Pontius", "Filip", "Longley", "Wampler1", "Wampler5"]:
        lines = Path(folder, "nist", f"{name}.dat").read_text().splitlines()
        fields = [line.split() for line in lines[:60]]
        certified = np.array(
            [float(f[1]) for f in fields if f and f[0].rstrip("0123456789") == "B"]
        )
        y, *inputs = np.loadtxt(lines[60:]).T
        if len(inputs) == 1:
            inputs = [inputs[0] ** power for power in range(1, len(certified))]
        X = linear.add_intercept(np.transpose(inputs))
        with warnings.catch_warnings(action="ignore"):
            errors = [np.abs(fit(X, y) / certified - 1).max() for fit in FITS.values()]
        digits = np.log10(1 / np.clip(errors, 1e-15, 1))
        print(f"  {name:<10}" + "".join(f"{value:14.1f}" for value in digits))
