"""The functions that every scope knows."""

from collections.abc import Callable

import sympy as sp

from .._entries import applied
from .._notation import Expectation
from . import _arithmetic as arithmetic
from ._functions import Noise
from ._limits import Refused, build

_OF_ONE_NUMBER = {
    "log": sp.log,
    "exp": sp.exp,
    "Gamma": sp.gamma,
    "factorial": sp.factorial,
    "sin": sp.sin,
    "cos": sp.cos,
    "tan": sp.tan,
    "tanh": sp.tanh,
}
_OF_TWO_NUMBERS = {"B": sp.beta, "binom": sp.binomial, "min": sp.Min, "max": sp.Max}


def built_in(name: str, arguments: list[sp.Expr], noise: Noise | None) -> sp.Expr:
    match name, arguments:
        case "log", [value, base]:
            logarithms = [built_in("log", [number], noise) for number in (value, base)]
            return arithmetic.multiply([logarithms[0], arithmetic.reciprocal(logarithms[1])])
        case "sqrt", [value, *degree] if len(degree) < 2:
            root = arithmetic.reciprocal(degree[0]) if degree else sp.S.Half
            return arithmetic.power(value, root)
        case "log" | "exp", [value]:
            return entrywise(lambda number: build(_OF_ONE_NUMBER[name], number), value)
        case "abs", [value] if not value.is_Matrix:
            return sp.Abs(value)
        case "abs" | "det", [value] if name == "det" or 1 not in value.shape:
            return sp.Determinant(arithmetic.require_square(value, "a determinant"))
        case "abs" | "norm", [value]:
            return sp.sqrt(arithmetic.squared_length(value))
        case "tr", [value] if value.is_Matrix:
            return sp.Trace(arithmetic.require_square(value, "a trace"))
        case "tr", [value]:
            return value
        case "diag", [value] if value.is_Matrix and value.cols == 1:
            return sp.DiagMatrix(value)
        case "diag", _:
            raise Refused("diag takes one column vector.")
    if any(argument.is_Matrix for argument in arguments):
        raise Refused(f"{name} takes numbers, not vectors or matrices.")
    if len(arguments) != (count := 2 if name in _OF_TWO_NUMBERS else 1):
        raise Refused(f"{name} takes {'two values' if count == 2 else 'one value'}.")
    if name in ("E", "Var"):
        return _moment(name, arguments[0], noise)
    if name == "psi":
        return build(sp.polygamma, sp.S.Zero, *arguments)
    return build((_OF_ONE_NUMBER | _OF_TWO_NUMBERS)[name], *arguments)


def entrywise(function: Callable[[sp.Expr], sp.Expr], value: sp.Expr) -> sp.Expr:
    """σ(Xw) is the column of the σ(xᵢᵀw)."""
    if not value.is_Matrix:
        return function(value)
    if value.cols != 1:
        raise Refused(f"This takes a number or a column, not {arithmetic.described(value)}.")
    return value.applyfunc(sp.Lambda(_ENTRY, function(_ENTRY)))


_ENTRY = sp.Dummy("t", real=True)


def _moment(name: str, value: sp.Expr, noise: Noise | None) -> sp.Expr:
    if noise is None:
        raise Refused(f"{name}[…] averages over noise, and no noise is declared here.")
    mean = Expectation(value, noise.array, noise.sigma)
    if name == "E":
        return mean
    variance = Expectation(value**2, noise.array, noise.sigma) - mean**2
    return applied(r"\mathrm{Var}\left[#0\right]", variance, value)
