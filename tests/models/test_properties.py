"""Facts that hold for any data, tried on seeded random data."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers.models import dirichlet, linear, logistic, mixture, neighbors

quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32)
units = st.floats(-150, 150).map(lambda exponent: 10**exponent)


def problem(seed):
    """Inputs with ties, outputs, and labels that overlap because three points carry both."""
    rng = np.random.default_rng(seed)
    inputs = np.concatenate([np.tile(np.eye(3, 2), (2, 1)), rng.integers(-3, 4, (30, 2))])
    labels = np.append([0, 0, 0, 1, 1, 1], rng.integers(2, size=30))
    return linear.add_intercept(inputs), rng.normal(size=36), labels


@quick
@given(seeds, st.permutations(range(36)), st.integers(1, 36))
def test_row_order_changes_no_prediction(seed, order, k):
    X, y, labels = problem(seed)

    def predictions(rows):
        return [
            linear.fit_mle(X[rows], y[rows]).predict(X),
            linear.fit_map(X[rows], y[rows], 1, 0.5).predict(X),
            logistic.fit(X[rows], labels[rows]).predict_proba(X),
            logistic.fit_map(X[rows], labels[rows], 2).predict_proba(X),
            neighbors.predict(X[rows], y[rows], X, k),
            neighbors.locally_weighted(X[rows, 1:], y[rows], X[:, 1:], 2),
        ]

    assert_allclose(predictions(list(order)), predictions(slice(None)), atol=1e-12)


@quick
@given(seeds, st.tuples(units, units, units), units)
def test_units_change_no_maximum_likelihood_prediction(seed, x_units, y_unit):
    X, y, labels = problem(seed)
    Z = X * x_units
    line, moved = linear.fit_mle(X, y), linear.fit_mle(Z, y * y_unit)
    assert_allclose(moved.predict(Z) / y_unit, line.predict(X), atol=1e-12)
    assert_allclose(moved.sigma / y_unit, line.sigma, rtol=1e-12)
    fit, moved = logistic.fit(X, labels), logistic.fit(Z, labels)
    assert_allclose(moved.predict_proba(Z), fit.predict_proba(X), rtol=1e-11)
    assert_allclose(moved.standard_errors * x_units, fit.standard_errors, rtol=1e-7)


@quick
@given(seeds, units)
def test_a_common_unit_changes_no_neighbours(seed, unit):
    X, y, _ = problem(seed)
    X, unit = X[:, 1:], unit**2
    Z = X * unit
    assert_allclose(neighbors.predict(Z, y, Z, 5), neighbors.predict(X, y, X, 5), atol=1e-13)
    moved = neighbors.locally_weighted(Z, y, Z, 2 * unit)
    assert_allclose(moved, neighbors.locally_weighted(X, y, X, 2), atol=1e-12)


@quick
@given(seeds)
def test_map_tends_to_the_mle_as_the_prior_widens(seed):
    X, y, labels = problem(seed)
    line, curve = linear.fit_mle(X, y), logistic.fit(X, labels)
    for alpha in (1e2, 1e4, 1e6):
        gaps = [
            linear.fit_map(X, y, 1, alpha).weights - line.weights,
            logistic.fit_map(X, labels, alpha).weights - curve.weights,
        ]
        assert np.abs(gaps).max() < alpha**-2


@quick
@given(seeds, st.lists(st.integers(0, 10**9), min_size=1, max_size=30), units)
def test_probabilities_sum_to_one(seed, counts, alpha):
    X, _, labels = problem(seed)
    both = [logistic.fit(X, y).predict_proba(X) for y in (labels, 1 - labels)]
    assert_allclose(np.sum(both, axis=0), 1, rtol=1e-13)
    assert_allclose(dirichlet.predictive(counts, alpha).sum(), 1, rtol=1e-13)


@quick
@given(seeds)
def test_an_em_step_raises_the_likelihood(seed):
    x, before = problem(seed)[1], mixture.Mixture([0.2, 0.8], [-1, 1], [2, 1])
    for _ in range(3):
        after = mixture.em_step(x, before)
        assert after.log_likelihood(x) > before.log_likelihood(x)
        before = after
