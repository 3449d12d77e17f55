"""The value of one definite integral. `sympy.integrate` is avoided because it can run for ever."""

import mpmath
import sympy as sp

from .._budget import Budget, GiveUp


def definite_integral(
    integrand: sp.Expr, t: sp.Symbol, low: sp.Expr, high: sp.Expr, budget: Budget
) -> sp.Expr:
    """Exact for a polynomial. Otherwise a Float, if two precisions agree on it to nine digits."""
    unknowns = list(sp.ordered(sp.Tuple(integrand, low, high, t).free_symbols))
    if integrand.is_polynomial(*unknowns) and not (low.is_infinite or high.is_infinite):
        budget.spend((_degree(integrand) + 2) ** len(unknowns) // 4 + _degree(integrand))
        antiderivative = sp.Poly(integrand, *unknowns).integrate(t).as_expr()
        return antiderivative.xreplace({t: high}) - antiderivative.xreplace({t: low})
    if unknowns != [t]:
        raise GiveUp("a nested integral can be tested only when it is a polynomial")

    if (low * high).is_extended_negative:  # the halves must converge, not merely cancel
        below = definite_integral(integrand, t, low, sp.S.Zero, budget)
        return below + definite_integral(integrand, t, sp.S.Zero, high, budget)

    budget.spend(200 * sp.count_ops(integrand))
    # Far out in a tail, even the exponent of exp(−exp(t)) would fill the memory.
    capped = {"exp": lambda x: mpmath.exp(x if abs(x) < 1e100 else 1e100 * mpmath.sign(x))}
    function = sp.lambdify(t, integrand, [capped, "mpmath"])
    estimates = []
    for digits, degree in ((20, 5), (30, 6)):
        with mpmath.workdps(digits):
            ends = sp.lambdify([], [low, high], "mpmath")()
            estimates.append(mpmath.quad(function, ends, maxdegree=degree))
    rough, fine = estimates
    if not abs(rough - fine) < 1e-9 * abs(fine):
        raise GiveUp("an integral does not converge numerically")
    return sp.sympify(fine)


def _degree(polynomial: sp.Expr) -> int:
    """An upper bound, found without expanding."""
    if not polynomial.free_symbols:
        return 0
    if polynomial.is_Pow:
        return int(polynomial.exp) * _degree(polynomial.base)
    degrees = [_degree(argument) for argument in polynomial.args]
    return sum(degrees) if polynomial.is_Mul else max(degrees, default=1)
