"""The table of integrals. Each rule takes one product in normal form."""

import sympy as sp

from .._budget import GiveUp
from ._algebra import factors
from ._sums import Limit


def beta(product: sp.Expr, t: sp.Symbol, u: sp.Expr) -> sp.Expr:
    """∫₀ᵘ tᵃ⁻¹(u − t)ᵇ⁻¹ dt = uᵃ⁺ᵇ⁻¹ Γ(a)Γ(b)/Γ(a + b), for a, b > 0."""
    constant, exponents = sp.S.One, {t: sp.S.One, u - t: sp.S.One}
    for factor in factors(product):
        base, exponent = factor.as_base_exp()
        logs = [part for part in factors(exponent) if isinstance(part, sp.log) and part.has(t)]
        if base is sp.E and logs:
            base, exponent = logs[0].args[0], exponent / logs[0]
        if not factor.has(t):
            constant *= factor
        elif base in exponents and not exponent.has(t):
            exponents[base] += exponent
        else:
            raise GiveUp("not a Beta integral")
    a, b = exponents.values()
    if not (a.is_positive and b.is_positive):
        raise GiveUp("the integral may not converge")
    return constant * u ** (a + b - 1) * sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b)


def dirichlet(product: sp.Expr, theta: sp.IndexedBase, a: sp.Expr, classes: Limit) -> sp.Expr:
    """∫ Π θₖ^(aₖ − 1) dθ = Π Γ(aₖ) / Γ(Σ aₖ), for aₖ > 0: the Beta integral in K dimensions."""
    never_negative = {d: sp.Dummy(nonnegative=True) for d in a.atoms(sp.KroneckerDelta)}
    if a.has(theta) or not a.xreplace(never_negative).is_positive:
        raise GiveUp("not a convergent Dirichlet integral")
    constant = product.xreplace({e: sp.S.One for e in product.atoms(sp.Indexed) if e.base == theta})
    return constant * sp.Product(sp.gamma(a), classes) / sp.gamma(sp.Sum(a, classes))


def moment(product: sp.Expr, noise: sp.IndexedBase, sigma: sp.Expr) -> sp.Expr:
    """E[εᵢ] = 0 and E[εᵢεⱼ] = σ²δᵢⱼ."""
    constant, entries = sp.S.One, []
    for factor in factors(product):
        base, exponent = factor.as_base_exp()
        if not factor.has(noise):
            constant *= factor
        elif isinstance(base, sp.Indexed) and base.base == noise and exponent in (1, 2):
            entries += [base.indices] * int(exponent)
        else:
            raise GiveUp("the expectation is not of a polynomial")
    match entries:
        case []:
            return constant
        case [_]:
            return sp.S.Zero
        case [one, other]:
            return constant * sigma**2 * sp.prod(map(sp.KroneckerDelta, one, other))
    raise GiveUp("only the first two moments are known")
