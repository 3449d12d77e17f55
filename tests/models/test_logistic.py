import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.stats import bernoulli
from scipy.stats import logistic as logistic_distribution
from sklearn.linear_model import LogisticRegression, SGDClassifier

from helpers.models import _newton, logistic
from helpers.models.linear import add_intercept
from helpers.models.logistic import SeparationError


def sample(rng, rows, inputs):
    X = add_intercept(rng.normal(size=(rows, inputs)))
    return X, (X @ rng.normal(size=inputs + 1) + rng.logistic(size=rows) > 0).astype(float)


@pytest.fixture
def data(rng):
    return sample(rng, 80, 2)


@pytest.fixture
def ten_patients(table):
    patients = table("blood_sugar")
    return add_intercept(patients.iloc[:, :2]), patients["diabetes"]


def exact_newton_step(X, y, weights, alpha=mpmath.inf):
    """How far the weights are from the maximum, in 150-digit arithmetic."""
    with mpmath.workdps(150):
        A, w = mpmath.matrix(X.tolist()), mpmath.matrix(weights.tolist())
        p, precision = (A * w).apply(mpmath.sigmoid), mpmath.mpf(alpha) ** -2
        curvature = A.T * mpmath.diag([q * (1 - q) for q in p]) * A + mpmath.eye(len(w)) * precision
        gradient = A.T * (mpmath.matrix(list(y)) - p) - w * precision
        return np.array([float(value) for value in mpmath.lu_solve(curvature, gradient)])


def separated(X, y):
    try:
        logistic.fit(X, y)
    except SeparationError:
        return True
    return False


def test_diabetes_gives_the_reference_fit(table):
    patients = table("diabetes")
    X, y = add_intercept(patients[["HbA1c (%)", "age (years)"]]), patients["diabetes"] == 1
    fit = logistic.fit(X, y)
    assert_allclose(fit.weights, [-13.016610, 1.274501, 0.059177], rtol=0, atol=5e-7)
    assert fit.log_likelihood == pytest.approx(-119.755074, abs=5e-7)
    guess = fit.predict_proba(X) > 0.5
    assert ((guess == y).mean(), (y & ~guess).sum()) == (0.9, 41)


def test_spector_and_mazzeo_give_the_published_weights():
    grades = sm.datasets.spector.load_pandas()
    weights = logistic.fit(add_intercept(grades.exog), grades.endog).weights
    assert_allclose(weights, [-13.02135, 2.82611, 0.09516, 2.37869], rtol=0, atol=5e-6)


@pytest.mark.parametrize("rows", [80, 20_000])
def test_fit_matches_statsmodels(rng, rows):
    X, y = sample(rng, rows, 3)
    fit, peer = logistic.fit(X, y), sm.Logit(y, X).fit(disp=False, tol=1e-12)
    assert_allclose(fit.weights, peer.params, rtol=1e-11)
    assert_allclose(fit.standard_errors, peer.bse, rtol=1e-7)
    assert_allclose(fit.log_likelihood, peer.llf, rtol=1e-12)
    assert_allclose(fit.predict_proba(X), peer.predict(X), rtol=1e-10)


@pytest.mark.parametrize("rows", [80, 20_000])
def test_a_large_offset_changes_no_slope(rng, rows):
    X, y = sample(rng, rows, 2)
    X = (X * 64).round() / 64  # so that adding the offset rounds nothing
    moved = logistic.fit(X + np.array([0, 1e11, 0]), y)
    assert_allclose(moved.weights[1:], sm.Logit(y, X).fit(disp=False).params[1:], rtol=1e-9)


@pytest.mark.parametrize("rare", [[1, 2, 3, 5], [0, 1, 2, 3]])
def test_a_rare_column_that_a_sample_of_rows_misjudges_is_fitted(rng, rare):
    X, y = sample(rng, 20_000, 2)
    X[:, 2], X[rare, 2], y[rare] = 0, 1, [1, 0, 0, 1]
    assert_allclose(logistic.fit(X, y).weights, sm.Logit(y, X).fit(disp=False).params, rtol=1e-9)


@pytest.mark.parametrize("recode", [lambda y: 2 * y - 1, lambda y: pd.Series(y > 0), list])
def test_every_coding_of_the_labels_means_the_same(data, recode):
    X, y = data
    assert logistic.zero_one(recode(y)).tolist() == y.tolist()
    assert_allclose(logistic.fit(X, recode(y)).weights, logistic.fit(X, y).weights, rtol=0)


def test_the_ten_patients_are_separable(ten_patients):
    with pytest.raises(SeparationError, match=r"no maximum.*prior"):
        logistic.fit(*ten_patients)


def test_endometrial_cancer_is_separated_by_one_input_only(reference):
    cases = pd.read_csv(reference / "separation" / "endometrial.csv")
    assert separated(add_intercept(cases[["NV", "PI", "EH"]]), cases["HG"])
    assert not separated(add_intercept(cases[["PI", "EH"]]), cases["HG"])


@pytest.mark.parametrize("side", [0, 1])
def test_a_group_with_one_outcome_separates_whatever_the_other_inputs(rng, side):
    X, y = sample(rng, 79, 2)
    group = (y == side) & (rng.random(79) < 0.3)
    assert separated(np.column_stack([X, group]), y)
    assert not separated(X, y)


def test_separation_agrees_with_a_linear_programme_in_any_units(rng):
    verdicts = []
    while len(verdicts) < 80:
        inputs = rng.integers(-2, 3, (rng.integers(6, 40), rng.integers(1, 5)))
        X = add_intercept(inputs)
        y = X @ rng.integers(-2, 3, X.shape[1]) + rng.logistic(size=len(X)) > 0
        if y.all() or not y.any() or np.linalg.matrix_rank(X) < X.shape[1]:
            continue
        signed = X * np.where(y, 1, -1)[:, None]
        verdicts.append(linprog(-signed.sum(0), -signed, 0 * y, bounds=(-1, 1)).fun < -1e-6)
        units = 10 ** rng.uniform(-150, 150, X.shape[1])
        for moved in (X, X * units, add_intercept(inputs + 1e9), add_intercept(inputs / 10 + 0.7)):
            assert separated(moved, y) == verdicts[-1]
    assert 20 < sum(verdicts) < 60


def test_heavy_tails_and_rare_groups_never_get_the_wrong_verdict(rng):
    outcomes = []
    while len(outcomes) < 120:
        groups = np.eye(4)[rng.choice(4, 40, p=[0.1, 0.1, 0.2, 0.6])]
        X = add_intercept(np.column_stack([rng.standard_cauchy((40, 2)), groups[:, 1:]]))
        y = X @ rng.normal(0, 5, 6) + rng.logistic(size=40) > 0
        if y.all() or not y.any() or not groups.any(axis=0).all():
            continue
        signed = X * np.where(y, 1, -1)[:, None]
        expected = linprog(-signed.sum(0), -signed, 0 * y, bounds=(-1, 1)).fun < -1e-6
        try:
            outcomes.append(separated(X, y))
        except ValueError as error:
            assert not expected and "too flat" in str(error)
        else:
            assert outcomes[-1] == expected
    assert not all(outcomes)


def test_separation_is_found_even_when_newtons_method_gives_up(ten_patients, monkeypatch):
    monkeypatch.setattr(_newton, "MAX_STEPS", 0)
    assert separated(*ten_patients)


def test_three_rows_in_fifty_thousand_separate_and_a_fourth_undoes_it(rng):
    X, y = sample(rng, 50_000, 3)
    X[:, 3] = 0
    X[np.flatnonzero(y)[:3], 3] = 1
    assert separated(X, y)
    X[y.argmin(), 3] = 1
    assert not separated(X, y)


def test_ties_on_a_slanted_boundary_separate_until_they_cross_it(rng):
    inputs = rng.integers(-5, 6, (5000, 3))
    side = inputs @ [1, 2, -3]
    X, y = add_intercept(inputs / 10), np.where(side == 0, rng.random(5000) < 0.5, side > 0)
    assert separated(X, y)
    X[(side == 0) & y, 1] -= 1e-11
    assert not separated(X, y)


@pytest.mark.parametrize(
    ("at", "overlap"),
    [(0, 1e-40), (0.5, 1e-3), (0.5, 1e-7), (0.5, 1e-12), (0.5, 2**-53), (1e9, 2**-23)],
)
def test_the_slightest_overlap_has_a_maximum_and_the_slightest_gap_has_none(at, overlap):
    X, y = add_intercept(at + np.array([-3, -1, overlap, 0, 1, 2])), [0, 0, 0, 1, 1, 1]
    weights = logistic.fit(X, y).weights
    assert abs(exact_newton_step(X, y, weights)[1] / weights[1]) < 1e-9
    assert separated(X, [0, 0, 1, 0, 1, 1])


@pytest.mark.parametrize("far", [1e6, 1e20, 1e150])
def test_a_far_point_on_its_own_side_changes_nothing(far):
    X, y = add_intercept([0, 1, 2, 3, 4, far]), [0, 1, 0, 1, 1, 1]
    assert_allclose(logistic.fit(X, y).weights, sm.Logit(y[:5], X[:5]).fit(disp=False).params)


def test_collinear_columns_are_not_called_separation(data):
    X, y = data[0][:, [0, 1, 1]], data[1]
    for refused in (lambda: logistic.fit(X, y), lambda: logistic.newton_steps(X, y, 1)):
        with pytest.raises(ValueError, match="collinear") as error:
            refused()
        assert not isinstance(error.value, SeparationError)


def test_running_out_of_steps_is_reported(data, monkeypatch):
    monkeypatch.setattr(_newton, "MAX_STEPS", 2)
    with pytest.raises(ValueError, match="did not converge"):
        logistic.fit(*data)


@pytest.mark.parametrize("rows", [80, 20_000])
def test_map_matches_scikit_learn(rng, rows):
    X, y = sample(rng, rows, 2)
    peer = LogisticRegression(C=0.3**2, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    expected = peer.fit(X, y).predict_proba(X)[:, 1]
    assert_allclose(logistic.fit_map(X, y, 0.3).predict_proba(X), expected, rtol=1e-9)


@pytest.mark.parametrize("alpha", [1e-50, 0.01, 1, 1e4, 1e9])
@pytest.mark.parametrize("columns", [[0, 1, 2], [0, 1, 1, 2]])
def test_map_exists_for_separable_and_collinear_data(ten_patients, alpha, columns):
    X, y = ten_patients[0][:, columns], (ten_patients[1] + 1) / 2
    weights = logistic.fit_map(X, y, alpha).weights
    assert np.abs(exact_newton_step(X, y, weights, alpha) / weights).max() < 1e-9


@pytest.mark.parametrize("kind", ["separable", "nearly separable", "heavy tails", "unsampled"])
def test_a_misleading_sample_of_rows_costs_no_extra_steps(rng, monkeypatch, kind):
    X = rng.standard_cauchy((20_000, 5)) if kind == "heavy tails" else rng.normal(size=(20_000, 5))
    noise = {"separable": 0, "nearly separable": 0.002}.get(kind, 1)
    y = X @ rng.normal(size=5) + noise * rng.logistic(size=len(X)) > 0
    if kind == "unsampled":
        X[15:, 0] = X[0, 0] = 0
        y = X.sum(axis=1) + rng.logistic(size=len(X)) > 0
    steps, step = [], _newton.step
    monkeypatch.setattr(_newton, "step", lambda *given: steps.append(1) or step(*given))
    w = logistic.fit_map(X, y, 1000).weights
    assert 0 < len(steps) < 30
    assert_allclose(X.T @ (y - logistic_distribution.cdf(X @ w)), w / 1000**2, atol=1e-8)


def test_log_likelihood_matches_scipy_for_one_row_of_weights_or_many(data, rng):
    (X, y), path = data, rng.normal(size=(1000, 3))
    expected = bernoulli.logpmf(y, logistic_distribution.cdf(path @ X.T)).sum(axis=1)
    assert_allclose(logistic.log_likelihood(X, y, path), expected, rtol=1e-10)
    assert logistic.log_likelihood(X, y, path[0]) == pytest.approx(expected[0], rel=1e-10)


def test_log_likelihood_keeps_its_digits_at_both_extremes():
    assert_allclose(logistic.log_likelihood([[1]], [1], [[-1e5], [100]]), [-1e5, -np.exp(-100)])


def test_descent_follows_the_mean_score_to_the_maximum(data):
    X, y = data
    path, peer = logistic.gradient_descent(X, y, 2, 800), sm.Logit(y, X)
    assert path.shape == (801, 3) and not path[0].any()
    assert_allclose(np.diff(path[:5], axis=0), [2 * peer.score(w) / len(y) for w in path[:4]])
    assert_allclose(path[-1], peer.fit(disp=False).params)


def test_newton_steps_use_the_score_and_hessian_of_statsmodels(data):
    X, y = data
    path, peer = logistic.newton_steps(X, y, 4), sm.Logit(y, X)
    assert path.shape == (5, 3) and not path[0].any()
    steps = [np.linalg.solve(-peer.hessian(w), peer.score(w)) for w in path[:4]]
    assert_allclose(np.diff(path, axis=0), steps)


def test_on_separable_data_the_weights_keep_growing(ten_patients):
    descent = logistic.gradient_descent(*ten_patients, 0.1, 3000)[::100]
    for path in (descent, logistic.newton_steps(*ten_patients, 60)):
        assert (np.diff(np.linalg.norm(path, axis=1)) > 0).all()
    with pytest.raises(ValueError, match="Hessian is singular"):
        logistic.newton_steps(*ten_patients, 2000)


def test_stochastic_descent_matches_scikit_learn_on_the_same_order(data):
    (X, y), rng = data, np.random.default_rng(7)
    peer = SGDClassifier(
        "log_loss", penalty=None, fit_intercept=False, learning_rate="constant", eta0=0.1
    ).set_params(shuffle=False)
    expected = [np.zeros(3)]
    for order in [rng.permutation(len(y)) for _ in range(3)]:
        expected.append(peer.partial_fit(X[order], y[order], [0, 1]).coef_[0].copy())
    assert_allclose(logistic.stochastic_descent(X, y, 0.1, 3, seed=7), expected, rtol=1e-10)
