"""Steps as a student types them, and as a teacher tries them next. Each one is proved."""

from itertools import pairwise

import pytest

from helpers.symbolic import check_equal, declare, read_math

GAUSSIAN = """i = 1..N; mu, x_i are real; sigma, alpha > 0; s_i > 0
L := prod_i 1/sqrt(2 pi sigma^2) exp(-(x_i - mu)^2/(2 sigma^2)); ell := log L
xbar := 1/N sum_i x_i; m := (sum_i x_i/s_i^2) / (sum_i 1/s_i^2)"""
COUNTS = """i = 1..N; x_i are whole; lambda, a, b, t > 0; y_i is binary; 0 < p < 1; 0 < q < 1
h, n are whole; B_0 := Gamma(a) Gamma(b)/Gamma(a + b)"""
REGRESSION = """i = 1..N; j, k = 1..M; X is N x M; y is N x 1; w, w_0, v are M x 1
sigma, alpha, lambda > 0; S is M x M positive definite
ell := -N/2 log(2 pi sigma^2) - 1/(2 sigma^2) sum_i (y_i - x_i^T w)^2
u := (X^T X + lambda I)^-1 (X^T y + lambda w_0)
A := X^T X/sigma^2 + S^-1; m := A^-1 (X^T y/sigma^2 + S^-1 w_0)"""
LOGISTIC = """i = 1..N; j, k = 1..M; X is N x M; y is N x 1 binary; w is M x 1; z is real; alpha > 0
sigma(z) := 1/(1 + exp(-z)); p_i := sigma(x_i^T w)
ell := sum_i (y_i log p_i + (1 - y_i) log(1 - p_i))"""
NOISE = "i, j = 1..k; sigma > 0; b is real; epsilon_i is noise with variance sigma^2"
CLASSES = """k, c, j = 1..K; theta_k is simplex; alpha_k > 0; l_k are whole; z_k is real; nu > 0
y_k is simplex; p_k := exp(z_k) / (sum_j exp(z_j)); alpha_0 := sum_k alpha_k"""
BELL = "t, mu, x are real; sigma, alpha, a, b > 0"

CHAINS = {
    "Gaussian log-likelihood": (
        GAUSSIAN,
        "ell",
        "sum_i log(1/sqrt(2 pi sigma^2) exp(-(x_i - mu)^2/(2 sigma^2)))",
        "-N log sigma - N/2 log(2 pi) - 1/(2 sigma^2) sum_i (x_i - mu)^2",
    ),
    "slope in the mean": (GAUSSIAN, "d ell / d mu", "N (xbar - mu)/sigma^2"),
    "slope in the variance": (
        GAUSSIAN,
        "d ell / d sigma^2",
        "-N/(2 sigma^2) + 1/(2 sigma^4) sum_i (x_i - mu)^2",
    ),
    "weighted mean": (GAUSSIAN, "sum_i (x_i - m)/s_i^2", "0"),
    "MAP of a mean": (
        GAUSSIAN + "; c := (sum_i x_i)/(N + sigma^2/alpha^2)",
        "(sum_i (x_i - c))/sigma^2",
        "c/alpha^2",
    ),
    "Poisson log-likelihood": (
        COUNTS,
        "log prod_i lambda^x_i exp(-lambda)/x_i!",
        "sum_i (x_i log lambda - lambda - log(x_i!))",
        "log(lambda) sum_i x_i - N lambda - sum_i log Gamma(x_i + 1)",
    ),
    "Bernoulli log-likelihood": (
        COUNTS,
        "log prod_i p^y_i (1 - p)^(1 - y_i)",
        "sum_i (y_i log p + (1 - y_i) log(1 - p))",
        "log(p/(1 - p)) sum_i y_i + N log(1 - p)",
        "sum_i log(y_i p + (1 - y_i)(1 - p))",
    ),
    "squares of labels": (COUNTS, "sum_i (y_i - p)^2", "(1 - 2 p) sum_i y_i + N p^2"),
    "log of a Beta posterior": (
        COUNTS,
        "d/dp log(p^h (1 - p)^(n - h) p^(a - 1) (1 - p)^(b - 1) / B_0)",
        "(h + a - 1)/p - (n - h + b - 1)/(1 - p)",
    ),
    "Gamma posterior is proportional": (
        COUNTS,
        "(prod_i lambda^x_i exp(-lambda)/x_i!) lambda^(a - 1) exp(-b lambda)"
        " t^(a + sum_i x_i - 1) exp(-(b + N) t)",
        "(prod_i t^x_i exp(-t)/x_i!) t^(a - 1) exp(-b t)"
        " lambda^(a + sum_i x_i - 1) exp(-(b + N) lambda)",
    ),
    "squares as a norm": (
        REGRESSION,
        "sum_i (y_i - sum_j X_{ij} w_j)^2",
        "||y - X w||^2",
        "y^T y - 2 w^T X^T y + w^T (sum_i x_i x_i^T) w",
    ),
    "gradient by points": (
        REGRESSION,
        r"\nabla_w ell",
        "1/sigma^2 sum_i (y_i - x_i^T w) x_i",
        "1/sigma^2 X^T (y - X w)",
    ),
    "one entry of the gradient": (
        REGRESSION,
        "d ell / d w_k",
        "1/sigma^2 sum_i (y_i - x_i^T w) X_{ik}",
    ),
    "inverse of a sum of outer products": (
        REGRESSION,
        "(sum_i x_i x_i^T)^-1 sum_i y_i x_i",
        "(X^T X)^-1 X^T y",
    ),
    "least squares, substituted": (
        REGRESSION + "; c := (sum_i x_i x_i^T)^-1 X^T y",
        "sum_i (x_i^T c) x_i",
        "X^T y",
    ),
    "prior centred on w_0": (REGRESSION, "sum_i (y_i - x_i^T u) x_i", "lambda (u - w_0)"),
    "slope of an exponent with a covariance": (
        REGRESSION,
        r"\nabla_w (-1/2 (v - w)^T S^-1 (v - w))",
        "S^-1 (v - w)",
    ),
    "completing the square": (
        REGRESSION,
        "||y - X w||^2/sigma^2 + (w - w_0)^T S^-1 (w - w_0)",
        "(w - m)^T A (w - m) + y^T y/sigma^2 + w_0^T S^-1 w_0 - m^T A m",
    ),
    "slope of the sigmoid": (LOGISTIC, "d/dz sigma(z)", "sigma(z) (1 - sigma(z))"),
    "log-odds": (LOGISTIC, "log(sigma(z)/(1 - sigma(z)))", "z"),
    "logistic gradient": (
        LOGISTIC,
        r"\nabla_w (ell - ||w||^2/(2 alpha^2))",
        "sum_i (y_i/p_i - (1 - y_i)/(1 - p_i)) p_i (1 - p_i) x_i - w/alpha^2",
        "sum_i (y_i - p_i) x_i - w/alpha^2",
        "X^T (y - p) - w/alpha^2",
    ),
    "noise in an average": (
        NOISE,
        "E[(1/k sum_i epsilon_i)^2]",
        "1/k^2 sum_i sum_j E[epsilon_i epsilon_j]",
        "1/k^2 sum_i E[epsilon_i^2]",
        "sigma^2/k",
    ),
    "the Lagrangian keeps its multiplier": (
        CLASSES,
        "d/dtheta_c (sum_k l_k log theta_k - nu (sum_k theta_k - 1))",
        "l_c/theta_c - nu sum_k theta_k",
        "l_c/theta_c - nu",
    ),
    "softmax gradient": (CLASSES, "d/dz_c (-sum_k y_k log p_k)", "p_c - y_c"),
    "twice running": (
        CLASSES,
        "Gamma(alpha_c + 2) Gamma(alpha_0)/(Gamma(alpha_c) Gamma(alpha_0 + 2))",
        "alpha_c (alpha_c + 1)/(alpha_0 (alpha_0 + 1))",
    ),
    "mean of a Gamma": (
        BELL,
        r"\int_0^\infty t b^a/Gamma(a) t^(a - 1) exp(-b t) dt",
        "a/b",
    ),
    "mean of a Gaussian": (
        BELL,
        r"\int_{-\infty}^\infty t/sqrt(2 pi sigma^2) exp(-(t - mu)^2/(2 sigma^2)) dt",
        "mu",
    ),
    "evidence of a Gaussian": (
        BELL,
        r"\int_{-\infty}^\infty exp(-(x - t)^2/(2 sigma^2)) exp(-t^2/(2 alpha^2)) dt",
        "sqrt(2 pi) sigma alpha/sqrt(sigma^2 + alpha^2) exp(-x^2/(2 (sigma^2 + alpha^2)))",
    ),
}


@pytest.mark.parametrize("name", CHAINS)
def test_each_step_is_proved_and_a_slip_refuted(name):
    scope, *typed = CHAINS[name]
    known = declare(scope)
    lines = [read_math(line, known) for line in typed]
    for before, after in pairwise(lines):
        assert check_equal(before, after).verdict == "proved"
    if lines[-1] != 0:
        assert check_equal(lines[-2], -lines[-1]).verdict == "refuted"
