"""Accuracy, time and peak memory of helpers.models beside scikit-learn and statsmodels.

Run `python benchmarks/models.py`. docs/benchmarks.md explains the method.
"""

import os
import platform
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, TypeAlias

import accuracy
import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression, ridge_regression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor

from helpers.models import linear, logistic, neighbors

Job: TypeAlias = Callable[[], Any]

LAMBDAS = np.logspace(-3, 3, 100)
KS = list(range(1, 101))
SAME_WEIGHTS = 1e-6


def timed(job: Job) -> tuple[float, Any]:
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def peak_megabytes(job: Job) -> float:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def difference(result: Any, ours: Any) -> float:
    return float(np.abs(result - ours).max() / np.abs(ours).max())


def compare(title: str, ours: Job, peers: dict[str, Job]) -> None:
    """Time the jobs in turns, so that a busy spell slows them alike, and keep each one's best."""
    jobs = {"helpers.models": ours, **peers}
    seconds: dict[str, list[float]] = {name: [] for name in jobs}
    results = {}
    for _ in range(9):
        for name, job in jobs.items():
            if sum(seconds[name]) < 3:
                elapsed, results[name] = timed(job)
                seconds[name].append(elapsed)
    print(f"\n{title:<54}{'ms':>8}{'peak MB':>9}{'difference':>12}{'our time / its':>16}")
    for name, job in jobs.items():
        row = f"  {name:<52}{1000 * min(seconds[name]):8.0f}{peak_megabytes(job):9.1f}"
        if job is not ours:
            row += f"{difference(results[name], results['helpers.models']):12.0e}"
            row += f"{min(seconds['helpers.models']) / min(seconds[name]):16.3f}"
        print(row, flush=True)


def regression_data(rows: int, columns: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    weights, X = rng.normal(0, 0.5, columns), rng.normal(size=(rows, columns))
    return X, X @ weights + rng.logistic(size=rows)


def logistic_job(rows: int) -> partial[Any]:
    X, scores = regression_data(rows, 20)
    return partial(lambda X, y: logistic.fit(X, y).weights, X, (scores > 0).astype(float))


def ridge_job(rows: int) -> partial[Any]:
    return partial(linear.ridge_path, *regression_data(rows, 100), LAMBDAS)


def curve_job(rows: int, columns: int = 1, decimals: int = 15) -> partial[Any]:
    X, y = regression_data(rows * 3 // 2, columns)
    X = X.round(decimals)
    return partial(neighbors.validation_curve, X[:rows], y[:rows], X[rows:], y[rows:], KS)


def compare_logistic() -> None:
    """Each solver gets the loosest tolerance at which it reaches our weights."""
    ours = logistic_job(200_000)
    (X, y), weights = ours.args, ours()

    def scikit_learn(solver: str, tolerance: float) -> Any:
        model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, fit_intercept=False)
        return model.fit(X, y).coef_[0]

    peers: dict[str, Job] = {}
    for solver in ["lbfgs", "newton-cholesky", "newton-cg"]:
        for tolerance in 10.0 ** -np.arange(3, 11):
            job = partial(scikit_learn, solver, tolerance)
            if difference(job(), weights) <= SAME_WEIGHTS:
                break
        peers[f"scikit-learn {solver}, tol {tolerance:.0e}"] = job
    peers["statsmodels Logit"] = lambda: sm.Logit(y, X).fit(disp=False).params
    compare("Logistic fit, 200,000 x 20", ours, peers)


def compare_ridge() -> None:
    ours = ridge_job(20_000)
    X, y, _ = ours.args
    targets = np.tile(y[:, None], len(LAMBDAS))
    peers: dict[str, Job] = {
        f"ridge_regression {solver}, one lambda per target": partial(
            ridge_regression, X, targets, LAMBDAS, solver=solver
        )
        for solver in ["cholesky", "svd"]
    }
    compare("Ridge path, 20,000 x 100, 100 lambdas", ours, peers)


def compare_curve(columns: int) -> None:
    ours = curve_job(20_000, columns)
    X_train, y_train, X_val, y_val, _ = ours.args
    X, y = np.concatenate([X_train, X_val]), np.concatenate([y_train, y_val])
    search = GridSearchCV(
        KNeighborsRegressor(),
        {"n_neighbors": KS},
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit([-1] * len(y_train) + [0] * len(y_val)),
        refit=False,
    )
    peers = {"GridSearchCV": lambda: -search.fit(X, y).cv_results_["mean_test_score"]}
    compare(f"Validation curve, 20,000 + 10,000 x {columns}, k = 1..100", ours, peers)


def report_growth() -> None:
    print(f"\n{'From these rows to ten times as many':<46}{'ms':>18}{'peak MB':>18}")
    cases: list[tuple[str, int, Callable[[int], Job]]] = [
        ("logistic fit", 200_000, logistic_job),
        ("ridge path", 20_000, ridge_job),
        ("validation curve", 20_000, curve_job),
        ("validation curve, tied in 1-D", 20_000, partial(curve_job, decimals=0)),
        ("validation curve, 3-D grid", 20_000, partial(curve_job, columns=3, decimals=0)),
    ]
    for name, rows, make in cases:
        jobs = [make(rows), make(10 * rows)]
        ms = " -> ".join(f"{1000 * min(timed(job)[0] for _ in range(3)):.0f}" for job in jobs)
        megabytes = " -> ".join(f"{peak_megabytes(job):.1f}" for job in jobs)
        print(f"  {f'{name}, {rows:,}':<44}{ms:>18}{megabytes:>18}", flush=True)


def main() -> None:
    packages = ["numpy", "scipy", "scikit-learn", "statsmodels"]
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    print(", ".join(f"{name} {version(name)}" for name in packages))
    accuracy.report()
    warnings.filterwarnings("ignore", module="sklearn")
    compare_logistic()
    compare_ridge()
    compare_curve(columns=1)
    compare_curve(columns=3)
    report_growth()


if __name__ == "__main__":
    main()
