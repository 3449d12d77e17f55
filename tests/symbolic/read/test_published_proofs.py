"""The reader on mathematics that was not written for it: fourteen published proofs.

A step is two neighbouring sides of a displayed equation. Each proof gets the scope that its
prose describes, and its LaTeX is read as it stands.
"""

import re
from itertools import islice, pairwise

import pytest

from helpers.symbolic import declare
from helpers.symbolic.read import ReadError, Scope
from helpers.symbolic.read._lines import ARROWS, RELATIONS, logical_lines, split, unpunctuated
from helpers.symbolic.read._working import _side
from helpers.symbolic.refute import differ, instances

BETA = "Bet(t; a, b) := t^(a-1) (1-t)^(b-1) / B(a, b)"
COIN = f"""n, y are whole; 0 < p < 1; alpha_0, beta_0 > 0; {BETA}
    alpha_n := alpha_0 + y; beta_n := beta_0 + n - y"""
DIE = """i, j = 1..k; p_j is simplex; y_j is whole; alpha_{0j} > 0; n := sum_j y_j
    alpha_{nj} := alpha_{0j} + y_j
    Dir(t; a) := Gamma(sum_j a_j) / (prod_j Gamma(a_j)) prod_j t_j^(a_j - 1)"""
SAMPLE = "i = 1..n; y_i is real; ybar := 1/n sum_i y_i; mu is real; sigma > 0"
BELL = r"\mathcal{N}(t; m, v) := exp(-(t - m)^2 / (2 v)) / sqrt(2 pi v)"
REGRESSION = "X is n x p; y is n x 1; beta is p x 1; V is n x n positive definite; P := V^-1"
NORMAL = r"""t, m are {0} x 1; S is {0} x {0}
    \mathcal{{N}}(t; m, S) := exp(-(t - m)^T S^-1 (t - m) / 2) / sqrt((2 pi)^{0} det(S))"""

SCOPES = {
    "beta-mean": f"alpha, beta > 0; 0 < x < 1; {BETA}; f_X(x) := Bet(x; alpha, beta)"
    "; X is real; E(X) := int_0^1 x f_X(x) dx",
    "beta-mode": f"alpha, beta > 0; 0 < x < 1; {BETA}; f_X(x) := Bet(x; alpha, beta)",
    "bin-lme": COIN
    + """; k is whole; p(y|p) := binom(n, y) p^y (1-p)^(n-y); p(p) := Bet(p; alpha_0, beta_0)
    p(y,p) := p(y|p) p(p); p(y) := int_0^1 p(y,p) dp; p(y|m) := p(y)""",
    "bin-map": COIN + "; p(p) := Bet(p; alpha_0, beta_0); p(p|y) := Bet(p; alpha_n, beta_n)",
    "blr-post": REGRESSION
    + f"""; {NORMAL.format("n")}
    tau, a_0, b_0 > 0; sigma := 1/sqrt(tau); mu_0 is p x 1; Lambda_0 is p x p positive definite
    Lambda_n := X'PX + Lambda_0; mu_n := Lambda_n^-1 (X'Py + Lambda_0 mu_0); a_n := a_0 + n/2
    b_n := b_0 + (y'Py + mu_0' Lambda_0 mu_0 - mu_n' Lambda_n mu_n) / 2
    Gam(u; a, b) := b^a u^(a-1) exp(-b u) / Gamma(a)
    p(y|beta,tau) := \\mathcal{{N}}(y; X beta, V / tau); p(y|beta,sigma^2) := p(y|beta,tau)
    r := beta - mu_0; q := sqrt(det(tau Lambda_0) / (2 pi)^p) exp(-tau/2 r' Lambda_0 r)
    p(beta,tau) := q Gam(tau; a_0, b_0); p(y,beta,tau) := p(y|beta,tau) p(beta,tau)
    p(y) > 0; p(beta,tau|y) := p(y,beta,tau) / p(y); p(tau|y) := Gam(tau; a_n, b_n)""",
    "dir-mle": """i = 1..n; j = 1..k; y_ij, alpha_j, x > 0; ybar_j := exp(1/n sum_i log y_ij)
    p(y_i|alpha) := Gamma(sum_j alpha_j) / (prod_j Gamma(alpha_j)) prod_j y_ij^(alpha_j - 1)
    p(y|alpha) := prod_i p(y_i|alpha); LL := log p(y|alpha)""",
    "logreg-pnlo": """i = 1..n; b > 0; u_i, v_i, q_i, r_i > 0
    p(x_i|y_i=1) := u_i; p(x_i|y_i=0) := v_i; p(y_i=1) := q_i; p(y_i=0) := r_i
    p(y_i=1|x_i) := u_i q_i / (u_i q_i + v_i r_i); p(y_i=0|x_i) := 1 - p(y_i=1|x_i)
    l_i := log(u_i q_i / (v_i r_i)) / log(b)""",
    "mlr-mle": REGRESSION
    + f"""; sigma > 0; {NORMAL.format("n")}
    p(y|beta,sigma^2) := \\mathcal{{N}}(y; X beta, sigma^2 V); LL := log p(y|beta,sigma^2)""",
    "mult-map": DIE + "; p(p) := Dir(p; alpha_0); p(p|y) := Dir(p; alpha_n)",
    "mult-post": DIE
    + """; p(p) := Dir(p; alpha_0); p(p|y) := Dir(p; alpha_n)
    p(y|p) := n! prod_j p_j^y_j / y_j!; p(y,p) := p(y|p) p(p)""",
    "mvn-mle": f"""i = 1..n; Y is n x p; mu is p x 1; Sigma is p x p positive definite
    {NORMAL.format("p")}; p(y_i|mu,Sigma) := \\mathcal{{N}}(y_i; mu, Sigma)
    p(y|mu,Sigma) := prod_i p(y_i|mu,Sigma); LL := log p(y|mu,Sigma)""",
    "poiss-mle": """i = 1..n; y_i is whole; lambda > 0; ybar := 1/n sum_i y_i
    Poiss(t; r) := r^t exp(-r) / t!; p(y_i|lambda) := Poiss(y_i; lambda)
    p(y|lambda) := prod_i p(y_i|lambda); LL := log p(y|lambda)""",
    "resvar-bias": r"""i = 1..n; mu is real; sigma > 0; e_i is noise with variance sigma^2
    y_i := mu + e_i; ybar := 1/n sum_i y_i; \hat\sigma^2 := 1/n sum_i (y_i - ybar)^2
    X := 1_n; \hat\beta := ybar""",
    "ugkv-mle": f"""{SAMPLE}; x is real; {BELL}; p(y_i|mu) := \\mathcal{{N}}(y_i; mu, sigma^2)
    p(y|mu) := prod_i p(y_i|mu); LL := log p(y|mu)""",
}

# Statements that are no algebra: distributions, limits, cases, inequalities, lists and words.
NO_ALGEBRA = re.compile(
    r"\\(sim|lim|[lcv]?dots|[gln]eq|in|begin\{(array|p?matrix)\})(?![a-z])|[<>]|mode|arg|\\text\{"
)


def displays(text):
    return re.findall(r"\$\$(.*?)\$\$", text, re.DOTALL)


def steps(display, scope):
    """Each step as its sign, its two sides' text, and what was read: a Side or a ReadError."""
    chain = []
    for line in logical_lines(display):
        for _, statement in split(line.tokens, *ARROWS):
            for sign, tokens in split(statement, *RELATIONS):
                if tokens := unpunctuated(tokens):
                    typed = " ".join(token.typed for token in tokens)
                    try:
                        side = _side(None, tokens, scope)
                    except ReadError as error:
                        side = error
                    chain.append((sign and sign.text, typed, side))
    for (_, before, left), (sign, after, right) in pairwise(chain):
        if sign:
            yield sign, f"{before} {sign} {after}", left, right


@pytest.fixture(scope="module")
def proofs(reference):
    found = {}
    for name, declarations in SCOPES.items():
        text = (reference / "proofs" / f"{name}.md").read_text(encoding="utf-8")
        scope = Scope(declare(declarations))
        found[name] = [step for display in displays(text) for step in steps(display, scope)]
    return found


def is_read(step):
    return not any(isinstance(side, ReadError) for side in step[2:])


def agree(left, right):
    """Whether two sides are equal on a few exact instances, of which there must be one."""
    examples = list(islice(instances([left, right]), 4))
    assert examples
    return not any(differ(*example.results) for example in examples)


def test_nine_in_ten_steps_of_algebra_are_read_as_typed(proofs):
    every = [step for proof in proofs.values() for step in proof]
    algebra = [step for step in every if is_read(step) or not NO_ALGEBRA.search(step[1])]
    read = sum(map(is_read, algebra))
    assert (len(every), len(algebra)) == (281, 250)
    assert read >= 235 > 0.9 * len(algebra)


# The steps, counted among those that are read, whose sides differ (model-labelled). Most are
# equations being solved, or hold only at an estimate or for special values.
NO_IDENTITIES = {
    "beta-mean": set(),
    "beta-mode": {2, 5, *range(12, 19), 22, 23},
    "bin-map": {2, 6},
    "dir-mle": {15, 16, 17, 18},
    "logreg-pnlo": set(),
    "mult-map": {3, 6},
    "mult-post": set(),
    "poiss-mle": {1, 15, 16, 17, 19},
    "resvar-bias": set(),
    "ugkv-mle": {1, 14, 15, 16, 17},
}
SLIPS = {
    "beta-mode": {24, 25},  # one bracket of the middle line has its sign reversed
    "ugkv-mle": {3, 4},  # the density of y_i is written with x
}


@pytest.mark.parametrize("name", NO_IDENTITIES)
def test_a_misreading_would_break_an_identity_and_only_the_known_slips_do(proofs, name):
    differing = {
        number
        for number, (sign, _, left, right) in enumerate(filter(is_read, proofs[name]), 1)
        if sign == "=" and not agree(left.expression, right.expression)
    }
    assert differing == NO_IDENTITIES[name] | SLIPS.get(name, set())
