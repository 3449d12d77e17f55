"""Right answers get a tick by any route, and plausible wrong ones do not."""

import math
import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from numpy.linalg import inv, lstsq, pinv, solve
from scipy import linalg, stats
from scipy.special import beta, expit, gammaln, log_expit, softmax

from helpers.exercises._catalogue import course_tasks
from helpers.models import dirichlet, gaussian, linear, logistic, neighbors


def curvature(X, w):
    return X.T @ np.diag(expit(X @ w) * (1 - expit(X @ w))) @ X


def descend(X, y, rate, steps):
    w = [0] * len(X[0])
    for _ in range(steps):
        w -= rate * np.mean(
            [(1 / (1 + math.exp(-row @ w)) - t) * row for row, t in zip(X, y, strict=True)], 0
        )
    return list(w)


def score_in_place(draws, alpha):
    probability = 1
    for k in draws.argmax(axis=1):
        probability *= alpha[k] / sum(alpha)
        alpha[k] += 1
    return math.log(probability)


def nearest(x, y, new, k, ties=1):
    return statistics.mean(
        y[i] for i in sorted(range(len(x))[::ties], key=lambda i: abs(x[i] - new))[:k]
    )


def squared_errors(x, y, folds, k, ties=1):
    return [[(y[i] - nearest(x[a], y[a], x[i], k, ties)) ** 2 for i in b] for a, b in folds]


def kernel(x, new, bandwidth):
    return stats.norm.pdf(x, new, bandwidth)


def row_shares(joint):
    return joint / joint.sum(axis=1)[:, None]


RIGHT = {
    "gaussian_log_likelihood": [
        lambda x, mu, s: stats.norm(mu, s).logpdf(x).sum(),
        lambda x, mu, s: np.log(np.prod(stats.norm.pdf(x, mu, s))),
        lambda x, mu, s: sum(math.log(statistics.NormalDist(mu, s).pdf(v)) for v in x),
    ],
    "gaussian_mle": [
        lambda x: [np.mean(x), math.sqrt(np.mean(x**2) - np.mean(x) ** 2)],
        lambda x: np.array([x.mean(), x.std()]),
        lambda x: pd.Series({"mu": x.mean(), "sigma": x.std()}),
        lambda x: (sp.Float(x.mean()), sp.sqrt(sp.Float(x.var()))),
        lambda x: (x.sort(), (x.mean(), x.std()))[1],
        lambda x: stats.norm.fit(x),
        lambda x: (gaussian.fit(x).mean, statistics.pstdev(x)),
    ],
    "share_within": [
        lambda x, mu, s, c: np.mean(abs(x - mu) < c * s),
        lambda x, mu, s, c: np.mean((mu - c * s <= x) & (x < mu + c * s)),
        lambda x, mu, s, c: np.mean(((x - mu) / s) ** 2 <= c**2),
        lambda x, mu, s, c: Fraction(len([v for v in x if mu - c * s < v <= mu + c * s]), len(x)),
    ],
    "unbiased_variance": [
        lambda v, n: v + v / (n - 1),
        lambda v, n: v / (1 - 1.0 / n),
        lambda v, n: v * sp.Symbol("N") / (sp.Symbol("N") - 1),
        lambda v, n: sp.Symbol("variance_hat") * n / (sp.Symbol("N", positive=True) - 1),
    ],
    "responsibilities": [
        lambda x, w, m, s: softmax(np.log(w) + stats.norm.logpdf(x[:, None], m, s), axis=1),
        lambda x, w, m, s: row_shares(np.array([w * stats.norm.pdf(v, m, s) for v in x])).tolist(),
    ],
    "least_squares": [
        lambda X, y: pinv(X) @ y[:, None],
        lambda X, y: inv(X.T @ X) @ X.T @ y,
        lambda X, y: linalg.lstsq(X, y)[0],
        lambda X, y: np.asmatrix(X.T @ X).I @ X.T @ y,
    ],
    "noise_level": [lambda X, y, w: np.linalg.norm(X.dot(w) - y) / len(X) ** 0.5],
    "map_weights": [
        lambda X, y, s, a: inv(X.T @ X / s**2 + np.eye(len(X.T)) / a**2) @ X.T @ y / s**2,
        lambda X, y, s, a: X.T @ solve(X @ X.T + (s / a) ** 2 * np.eye(len(X)), y),
        lambda X, y, s, a: lstsq(np.r_[X, s / a * np.eye(len(X.T))], np.r_[y, 0 * X[0]])[0],
        lambda X, y, s, a: linear.fit_map(X, y, s, a).weights,
    ],
    "ridge_penalty": [
        lambda s, a: (a / s) ** -2,
        lambda s, a: sp.exp(2 * sp.log(s) - 2 * sp.log(a)),
        lambda s, a: (0.5 / a**2) / (0.5 / s**2),
        lambda s, a: sp.sympify("sigma^2/alpha^2"),
    ],
    "predictive_sigma": [lambda x, C, s: math.hypot(s, *(x @ np.linalg.cholesky(C)))],
    "logistic_log_likelihood": [
        lambda X, t, w: log_expit(t * (X @ w)).sum(),
        lambda X, t, w: np.log(np.where(t > 0, expit(X @ w), 1 - expit(X @ w)).prod()),
        lambda X, t, w: stats.bernoulli.logpmf(t == 1, expit(X @ w)).sum(),
        lambda X, t, w: np.log(np.where(t > 0, expit(X @ w), expit(-X @ w)) + 1e-12).sum(),
        lambda X, t, w: logistic.log_likelihood(X, logistic.zero_one(t), w),
    ],
    "logistic_gradient": [
        lambda X, y, w: sum((y[i] - expit(X[i] @ w)) * X[i] for i in range(len(y)))
    ],
    "gradient_descent": [descend],
    "newton_step": [lambda X, y, w: w - inv(-curvature(X, w)) @ X.T @ (y - expit(X @ w))],
    "standard_errors": [lambda X, w: [v**0.5 for v in pinv(curvature(X, w)).diagonal()]],
    "knn_predict": [
        nearest,
        lambda *a: nearest(*a, ties=-1),
        lambda x, y, new, k: y[np.argpartition((x - new) ** 2, k)[:k]].mean(),
        lambda x, y, new, k: y[abs(x - new) <= np.sort(abs(x - new))[k - 1]].mean(),
        lambda x, y, new, k: neighbors.predict(x, y, [new], k),
    ],
    "split_rows": [
        lambda r: np.split(r, np.cumsum([len(r) // 2, int(len(r) / 4)])),
        lambda r: [list(part) for part in np.split(r, [len(r) // 2, len(r) // 2 + len(r) // 4])],
    ],
    "select_and_assess": [
        lambda v, t: (list(v).index(min(v)), t[v == v.min()]),
        lambda v, t: (last := len(v) - 1 - v[::-1].argmin(), float(t[last])),
    ],
    "cross_validation_error": [
        lambda *a: statistics.mean(map(statistics.mean, squared_errors(*a))),
        lambda *a: statistics.mean(map(statistics.mean, squared_errors(*a, ties=-1))),
    ],
    "local_line": [
        lambda x, y, new, h: np.polyval(np.polyfit(x, y, 1, w=kernel(x, new, h) ** 0.5), new),
        lambda x, y, new, h: (
            [1, new]
            @ inv((X := np.c_[x**0, x]).T @ (C := np.diag(kernel(x, new, h))) @ X)
            @ X.T
            @ C
            @ y
        ),
    ],
    "class_shares": [
        lambda d: np.bincount(d.argmax(axis=1), minlength=d.shape[1]) / d.sum(),
        lambda d: pd.DataFrame(d).mean(),
        lambda d: [sum(column) / len(column) for column in zip(*d, strict=True)],
    ],
    "log_normalizer": [
        lambda a: sum(map(math.lgamma, a)) - math.lgamma(sum(a)),
        lambda a: np.log(beta(a.cumsum()[:-1], a[1:])).sum(),
        lambda a: sp.log(sp.prod(map(sp.gamma, a)) / sp.gamma(a.sum())),
    ],
    "map_share": [lambda l, a, m, total, K: 1 - (total - a + m - l - (K - 1)) / (total + m - K)],
    "predictive": [lambda counts, alpha: stats.dirichlet(counts + alpha).mean()],
    "sequential_log_score": [
        score_in_place,
        lambda d, a: dirichlet.log_normalizer(a + d.sum(axis=0)) - dirichlet.log_normalizer(a),
    ],
}

WRONG = {
    "gaussian_log_likelihood": [
        lambda x, mu, s: stats.norm(x.mean(), s).logpdf(x).sum(),
        lambda x, mu, s: stats.norm(mu, max(s, 1)).logpdf(x).sum(),
        lambda x, mu, s: -abs(stats.norm(mu, s).logpdf(x).sum()),
        lambda x, mu, s: str(stats.norm(mu, s).logpdf(x).sum()),
        lambda x, mu, s: stats.norm(mu, s).logpdf(x).sum() + np.complex128(5j),
    ],
    "gaussian_mle": [
        lambda x: (3, math.sqrt(14 / 3)),
        lambda x: (abs(x.mean()), x.std()),
        lambda x: (round(x.mean(), 5), round(x.std(), 5)),
        lambda x: (str(x.mean()), str(x.std())),
        lambda x: (x.mean(), x.std() + 0j),
        lambda x: {x.mean(): "mu", x.std(): "sigma"},
    ],
    "share_within": [
        lambda x, mu, s, c: np.mean((x - mu) ** 2 <= c * s**2),
        lambda x, mu, s, c: np.mean(abs(x - x.mean()) <= c * s),
        lambda x, mu, s, c: np.mean(abs(x - mu) <= c + s),
        lambda x, mu, s, c: np.mean(abs(x - mu) // s < c),
        lambda x, mu, s, c: np.mean(abs(abs(x) - abs(mu)) <= c * s),
    ],
    "unbiased_variance": [
        lambda v, n: "variance_hat * N / (N - 1)",
        lambda v, n: v * sp.Min(n, 500) / (sp.Min(n, 500) - 1),
        lambda v, n: v * sp.Symbol("n") / (sp.Symbol("n") - 1),
        lambda v, n: sp.Piecewise((0, sp.Eq(n, 17)), (v * n / (n - 1), True)),
    ],
    "least_squares": [lambda X, y: solve(X.T @ X + 1e-6 * np.eye(len(X.T)), X.T @ y)],
    "noise_level": [lambda X, y, w: np.sqrt(np.mean((y - X @ pinv(X) @ y) ** 2))],
    "map_weights": [
        lambda X, y, s, a: solve(X.T @ X + (s / a) ** 2 * np.eye(min(X.shape)), X.T @ y)
    ],
    "logistic_log_likelihood": [
        lambda X, t, w: log_expit(np.where(t == t.max(), 1, -1) * (X @ w)).sum(),
        lambda X, t, w: np.log(expit(t * (X @ w)).clip(1e-3)).sum(),
    ],
    "gradient_descent": [lambda X, y, rate, steps: descend(X, y, rate, min(steps, 100))],
    "knn_predict": [
        lambda x, y, new, k: nearest(x[x != new], y[x != new], new, k),
        lambda x, y, new, k: nearest(abs(x), y, abs(new), k),
    ],
    "split_rows": [lambda r: np.split(r, [len(r) // 2, len(r) // 2 + round(len(r) / 4)])],
    "select_and_assess": [lambda v, t: (v.round(2).argmin(), t[v.round(2).argmin()])],
    "cross_validation_error": [lambda *a: np.concatenate(squared_errors(*a)).mean()],
    "class_shares": [
        lambda d: np.bincount(d.argmax(axis=1)) / len(d),
        lambda d: np.unique(d.argmax(axis=1), return_counts=True)[1] / len(d),
    ],
    "log_normalizer": [lambda a: abs(gammaln(a)).sum() - gammaln(a.sum())],
    "predictive": [lambda counts, a: (counts + a) / (counts.sum() + len(a) * a[0])],
}


def each(answers):
    return [pytest.param(t, f, id=f"{t}-{n}") for t in answers for n, f in enumerate(answers[t])]


@pytest.mark.parametrize(("task", "answer"), each(RIGHT))
def test_a_right_answer_passes_by_any_route(feedback, task, answer):
    assert (said := feedback(task, answer)).startswith("✓ Correct"), said


@pytest.mark.parametrize(("task", "answer"), each(WRONG))
def test_a_plausible_wrong_answer_fails(feedback, task, answer):
    said = feedback(task, answer)
    assert said.startswith("✗")
    assert "raised" not in said or task == "map_weights", "it is meant to fail on its value"


@pytest.mark.parametrize("name", course_tasks())
def test_the_inputs_tell_every_listed_mistake_apart(feedback, name):
    for diagnosis, mistake in course_tasks()[name].mistakes.items():
        assert feedback(name, lambda *a, mistake=mistake: mistake(*a)) == f"✗ {diagnosis}\n"


def test_a_whole_number_is_passed_only_as_a_count():
    for name, task in course_tasks().items():
        for arguments in task.inputs:
            pairs = zip(task.parameters, arguments, strict=True)
            assert {p for p, value in pairs if isinstance(value, int)} <= {"k", "steps"}, name
