import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from helpers.models import dirichlet


def exact_log_g(alpha):
    return mpmath.fsum(map(mpmath.loggamma, alpha)) - mpmath.loggamma(mpmath.fsum(alpha))


def test_penguins_give_the_reference_predictive(table):
    penguins = table("penguins")
    counts = pd.crosstab(penguins["island"], penguins["species"])
    assert counts.to_numpy().tolist() == [[44, 0, 124], [56, 68, 0], [52, 0, 0]]
    assert_allclose(dirichlet.predictive(counts.loc["Torgersen"], 1), np.array([53, 1, 1]) / 55)


def test_only_the_mle_calls_next_years_new_rodents_impossible(table):
    counts = table("rodents").pivot(index="species_id", columns="year", values="count").fillna(0)
    assert (len(counts), counts[1977].sum(), counts[1978].sum()) == (24, 480, 989)
    impossible = (dirichlet.mle(counts[1977]) == 0) & (counts[1978] > 0)
    assert list(counts.index[impossible]) == ["AH", "PM"]
    assert dirichlet.predictive(counts[1977], 1).min() == 1 / 504


def test_posterior_is_proportional_to_prior_times_likelihood(rng):
    counts, alpha, theta = [3, 0, 5], [0.5, 2, 1], rng.dirichlet([1, 1, 1], 5)
    joint = stats.dirichlet.logpdf(theta.T, alpha) + np.log(theta) @ counts
    after = dirichlet.posterior(counts, alpha)
    evidence = dirichlet.log_evidence(counts, alpha)
    assert_allclose(dirichlet.log_density(theta, after), joint - evidence, rtol=1e-12)
    assert_allclose(dirichlet.predictive(counts, alpha), stats.dirichlet.mean(after))


def test_mode_is_where_an_optimiser_ends_and_a_flat_prior_gives_the_mle():
    best = optimize.minimize_scalar(lambda t: -stats.beta.logpdf(t, 3.5, 9), bounds=(0, 1)).x
    assert_allclose(dirichlet.mode([3, 7], [0.5, 2]), [best, 1 - best], atol=1e-5)
    assert dirichlet.mode([3, 0, 1], 1).tolist() == dirichlet.mle([3, 0, 1]).tolist()
    assert dirichlet.mle([3, 0, 1]).tolist() == [0.75, 0, 0.25]


def test_mode_keeps_a_tiny_alpha():
    assert_allclose(dirichlet.mode([1, 1], [1e-20, 3e-20]), [0.25, 0.75])


def test_log_density_matches_scipy_and_keeps_leading_axes(rng):
    theta = rng.dirichlet([1, 1, 1], (4, 5))
    expected = stats.dirichlet.logpdf(theta.reshape(-1, 3).T, [0.1] * 3).reshape(4, 5)
    assert_allclose(dirichlet.log_density(theta, 0.1), expected, rtol=1e-12)


@pytest.mark.parametrize(("first", "density"), [(0.5, np.inf), (1, 2), (3, 0)])
def test_density_on_the_edge_is_its_limit(first, density):
    assert_allclose(np.exp(dirichlet.log_density([0, 1], [first, 2])), density)


@pytest.mark.parametrize("decades", [2, 15, 100])
def test_normalizer_and_evidence_match_exact_arithmetic(rng, decades):
    for _ in range(60):
        K = rng.integers(1, 5)
        alpha = 10 ** rng.uniform(-decades, decades, K)
        counts = np.floor(10 ** rng.uniform(-3, min(decades, 15), K))
        with mpmath.workdps(50 + 2 * decades):
            before = exact_log_g(alpha)
            gain = (
                exact_log_g([mpmath.mpf(a) + c for a, c in zip(alpha, counts, strict=True)])
                - before
            )
        found = [dirichlet.log_normalizer(alpha), dirichlet.log_evidence(counts, alpha)]
        assert_allclose(found, [float(before), float(gain)], rtol=1e-12, atol=1e-12)


def test_a_billion_draws_a_tiny_alpha_and_a_hundred_thousand_classes():
    counts = np.append(1e9, np.zeros(99_999))
    chances = dirichlet.predictive(counts, 1e-6)
    assert_allclose([chances[1], chances.sum()], [1e-6 / (1e9 + 0.1), 1], rtol=1e-13)
    with mpmath.workdps(50):
        alpha = mpmath.mpf(1e-6)
        expected = mpmath.log(mpmath.rf(alpha, 10**9) / mpmath.rf(alpha * 10**5, 10**9))
    assert_allclose(dirichlet.log_evidence(counts, 1e-6), float(expected), rtol=1e-11)


def test_evidence_is_the_product_of_the_predictions_one_draw_at_a_time(rng):
    counts, total = np.zeros(4), 0
    for drawn in rng.integers(4, size=60):
        total += np.log(dirichlet.predictive(counts, 0.3)[drawn])
        counts[drawn] += 1
    assert_allclose(dirichlet.log_evidence(counts, 0.3), total, rtol=1e-13)
