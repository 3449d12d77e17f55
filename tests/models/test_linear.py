import re

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.linear_model import LinearRegression, Ridge, ridge_regression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers.models import linear


def exact(X, y, root_lambda=0.0):
    """The ridge solution for these very floats, in 100-digit arithmetic."""
    with mpmath.workdps(100):
        A = mpmath.matrix(X.tolist())
        gram = A.T * A + mpmath.eye(A.cols) * mpmath.mpf(root_lambda) ** 2
        return np.array([float(w) for w in mpmath.lu_solve(gram, A.T * mpmath.matrix(y.tolist()))])


@pytest.fixture
def data(rng):
    X = linear.add_intercept(rng.normal(size=(30, 3)))
    return X, X @ [1, -2, 3, 0.5] + rng.normal(size=30)


@pytest.mark.parametrize(
    ("name", "inputs", "output", "weights"),
    [
        ("waist_weight", 1, "weight (kg)", [-32.060045, 1.139694]),
        ("growth", 1, "height (cm)", [135.527307, 0.555439]),
        ("blood_sugar", 2, "diabetes", [1.537187, -0.172605, -0.158156]),
        (
            "body_fat",
            6,
            "fat (%)",
            [5.728024, -0.211987, 0.022640, 0.491004, 0.326624, 0.013884, -11.659837],
        ),
    ],
)
def test_course_data_give_the_reference_weights(table, name, inputs, output, weights):
    rows = table(name)
    fit = linear.fit_mle(linear.add_intercept(rows.iloc[:, :inputs]), rows[output])
    assert_allclose(fit.weights, weights, rtol=0, atol=5e-7)


def test_on_twelve_rows_map_predicts_body_fat_better(table, rng):
    rows, errors = table("body_fat").to_numpy(), []
    for _ in range(1000):
        train, rest = np.split(rng.permutation(rows), [12])
        centre, spread = train.mean(axis=0), np.append(train[:, :6].std(axis=0), 1)
        if spread.all():
            train, rest = (train - centre) / spread, (rest - centre) / spread
            X, y = train[:, :6], train[:, 6]
            fits = linear.fit_mle(X, y), linear.fit_map(X, y, 1, 1)
            errors.append([np.mean((fit.predict(rest[:, :6]) - rest[:, 6]) ** 2) for fit in fits])
    assert_allclose(np.median(errors, axis=0), [31, 21], rtol=0.07)


@pytest.mark.parametrize(
    ("name", "digits"),
    {
        "Norris": 14,
        "Pontius": 13,
        "Filip": 7,
        "Longley": 14,
        "Wampler1": 14,
        "Wampler5": 14,
    }.items(),
)
def test_certified_regressions_keep_their_digits(nist, name, digits):
    header, rows = nist(name)
    certified = np.array(re.findall(r"^\s*B\d+\s+(\S+)", header, re.MULTILINE), dtype=float)
    y, X = rows[:, 0], rows[:, 1:]
    X = linear.add_intercept(X) if name == "Longley" else X ** np.arange(len(certified))
    assert_allclose(linear.fit_mle(X, y).weights, certified, rtol=10.0**-digits)
    unpenalised, tiny = linear.ridge_path(X, y, [0, 1e-40])
    assert_allclose(unpenalised, certified, rtol=10.0**-digits)
    # A positive λ may take the short cut, which gives up four of the sixteen digits at most.
    assert_allclose(tiny, certified, rtol=10.0 ** -min(digits, 12))


def hard_design(kind, rng):
    """The difficulties of NIST's regressions, on numbers of our own."""
    if kind == "line":
        return linear.add_intercept(rng.uniform(0, 1000, 36).round(1))
    if kind == "huge quadratic":
        return np.linspace(1.5e5, 3e6, 40)[:, None] ** np.arange(3)
    if kind == "tenth degree":
        return rng.uniform(-9, -3, (82, 1)) ** np.arange(11)
    if kind == "quintic":
        return np.arange(21.0)[:, None] ** np.arange(6)
    years = np.arange(1950.0, 1966)
    trends = np.outer(years - 1900, [2, 2e4, 90, 60, 1500]) * rng.normal(1, 0.003, (16, 5))
    return linear.add_intercept(np.column_stack([trends.round(), years]))


@pytest.mark.parametrize("noise", [0, 1e-4, 10])
@pytest.mark.parametrize("kind", ["line", "huge quadratic", "tenth degree", "quintic", "trends"])
def test_hard_regressions_match_exact_arithmetic_to_fourteen_digits(rng, kind, noise):
    X = hard_design(kind, rng)
    y = X @ (1 / np.abs(X).max(axis=0)) + noise * rng.normal(size=len(X))
    expected = exact(X, y)
    assert_allclose(linear.fit_mle(X, y).weights, expected, rtol=1e-14)
    unpenalised, tiny = linear.ridge_path(X, y, [0, 1e-40])
    assert_allclose(unpenalised, expected, rtol=1e-14)
    assert_allclose(tiny, expected, rtol=1e-12)


@pytest.mark.parametrize("noise", [0, 1e3, 1e7])
def test_a_quintic_matches_exact_arithmetic_however_noisy(rng, noise):
    X = np.arange(21.0)[:, None] ** np.arange(6)
    y = X @ 10.0 ** -np.arange(6) + noise * rng.normal(size=21)
    assert_allclose(linear.fit_mle(X, y).weights, exact(X, y), rtol=1e-14)


def test_no_intercept_is_added():
    assert_allclose(linear.fit_mle([[4], [5], [6]], [3, 4, 4]).weights, [56 / 77], rtol=1e-15)


def test_mle_matches_statsmodels(data):
    X, y = data
    fit, peer = linear.fit_mle(X, y), sm.OLS(y, X).fit()
    assert_allclose(fit.predict(X), peer.fittedvalues, rtol=1e-11)
    assert_allclose(fit.sigma**2, peer.ssr / len(y), rtol=1e-13)


@pytest.mark.parametrize("y", [[3, 5], [0, 0]])
def test_an_exact_fit_is_accepted(y):
    fit = linear.fit_mle([[1, 1], [1, 2]], y)
    assert_allclose([*fit.predict([[1, 1], [1, 2]]), fit.sigma], [*y, 0], atol=1e-15)


@pytest.mark.parametrize("offset", [1e6, 1e9, 1e12, 1e14])
def test_a_large_offset_is_not_mistaken_for_collinearity(rng, offset):
    X, y = linear.add_intercept(offset + np.arange(40)), np.arange(40) + rng.normal(size=40)
    assert_allclose(linear.fit_mle(X, y).weights, exact(X, y), rtol=1e-9)


@pytest.mark.parametrize("rows", [9, 1000, 100_000])
def test_the_dummy_variable_trap_has_no_mle_but_a_map(rng, rows):
    X, y = linear.add_intercept(np.eye(3)[np.arange(rows) % 3]), rng.normal(5, 1, rows)
    for refused in (lambda: linear.fit_mle(X, y), lambda: linear.ridge_path(X, y, [1, 0])):
        with pytest.raises(ValueError, match=r"no unique answer.*collinear.*MAP"):
            refused()
    assert_allclose(linear.fit_map(X, y, 1, 1).weights, ridge_regression(X, y, 1.0), rtol=1e-8)


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[1, 0], [2, 0], [3, 0]], "column 1 of X is all zeros"),
        (np.eye(3, 4), "more columns"),
        ([[1, c, 1.8 * c + 32] for c in (3.1, 17.7, 21.3)], "collinear"),
    ],
)
def test_redundant_columns_are_named_and_map_still_works(X, cause):
    X, y = np.array(X, dtype=float), np.array([1.0, 2, 4])
    with pytest.raises(ValueError, match=cause):
        linear.fit_mle(X, y)
    assert_allclose(linear.fit_map(X, y, 1, 1e4).weights, exact(X, y, 1e-4), rtol=1e-10)


@pytest.mark.parametrize("kind", ["repeated", "multiple", "dummies", "wide", "offset"])
def test_a_vanishing_penalty_gives_the_exact_answer_or_a_refusal(rng, kind):
    for digits in np.arange(0, 17, 0.5):
        base = rng.normal(size=(12, 2))
        X = {
            "repeated": base[:, [0, 0, 1]],
            "multiple": base[:, [0, 0, 1]] * [1, 0.3, 1],
            "dummies": linear.add_intercept(np.eye(2)[np.arange(12) % 2]),
            "wide": base.reshape(4, 6),
            "offset": linear.add_intercept(base + 10**digits),
        }[kind]
        y, lam = rng.normal(size=len(X)), 100**-digits
        expected = exact(X, y, np.sqrt(lam))
        try:
            found = [linear.fit_map(X, y, np.sqrt(lam), 1).weights, *linear.ridge_path(X, y, [lam])]
        except ValueError as error:
            assert digits > 9 and "prior is too wide" in str(error)
        else:
            assert_allclose(found, [expected] * 2, rtol=0, atol=1e-7 * np.abs(expected).max())


def test_map_is_ridge_with_lambda_sigma_squared_over_alpha_squared(data):
    peer = Ridge(alpha=9 / 0.25, fit_intercept=False).fit(*data)
    assert_allclose(linear.fit_map(*data, 3, 0.5).predict(data[0]), peer.predict(data[0]))


def test_a_very_narrow_prior_leaves_weights_proportional_to_xty(data):
    X, y = data
    assert_allclose(linear.fit_map(X, y, 1, 1e-100).weights, X.T @ y * 1e-200, rtol=1e-13)


@pytest.mark.parametrize("shape", [(30, 4), (5, 40), (6000, 20)])
def test_ridge_path_matches_scikit_learn(rng, shape):
    X, y, lambdas = rng.normal(size=shape), rng.normal(size=shape[0]), [10, 1e-6, 1e8, 0.1]
    expected = [ridge_regression(X, y, lam, solver="svd") for lam in lambdas]
    assert_allclose(linear.ridge_path(X, y, lambdas), expected, rtol=1e-9)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-150, 1e-200), (1e153, 1e200), (1e150, 1e-100)])
def test_ridge_path_holds_where_xtx_or_xty_leaves_the_floats(data, x_unit, y_unit):
    X, y = data
    path = linear.ridge_path(X * x_unit, y * y_unit, [x_unit**2])
    assert_allclose(path[0] * x_unit / y_unit, ridge_regression(X, y, 1.0), rtol=1e-12)


@pytest.mark.parametrize(("unit", "cause"), [(1e200, "underflow"), (1e-200, "overflow")])
def test_weights_that_no_float_can_hold_are_refused(data, unit, cause):
    with pytest.raises(ValueError, match=cause):
        linear.fit_mle(data[0] * unit, data[1] / unit)


@pytest.mark.parametrize("rows", [2, 30])
def test_posterior_and_evidence_match_the_joint_gaussian_of_weights_and_outputs(data, rows):
    new, sigma, alpha = data[0], 0.7, 2.5
    X, y = new[:rows], data[1][:rows]
    marginal = alpha**2 * X @ X.T + sigma**2 * np.eye(rows)
    gain = alpha**2 * np.linalg.solve(marginal, X).T
    covariance = alpha**2 * (np.eye(4) - gain @ X)
    found = linear.posterior(X, y, sigma, alpha)
    assert_allclose(found.mean, gain @ y)
    assert_allclose(found.predict(new), new @ gain @ y)
    assert_allclose(found.covariance, covariance)
    assert_allclose(found.predictive_sigma(new) ** 2, sigma**2 + np.diag(new @ covariance @ new.T))
    evidence = multivariate_normal(cov=marginal).logpdf(y)
    assert_allclose(linear.log_evidence(X, y, sigma, alpha), evidence, rtol=1e-11)


def test_evidence_keeps_residuals_far_smaller_than_the_outputs(rng):
    X = linear.add_intercept(np.arange(8.0))
    y = X @ [1e11, 1e10 / 3] + rng.normal(size=8)
    with mpmath.workdps(100):
        A, b = mpmath.matrix(X.tolist()), mpmath.matrix(y.tolist())
        C = A * A.T * 10**24 + mpmath.eye(8)
        expected = -(mpmath.log(mpmath.det(2 * mpmath.pi * C)) + (b.T * C**-1 * b)[0]) / 2
    assert_allclose(linear.log_evidence(X, y, 1, 1e12), float(expected), rtol=1e-10)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_evidence_is_a_density_in_the_units_of_y(data, unit):
    X, y = data
    expected = linear.log_evidence(X, y, 2, 3) - len(y) * np.log(unit)
    assert_allclose(linear.log_evidence(X, y * unit, 2 * unit, 3 * unit), expected, rtol=1e-13)


@pytest.mark.parametrize(("x_units", "y_unit"), [([1, 1], 1), ([1e-9, 1e7], 3e5)])
def test_fit_both_is_ridge_on_standardised_inputs_in_any_units(x_units, y_unit):
    rng = np.random.default_rng(0)
    inputs, y = rng.normal(5, 2, size=(9, 2)), rng.normal(3, 1, size=9)
    unexplained = 1 - LinearRegression().fit(inputs, y).score(inputs, y)  # σ̂² over y's variance
    ridge = make_pipeline(StandardScaler(), Ridge(alpha=unexplained)).fit(inputs, y)

    fit = linear.fit_both(inputs * x_units, y * y_unit)["MAP"]
    predictions = fit.predict(linear.add_intercept(inputs * x_units))
    assert predictions / y_unit == pytest.approx(ridge.predict(inputs), rel=1e-9)


def test_fit_both_gives_no_weight_to_a_constant_input_or_for_a_constant_output():
    [(name, fit)] = linear.fit_both([0.1, 0.1, 0.1], [1, 2, 6]).items()
    assert (name, fit.weights.tolist()) == ("MAP", [3, 0])
    assert linear.fit_both([1, 2, 6], [0.1, 0.1, 0.1])["MAP"].weights[1] == 0
