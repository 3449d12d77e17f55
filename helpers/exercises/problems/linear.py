"""The derivations of notebook 2."""

from .._problem import Problem

_DATA = "i = 1..N; j, k = 1..M; X is N x M; y is N x 1; w is M x 1"
_LIKELIHOOD = f"""{_DATA}; sigma > 0; P(X) > 0
ell := log P(X) - N/2 log(2 pi sigma^2) - 1/(2 sigma^2) sum_i (y_i - x_i^T w)^2"""
_POSTERIOR = f"""{_LIKELIHOOD}; alpha > 0
p(w) := (2 pi alpha^2)^(-M/2) exp(-w^T w / (2 alpha^2))
C := log P(X) - N/2 log(2 pi sigma^2) - M/2 log(2 pi alpha^2)
ell_post := C - 1/(2 sigma^2) sum_i (y_i - x_i^T w)^2 - 1/(2 alpha^2) w^T w"""

regression_gradient = Problem(_LIKELIHOOD, "d ell / d w", "no derivative", "w")

regression_mle = Problem(_LIKELIHOOD, "d ell / d w = 0", "estimate", "w")

regression_map = Problem(_POSTERIOR, "d ell_post / d w = 0", "estimate", "w")

regression_penalty = Problem(
    f"{_POSTERIOR}; lambda > 0; cost := sum_i (y_i - x_i^T w)^2 + lambda w^T w",
    "cost = -2 sigma^2 (ell_post - C)",
    "estimate",
    "lambda",
)

line_through_origin = Problem(
    """i, j = 1..N; x_i, y_i, w are real; sigma > 0
    ell := -N/2 log(2 pi sigma^2) - 1/(2 sigma^2) sum_i (y_i - w x_i)^2""",
    "d ell / d w = 0",
    "estimate",
    "w",
)

mean_under_a_prior = Problem(
    """i, j = 1..N; x_i, mu, C are real; sigma, alpha > 0; xbar := 1/N sum_i x_i
    ell_post := C - mu^2/(2 alpha^2) - 1/(2 sigma^2) sum_i (x_i - mu)^2""",
    "d ell_post / d mu = 0",
    "estimate",
    "mu",
)

prior_around_a_guess = Problem(
    f"""{_DATA}; w_0 is M x 1; lambda > 0
    cost := sum_i (y_i - x_i^T w)^2 + lambda (w - w_0)^T (w - w_0)""",
    "d cost / d w = 0",
    "estimate",
    "w",
)
