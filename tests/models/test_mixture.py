import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from helpers.models import mixture
from helpers.models.mixture import Mixture

START = Mixture([0.3, 0.7], [-1, 2], [1.5, 0.8])


@pytest.fixture
def x(rng):
    return np.append(rng.normal(0, 1, 120), rng.normal(3, 0.7, 80)).round(1)


def parameters(model):
    return np.array([model.weights, model.means, model.sigmas])


def test_densities_and_responsibilities_match_scipy(x):
    joint = START.weights * norm.pdf(x[:, None], START.means, START.sigmas)
    assert_allclose(START.component_densities(x), joint)
    assert_allclose(START.density(x), joint.sum(axis=1))
    assert_allclose(START.responsibilities(x), joint / joint.sum(axis=1, keepdims=True))
    assert_allclose(START.log_likelihood(x), np.log(joint.sum(axis=1)).sum())


def test_a_point_whose_density_underflows_goes_to_the_wider_component():
    assert START.responsibilities([1e4]).tolist() == [[1, 0]]
    assert_allclose(START.log_likelihood([1e4]), np.log(0.3) + norm.logpdf(1e4, -1, 1.5))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_one_step_matches_scikit_learn(x):
    peer = GaussianMixture(
        2,
        max_iter=1,
        reg_covar=0,
        weights_init=START.weights,
        means_init=START.means[:, None],
        precisions_init=START.sigmas[:, None, None] ** -2,
    ).fit(x[:, None])
    expected = [peer.weights_, peer.means_.ravel(), peer.covariances_.ravel() ** 0.5]
    assert_allclose(parameters(mixture.em_step(x, START)), expected, rtol=1e-12)


def test_fit_ends_where_plain_steps_end_and_sorts_the_components(x):
    model = Mixture([0.5, 0.5], [-1, 4], [x.std()] * 2)
    for _ in range(500):
        model = mixture.em_step(x, model)
    assert_allclose(parameters(mixture.fit(x, [4, -1])), parameters(model), rtol=1e-9)


@pytest.mark.parametrize(("scale", "offset"), [(1e-150, 0), (1e150, 0), (1, 1e6)])
def test_units_do_not_change_the_fit(x, scale, offset):
    moved = mixture.fit(x * scale + offset, np.array([0, 3]) * scale + offset)
    back = [moved.weights, (moved.means - offset) / scale, moved.sigmas / scale]
    assert_allclose(back, parameters(mixture.fit(x, [0, 3])), atol=1e-8)


def test_adults_give_the_root_of_the_likelihood_equations(table):
    x = table("heights").query("`age (years)` >= 18")["height (cm)"].to_numpy()[:, None]

    def gradient(p):
        weights, means, sigmas = np.array([p[0], 1 - p[0]]), p[1:3], p[3:]
        each, z = norm.pdf(x, means, sigmas), (x - means) / sigmas
        each /= (each @ weights)[:, None]
        return [each.mean(0) @ [1, -1], *(each * z).mean(0), *(each * (z**2 - 1)).mean(0)]

    fit = parameters(mixture.fit(x[:, 0], [160, 175]))
    root = optimize.root(gradient, [0.46, 158.87, 172.74, 6.56, 7.90], tol=1e-12).x
    assert_allclose(np.delete(fit, 1), root, rtol=1e-8)
    assert fit.round(2).tolist() == [[0.46, 0.54], [158.87, 172.74], [6.56, 7.91]]


def test_the_better_of_two_local_maxima_merges_the_sexes(table):
    x = table("heights")["height (cm)"]
    merged, apart = mixture.fit(x, [100, 130, 170]), mixture.fit(x, [120, 160, 190])
    assert ((merged.means > 150).sum(), (apart.means > 150).sum()) == (1, 2)
    assert merged.log_likelihood(x) > apart.log_likelihood(x) + 30


def test_a_component_that_shrinks_onto_an_outlier_is_reported(x):
    with pytest.raises(ValueError, match="collapsed onto a single value"):
        mixture.fit(np.append(x, 50), [0, 50])


@pytest.mark.parametrize("far", [1e4, 1e200])
def test_a_component_with_no_points_is_reported(x, far):
    with pytest.raises(ValueError, match="no point belongs"):
        mixture.fit(x, [0, far])


def test_running_out_of_steps_is_reported(x, monkeypatch):
    monkeypatch.setattr(mixture, "_MAX_ROUNDS", 1)
    with pytest.raises(ValueError, match="did not converge"):
        mixture.fit(x, [0, 0.01])


@pytest.mark.parametrize("spike", [0, 30])
def test_a_fit_through_the_summary_ends_where_plain_steps_end(rng, spike):
    """The spike is narrower than a bin, so the summary collapses and the data do not."""
    x = np.append(rng.normal(0, 1, 8000), rng.normal(4, 1, 2000))
    x = np.append(x[:8000], rng.normal(20, 1e-4, spike)) if spike else x
    start = [0, 20 if spike else 4]
    model = Mixture([0.5, 0.5], start, [x.std()] * 2)
    for _ in range(150):
        model = mixture.em_step(x, model)
    assert_allclose(parameters(mixture.fit(x, start)), parameters(model), rtol=1e-7)


def test_a_slow_crawl_visits_every_value_only_to_finish(rng, monkeypatch):
    x, visited, step = rng.normal(size=10_000) + 1.5 * (np.arange(10_000) < 4000), [], mixture._step
    monkeypatch.setattr(mixture, "_step", lambda z, *rest: visited.append(len(z)) or step(z, *rest))
    mixture.fit(x, [0.5, 0.6])
    assert 0 < visited.count(len(x)) < 120 < len(visited) / 3


def test_a_crawl_that_never_ends_is_refused_before_it_visits_every_value(rng, monkeypatch):
    visited = []
    monkeypatch.setattr(mixture, "_step", lambda z, _, table: visited.append(len(z)) or table)
    monkeypatch.setattr(mixture, "_remaining", lambda *_: None)
    with pytest.raises(ValueError, match="did not converge"):
        mixture.fit(rng.normal(size=80_000), [-1, 1])
    assert 0 < sum(visited) < 50 * 80_000


def test_a_mixture_keeps_its_own_copy_of_the_parameters():
    means = np.array([0.0, 1.0])
    model = Mixture([0.5, 0.5], means, [1, 1])
    means[0] = 9
    assert model.means[0] == 0
    with pytest.raises(ValueError, match="read-only"):
        model.means[0] = 9
