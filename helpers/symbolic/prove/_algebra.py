"""Rules for products, powers, logarithms and Γ. Each takes and gives a sum of plain products."""

from collections import Counter

import sympy as sp

from .._budget import Budget

terms, factors = sp.Add.make_args, sp.Mul.make_args


def multiply_out(product: sp.Expr, budget: Budget) -> sp.Expr:
    """a(b + c) = ab + ac. Unlike `sympy.expand`, it counts its work and spares denominators."""
    budget.spend()
    for factor in factors(product):
        base, exponent = factor.as_base_exp()
        if base.is_Add and exponent.is_Rational and exponent >= 1:
            budget.spend(int(exponent) ** 2)
            rest = terms(multiply_out(product / base, budget))
            return sp.Add(*(multiply_out(a * b, budget) for a in rest for b in base.args))
    return product


def common_factor(total: sp.Expr, budget: Budget) -> list[sp.Expr]:
    """ab/d + ac = a · (1/d) · (b + cd), as a list of factors. The last is 0 if the sum is."""
    if not total.is_Add:
        return list(factors(total))
    powers = []
    for term in total.args:
        power: Counter[sp.Expr] = Counter()
        for factor in factors(term.as_coeff_Mul()[1]):
            base, exponent = factor.as_base_exp()
            multiple, symbolic = exponent.as_coeff_Mul()
            power[base**symbolic] += multiple
        powers.append(power)
    lowest = {base: min(power[base] for power in powers) for base in set().union(*powers)}
    shared = [base**power for base, power in lowest.items() if power and base != 1]
    cleared = [sp.Mul(term, *(1 / factor for factor in shared)) for term in total.args]
    number, rest = sp.Add(*(multiply_out(term, budget) for term in cleared)).primitive()
    return [number, *shared, *factors(rest)]


def logarithm(argument: sp.Expr, budget: Budget, any_branch: bool = False) -> sp.Expr:
    """log(aᵖb) = p log a + log b, for a > 0.

    Other factors split only up to a multiple of 2πi. `any_branch` allows that, for a logarithm
    that is headed for exp(whole number × …).
    """
    result, unsplit = sp.S.Zero, []
    for factor in common_factor(argument, budget):
        base, exponent = factor.as_base_exp()
        if factor.is_Rational and factor > 0:
            primes = (
                sp.factorrat(factor, limit=1000) if factor.p * factor.q < 10**18 else {factor: 1}
            )
            result += sum(power * sp.log(prime) for prime, power in primes.items())
        elif (base.is_positive and exponent.is_real) or (any_branch and not factor.is_Number):
            result += multiply_out(exponent * sp.log(base), budget)
        else:
            unsplit.append(factor)
    return result + sp.log(multiply_out(sp.Mul(*unsplit), budget))


def exponential(argument: sp.Expr, budget: Budget) -> sp.Expr:
    """exp(a + b) = exp(a) exp(b)."""
    # exp(n log 2) turns into the number 2ⁿ at once, so n is paid for first.
    budget.spend(sum(abs(term.as_coeff_Mul()[0].p) for term in terms(argument)))
    return multiply_out(sp.Mul(*map(sp.exp, terms(argument))), budget)


def power(base: sp.Expr, exponent: sp.Expr, budget: Budget) -> sp.Expr:
    """bᵖ = exp(p log b) for a symbolic p, and (ab)ᵖ = aᵖbᵖ for a > 0 or a whole p."""
    if not exponent.is_Rational:
        log = logarithm(base, budget, any_branch=bool(exponent.is_integer))
        return exponential(multiply_out(exponent * log, budget), budget)
    budget.spend(abs(exponent.p))
    parts = common_factor(base, budget)
    if not exponent.is_Integer:
        unsplit = sp.Mul(*(part for part in parts if not part.is_positive))
        parts = [unsplit, *(part for part in parts if part.is_positive)]
    return multiply_out(sp.Mul(*(part**exponent for part in parts)), budget)


def gamma_recurrence(argument: sp.Expr, budget: Budget) -> sp.Expr:
    """Γ(x + 1) = x Γ(x)."""
    shift = int(sp.floor(argument.as_coeff_Add()[0]))
    budget.spend(shift**2)
    if argument.is_Number:
        return sp.gamma(argument)
    x = argument - shift
    above = [x + step for step in range(shift)]
    below = [power(x + step, sp.S.NegativeOne, budget) for step in range(shift, 0)]
    return multiply_out(sp.Mul(sp.gamma(x), *above, *below), budget)
