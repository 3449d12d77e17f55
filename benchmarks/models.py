"""Time and peak memory of helpers.models beside scikit-learn, as the tables of docs/benchmarks.md.

OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 python benchmarks/models.py
"""

import time
import tracemalloc
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, ridge_regression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor

from helpers.models import linear, logistic, mixture, neighbors

Job: TypeAlias = Callable[[], Any]

LAMBDAS = np.logspace(-3, 3, 100)
KS = list(range(1, 101))
SAME_WEIGHTS = 1e-6


def race(jobs: list[Job]) -> list[tuple[float, Any]]:
    """Each job's best time and its result. They take turns, so a busy spell slows them alike."""
    runs: list[list[tuple[float, Any]]] = [[] for _ in jobs]
    for _ in range(9):
        for job, own in zip(jobs, runs, strict=True):
            if sum(seconds for seconds, _ in own) < 1:
                start, result = time.process_time(), job()
                own.append((time.process_time() - start, result))
    return [min(own, key=lambda run: run[0]) for own in runs]


def peak_megabytes(job: Job) -> str:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f}"


def difference(result: Any, ours: Any) -> float:
    return float(np.abs(result - ours).max() / np.abs(ours).max())


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def header(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n{'|---' * len(cells)}|")


def compare(work: str, target: str, ours: Job, peers: dict[str, Job]) -> None:
    (seconds, result), *others = race([ours, *peers.values()])
    name, (its_seconds, its_result) = min(zip(peers, others, strict=True), key=lambda p: p[1][0])
    ratio = seconds / its_seconds
    shown = f"{ratio:.2f}" if ratio > 0.1 else f"1/{1 / ratio:.0f}"
    times = f"{1000 * seconds:,.0f} ms", name, f"{1000 * its_seconds:,.0f} ms"
    row(work, *times, shown, target, f"{difference(its_result, result):.0e}")


def regression_data(rows: int, columns: int, signal: float = 0.5) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    weights, X = rng.normal(0, signal, columns), rng.normal(size=(rows, columns))
    return X, X @ weights + rng.logistic(size=rows)


def logistic_job(rows: int, signal: float = 0.5) -> partial[Any]:
    X, scores = regression_data(rows, 20, signal)
    return partial(lambda X, y: logistic.fit(X, y).weights, X, (scores > 0).astype(float))


def separable_job(rows: int) -> Job:
    X, _ = regression_data(rows, 5)
    return partial(logistic.fit_map, X, X.sum(axis=1) > 0, 1000)


def ridge_job(rows: int) -> partial[Any]:
    return partial(linear.ridge_path, *regression_data(rows, 100), LAMBDAS)


def curve_job(rows: int, columns: int = 1, decimals: int = 15) -> partial[Any]:
    X, y = regression_data(rows * 3 // 2, columns)
    X = X.round(decimals)
    return partial(neighbors.validation_curve, X[:rows], y[:rows], X[rows:], y[rows:], KS)


def mixture_job(rows: int) -> Job:
    x = np.random.default_rng(0).normal(size=rows)

    def answer_or_refuse() -> None:
        with suppress(ValueError):
            mixture.fit(x, [-1, 1])

    return answer_or_refuse


def logistic_peers(ours: partial[Any]) -> dict[str, Job]:
    """Each solver gets the loosest tolerance at which it reaches our weights."""
    (X, y), weights = ours.args, ours()

    def scikit_learn(solver: str, tolerance: float) -> Any:
        model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, fit_intercept=False)
        return model.fit(X, y).coef_[0]

    peers: dict[str, Job] = {}
    for solver in ["lbfgs", "newton-cholesky", "newton-cg"]:
        for tolerance in 10.0 ** -np.arange(4, 11):
            job = partial(scikit_learn, solver, tolerance)
            if difference(job(), weights) <= SAME_WEIGHTS:
                break
        peers[f"`LogisticRegression`, {solver}"] = job
    return peers


def ridge_peers(ours: partial[Any]) -> dict[str, Job]:
    X, y, _ = ours.args
    job = partial(ridge_regression, X, np.tile(y[:, None], len(LAMBDAS)), LAMBDAS)
    return {f"`ridge_regression`, {s}": partial(job, solver=s) for s in ["cholesky", "svd"]}


def curve_peers(ours: partial[Any]) -> dict[str, Job]:
    X_train, y_train, X_val, y_val, _ = ours.args
    X, y = np.concatenate([X_train, X_val]), np.concatenate([y_train, y_val])
    search = GridSearchCV(
        KNeighborsRegressor(),
        {"n_neighbors": KS},
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit([-1] * len(y_train) + [0] * len(y_val)),
        refit=False,
    )
    return {"`GridSearchCV`": lambda: -search.fit(X, y).cv_results_["mean_test_score"]}


def report_speed() -> None:
    header("Work", "Ours", "Fastest peer", "Its time", "Ratio", "Target", "Answers differ by")
    curve = "Validation curve, k = 1…100, 20,000 + 10,000 rows, one input"
    for work, target, ours, peers in [
        ("Logistic fit, 200,000 × 20", "≤ 1", logistic_job(200_000), logistic_peers),
        ("The same with almost no signal", "", logistic_job(200_000, 0.05), logistic_peers),
        ("Ridge path, 20,000 × 100, 100 values of λ", "≤ 1", ridge_job(20_000), ridge_peers),
        (curve, "≤ 1/20", curve_job(20_000), curve_peers),
        ("The same with three inputs", "≤ 1/20", curve_job(20_000, 3), curve_peers),
    ]:
        compare(work, target, ours, peers(ours))
    X, y = regression_data(200_000, 20)
    peer = {"`LinearRegression`": lambda: LinearRegression(fit_intercept=False).fit(X, y).coef_}
    compare("Least squares, 200,000 × 20", "", lambda: linear.fit_mle(X, y).weights, peer)


def report_growth() -> None:
    header("Work", "Rows", "Time, ms", "Peak MB")
    cases: list[tuple[str, int, Callable[[int], Job]]] = [
        ("Logistic fit", 100_000, logistic_job),
        ("Logistic MAP, α = 1000, on five separable inputs", 8_000, separable_job),
        ("Ridge path", 20_000, ridge_job),
        ("Validation curve", 10_000, curve_job),
        ("The same, inputs rounded to whole numbers", 10_000, partial(curve_job, decimals=0)),
        ("The same, on a 3-D grid", 10_000, partial(curve_job, columns=3, decimals=0)),
        ("Two components for one Gaussian, to an answer or a refusal", 8_000, mixture_job),
    ]
    for work, rows, make in cases:
        jobs = [make(rows), make(10 * rows)]
        times = " → ".join(f"{1000 * seconds:,.0f}" for seconds, _ in race(jobs))
        row(work, f"{rows:,} → {10 * rows:,}", times, " → ".join(map(peak_megabytes, jobs)))


def main() -> None:
    warnings.filterwarnings("ignore", module="sklearn")
    report_speed()
    report_growth()


if __name__ == "__main__":
    main()
