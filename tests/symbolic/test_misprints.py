"""The formulas that the two exercise sheets misprint, beside their corrections."""

import pytest
import sympy as sp

from helpers.symbolic import SimplexIntegral, check_equal, scalar

N, M, K = sp.symbols("N M K", integer=True, positive=True)
i, k, c = sp.symbols("i k c", integer=True)
sigma = sp.Symbol("sigma", positive=True)
X, w, y = sp.MatrixSymbol("X", N, M), sp.MatrixSymbol("w", M, 1), sp.MatrixSymbol("y", N, 1)
alpha, theta = sp.IndexedBase("alpha", positive=True), sp.IndexedBase("theta", positive=True)
l, x = (sp.IndexedBase(name, integer=True, nonnegative=True) for name in "lx")

factor = 1 / sp.sqrt(2 * sp.pi * sigma**2)
likelihood = sp.Product(
    factor * sp.exp(-((y[i, 0] - (X * w)[i, 0]) ** 2) / (2 * sigma**2)), (i, 0, N - 1)
)
bell = sp.exp(-scalar((y - X * w).T * (y - X * w)) / (2 * sigma**2))
all_but_last = sp.Product(sp.gamma(alpha[k] + l[k] + x[k]), (k, 1, K - 1))
t = sp.Symbol("t", positive=True)

# What is meant, what is printed, and what should be.
MISPRINTS = {
    "N ln 1": (
        sp.Sum(sp.log(factor), (i, 1, N)),
        N * sp.log(1),
        -N / 2 * sp.log(2 * sp.pi * sigma**2),
    ),
    "one factor for N points": (likelihood, factor * bell, factor**N * bell),
    "x_k in the last gamma": (
        sp.Product(sp.gamma(alpha[k] + l[k] + x[k]), (k, 1, K)),
        all_but_last * sp.gamma(alpha[K] + l[K] + x[c]),
        all_but_last * sp.gamma(alpha[K] + l[K] + x[K]),
    ),
    "the cube for the simplex": (
        sp.Product(sp.gamma(alpha[k]), (k, 1, K)) / sp.gamma(sp.Sum(alpha[k], (k, 1, K))),
        sp.Product(sp.Integral(t ** (alpha[k] - 1), (t, 0, 1)), (k, 1, K)),
        SimplexIntegral(sp.Product(theta[k] ** (alpha[k] - 1), (k, 1, K)), theta, K),
    ),
}


@pytest.mark.parametrize(("meant", "printed", "corrected"), MISPRINTS.values(), ids=MISPRINTS)
def test_the_misprint_is_refuted_and_its_correction_proved(meant, printed, corrected):
    assert check_equal(meant, printed).verdict == "refuted"
    assert check_equal(meant, corrected).verdict == "proved"
