"""Limits far above what anyone types. SymPy would work on 9^9^9 for hours."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import sympy as sp

from helpers import _Refusal

from .._notation import Named

MAX_LINES = 200
MAX_CHARACTERS = 20_000
MAX_TOKENS = 600  # in one line of mathematics
MAX_DEPTH = 25
MAX_DIGITS = 100
MAX_EXPONENT = 1000  # also of what stands in exp, Γ, a factorial or a binomial coefficient
MAX_ORDER = 4  # of a derivative
MAX_PARTS = 5000  # of a formula, with its names written out
MAX_READINGS = 24

_GROWING = (sp.exp, sp.gamma, sp.loggamma, sp.factorial, sp.binomial, sp.beta, sp.polygamma)


class Refused(_Refusal):
    """Why a formula has no meaning. The reader adds the place."""


def build(function: Callable[..., sp.Expr], *arguments: sp.Expr) -> sp.Expr:
    """`function(*arguments)`, unless that is too large a number or none at all."""
    if function in (sp.Pow, sp.MatPow):
        base, exponent = arguments
        _require_small(exponent)
        if exponent.is_Rational and exponent.q > MAX_EXPONENT and base.as_coeff_Mul()[0] != 1:
            raise Refused(f"A root above the {MAX_EXPONENT}th is more than can be checked.")
    elif function in _GROWING:
        _require_small(*arguments)
    result = function(*arguments)
    if result is sp.nan or result is sp.zoo or (result.is_number and result.has(sp.I)):
        raise Refused("This has no value: it divides by zero, or is outside its function's domain.")
    for factor in sp.Mul.make_args(result) if isinstance(result, sp.Expr) else ():
        if factor.is_Rational and max(abs(factor.p), factor.q) >= 10**MAX_DIGITS:
            raise Refused(f"This number has more than {MAX_DIGITS} digits.")
        if factor.is_Pow:
            _require_small(factor.exp)
    return result


def require_tame(expression: sp.Basic) -> None:
    """Names can hide a huge formula or number, as f(f(9)) does if f(z) is z^z."""
    if next(islice(sp.preorder_traversal(expression), MAX_PARTS, None), None) is not None:
        raise Refused(f"Written out, this has more than {MAX_PARTS} parts.")
    _written_out(expression)


def _written_out(part: Any) -> sp.Basic:
    # Only a name that stands for a number or a power can set off arithmetic.
    if isinstance(part, Named):
        return _written_out(part.body)
    arguments = tuple(map(_written_out, part.args))
    if arguments == part.args or not isinstance(part, (sp.Add, sp.Mul, sp.Pow, sp.Function)):
        return part
    return part if part.is_Matrix else build(part.func, *arguments)


def _require_small(*arguments: sp.Expr) -> None:
    for term in (term for argument in arguments for term in sp.Add.make_args(argument)):
        number = term.as_coeff_Mul()[0]
        if number.is_Rational and abs(number) > MAX_EXPONENT:
            raise Refused(
                f"Numbers in a power, exp, Γ or a factorial may be {MAX_EXPONENT} at most."
            )
