import re
import statistics
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm

from helpers.models import gaussian


@pytest.mark.parametrize(
    ("rows", "n", "mean", "sigma"),
    [
        ("sample == 0", 2675, 157.0148, 21.9017),
        ("sample == 1", 2674, 156.1058, 22.6785),
        ("sample == 2", 2667, 156.6596, 22.1727),
        ("age >= 0", 8016, 156.5934, 22.2565),
        ("age < 18", 2572, 135.9161, 26.4540),
        ("age >= 18 and sex == 'female'", 2814, 159.7093, 7.0247),
        ("age >= 18 and sex == 'male'", 2630, 173.4809, 7.6748),
    ],
)
def test_heights_give_the_reference_estimates(table, rows, n, mean, sigma):
    people = table("heights").rename(columns={"age (years)": "age"})
    fit = gaussian.fit(people.query(rows)["height (cm)"])
    assert (fit.n, fit.mean, fit.sigma) == pytest.approx((n, mean, sigma), abs=5e-5)


def test_the_pool_is_not_spread_like_its_gaussian(table):
    x = table("heights")["height (cm)"]
    fit = gaussian.fit(x)
    within = [100 * (abs(x - fit.mean) <= k * fit.sigma).mean() for k in (1, 2, 3)]
    assert within == pytest.approx([76.2, 92.7, 98.9], abs=0.05)


@pytest.mark.parametrize("name", ["NumAcc1", "NumAcc4", "Michelso", "Mavro"])
def test_certified_moments_keep_every_digit_that_the_floats_hold(nist, name):
    header, x = nist(name)
    mean, s = (float(re.search(rf"\b{key}:\s+(\S+)", header)[1]) for key in ("ybar", "s"))
    fit = gaussian.fit(x)
    assert_allclose(fit.mean, mean, rtol=1e-15)
    assert_allclose(fit.sigma * np.sqrt(fit.n / (fit.n - 1)), s, rtol=1e-8)
    assert_allclose(fit.sigma, statistics.pstdev(x.tolist()), rtol=1e-15)


@pytest.mark.parametrize("level", [1, 300, 10**7])
def test_values_that_differ_in_their_last_decimal_keep_their_moments(rng, level):
    tenths = [level + Fraction(int(n), 10) for n in rng.integers(1, 4, 1001)]
    x = [float(value) for value in tenths]
    fit = gaussian.fit(x)
    assert_allclose(fit.mean, float(statistics.mean(tenths)), rtol=1e-15)
    assert_allclose(fit.sigma, statistics.pstdev(tenths), rtol=1e-8)
    assert_allclose(fit.sigma, statistics.pstdev(x), rtol=1e-15)


@pytest.mark.parametrize(("scale", "offset"), [(1e-300, 0), (1e300, 0), (1, 1e15), (1e306, 1e308)])
def test_extreme_units_match_exact_arithmetic(rng, scale, offset):
    x = (rng.normal(size=50) * scale + offset).tolist()
    fit = gaussian.fit(x)
    assert_allclose([fit.mean, fit.sigma], [statistics.mean(x), statistics.pstdev(x)], rtol=1e-14)


def test_density_matches_scipy(rng):
    x = rng.normal(3, 2, 30)
    assert_allclose(gaussian.fit(x).density(x), norm.pdf(x, *norm.fit(x)), rtol=1e-12)


@pytest.mark.parametrize("x", [[1.0, 2.5, -4.0], [7.0], [0.1] * 9, [0.0, 0.0]])
def test_log_likelihood_on_a_grid_matches_scipy(x):
    means, sigmas = np.linspace(-3, 3, 4), np.array([[0.1], [1], [30]])
    expected = sum(norm.logpdf(value, means, sigmas) for value in x)
    assert_allclose(gaussian.log_likelihood(x, means, sigmas), expected, rtol=1e-13)


def test_log_likelihood_survives_a_mean_that_no_float_can_hold():
    x, mean = [1e15, 1e15, 1e15 + 0.125], 1e15 + 1
    squares = float(sum((Fraction(value) - Fraction(mean)) ** 2 for value in x))
    assert_allclose(gaussian.log_likelihood(x, mean, 1), 3 * norm.logpdf(0) - squares / 2, 1e-14)


@pytest.mark.parametrize("x", [[0.1] * 7, [5]])
def test_constant_data_have_no_fit(x):
    with pytest.raises(ValueError, match="constant"):
        gaussian.fit(x)
