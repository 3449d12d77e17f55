import tracemalloc

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor

from helpers.models import linear, neighbors, selection


def by_definition(X_train, y_train, X, k):
    distances = np.linalg.norm(X[:, None] - X_train, axis=2)
    kth = np.sort(distances, axis=1)[:, [k - 1]]
    tied = np.abs(distances - kth) <= 1e-9 * kth
    nearer = (distances < kth) & ~tied
    return (nearer @ y_train + (k - nearer.sum(1)) * (tied @ y_train) / tied.sum(1)) / k


def exact_local_line(X_train, y_train, x, bandwidth):
    with mpmath.workdps(400):
        rows = [[mpmath.mpf(a) - b for a, b in zip(row, x, strict=True)] for row in X_train]
        W = mpmath.diag([mpmath.exp(-mpmath.fdot(d, d) / 2 / bandwidth**2) for d in rows])
        A, W = mpmath.matrix([[1, *d] for d in rows]), W / max(W)
        return float(mpmath.lu_solve(A.T * W * A, A.T * W * mpmath.matrix(list(y_train)))[0])


@pytest.mark.parametrize("columns", [1, 4])
def test_without_ties_scikit_learn_agrees(rng, columns):
    X, y, ks = rng.normal(size=(1200, columns)), rng.normal(size=1200), [7, 1, 200, 7]
    train, held_out = (X[:200], y[:200]), (X[200:], y[200:])
    peers = np.array([KNeighborsRegressor(k).fit(*train).predict(held_out[0]) for k in ks])
    assert_allclose([neighbors.predict(*train, held_out[0], k) for k in ks], peers, atol=1e-14)
    curve = neighbors.validation_curve(*train, *held_out, ks)
    assert_allclose(curve, ((peers - held_out[1]) ** 2).mean(axis=1), rtol=1e-12)


def test_tied_points_share_the_remaining_weight():
    found = neighbors.predict([0.2, 0.1, 0.3, 0.3, 9], [10, 1, 2, 6, 99], [0.2], 2)
    assert_allclose(found, [(10 + (1 + 2 + 6) / 3) / 2])


@pytest.mark.parametrize(("gap", "mean"), [(0.9e-9, 0.5), (1.1e-9, 0)])
def test_a_tie_is_a_relative_difference_of_a_billionth(gap, mean):
    assert neighbors.predict([-1e6, 1e6 * (1 + gap)], [0, 1], [0], 1) == [mean]


@pytest.mark.parametrize(("columns", "levels"), [(1, 1), (1, 4), (1, 90), (2, 6), (3, 4), (7, 2)])
@pytest.mark.parametrize("jitter", [0, 3e-10])
def test_grids_follow_the_definition(rng, columns, levels, jitter):
    X_train = rng.integers(levels, size=(150, columns)) / 10 * rng.normal(1, jitter, (150, columns))
    X, y_train = rng.integers(2 * levels, size=(40, columns)) / 20, rng.normal(size=150)
    y, ks = rng.normal(size=40), [1, 2, 3, 10, 41]
    for k in [*ks, 150]:
        expected = by_definition(X_train, y_train, X, k)
        assert_allclose(neighbors.predict(X_train, y_train, X, k), expected, atol=1e-13)
    errors = [np.mean((by_definition(X_train, y_train, X, k) - y) ** 2) for k in ks]
    assert_allclose(neighbors.validation_curve(X_train, y_train, X, y, ks), errors, rtol=1e-12)


def test_a_whole_circle_ties_at_its_centre(rng):
    angles, y = rng.uniform(0, 2 * np.pi, 3000), rng.normal(size=3000)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    assert_allclose(neighbors.predict(circle, y, [[0, 0]], 2), [y.mean()])


@pytest.mark.parametrize(("columns", "levels"), [(1, 2), (3, 5)])
def test_massive_ties_need_no_distance_matrix(rng, columns, levels):
    X, y = rng.integers(levels, size=(20_000, columns)), rng.normal(size=20_000)
    tracemalloc.start()
    neighbors.validation_curve(X, y, X[:3000] + 0.5, y[:3000], range(1, 101))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 20_000 * 3000 / 20


@pytest.mark.parametrize(
    ("name", "chosen", "line_better", "medians"),
    [("growth", 1, 0, [332, 93]), ("waist_weight", 0.18, 0.95, [84, 113])],
)
def test_selection_gives_the_reference_outcome(table, name, chosen, line_better, medians):
    x, y = table(name).to_numpy().T
    X, wins, tests = linear.add_intercept(x), [], []
    for seed in range(200):
        train, val, test = selection.split(len(x), seed)
        curve = neighbors.validation_curve(x[train], y[train], x[val], y[val], range(1, 31))
        line = (linear.fit_mle(X[train], y[train]).predict(X) - y) ** 2
        nearest = (
            neighbors.predict(x[train], y[train], x[test], curve.argmin() + 1) - y[test]
        ) ** 2
        wins.append(curve.min() < line[val].mean())
        tests.append([line[test].mean(), nearest.mean()])
    assert np.mean(wins) == pytest.approx(chosen, abs=0.01)
    assert np.less(*np.transpose(tests)).mean() == pytest.approx(line_better, abs=0.01)
    assert np.median(tests, axis=0) == pytest.approx(medians, abs=1)


@pytest.mark.parametrize("columns", [1, 2])
def test_local_lines_match_exact_arithmetic(rng, columns):
    X_train, X = rng.normal(size=(15, columns)), rng.normal(size=(4, columns))
    y = rng.normal(size=15)
    expected = [exact_local_line(X_train, y, x, 0.75) for x in X]
    assert_allclose(neighbors.locally_weighted(X_train, y, X, 0.75), expected, rtol=1e-10)


@pytest.mark.parametrize("columns", [1, 2])
def test_far_from_the_data_a_local_line_is_right_or_refused(rng, columns):
    X_train, y = rng.integers(6, size=(14, columns)).astype(float), rng.normal(size=14)
    refused = []
    for distance in [1, 7, 12, 20, 60, 300, 700, 1e4, 1e200]:
        x = np.full(columns, distance)
        try:
            found = neighbors.locally_weighted(X_train, y, [x], 1)
        except ValueError as error:
            assert "larger bandwidth" in str(error)
            refused.append(distance)
        else:
            assert_allclose(found, [exact_local_line(X_train, y, x, 1)], rtol=1e-7)
    assert 7 < min(refused) <= 1e4


def test_a_huge_bandwidth_gives_the_ordinary_line(rng):
    x, y = rng.normal(size=(2, 500))
    expected = np.polyval(np.polyfit(x, y, 1), x)
    assert_allclose(neighbors.locally_weighted(x, y, x, 1e200), expected, atol=1e-14)
