"""Whether a value is the expected one, and if not, a place where the two visibly differ."""

import numbers
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from helpers.symbolic import check_equal

from ._text import brief

_TOLERANCE = 1e-6
_CASES = (sp.Max, sp.Min, sp.Abs, sp.Piecewise)


@dataclass(frozen=True)
class Difference:
    expected: str
    got: str
    remark: str = ""
    point: tuple[Any, ...] = ()  # numbers for a formula's symbols


def difference(
    given: Any, expected: Any, arguments: tuple[Any, ...], noise: float
) -> Difference | None:
    """None if they agree. A difference below `noise` is put down to rounding."""
    if isinstance(expected, tuple):
        return _of_tuples(given, expected, arguments, noise)
    if is_formula(expected):
        return _of_formulas(given, expected, arguments)
    return _of_numbers(given, expected, noise)


def is_formula(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(is_formula, value))
    return isinstance(value, sp.Expr | sp.MatrixBase) and bool(value.free_symbols)


def is_comparable(value: Any, allow_nan: bool = False) -> bool:
    if isinstance(value, tuple):
        return bool(value) and all(is_comparable(part, allow_nan) for part in value)
    if is_formula(value):
        return True
    reals = _reals(value)
    return reals is not None and (allow_nan or not np.isnan(reals).any())


def largest(value: Any) -> float:
    if isinstance(value, tuple):
        return max(map(largest, value))
    reals = _reals(value)
    return 0.0 if reals is None else float(np.abs(reals).max(initial=0))


def _of_tuples(
    given: Any, expected: tuple[Any, ...], arguments: tuple[Any, ...], noise: float
) -> Difference | None:
    ordered = isinstance(given, tuple | list) or np.ndim(given) > 0
    if not ordered or len(given) != len(expected):
        got = f"{len(given)} values: {brief(given)}" if ordered else brief(given)
        return Difference(f"{len(expected)} values, with commas between them", got)
    for position, (ours, theirs) in enumerate(zip(expected, given, strict=True), start=1):
        if found := difference(theirs, ours, arguments, noise):
            whole = brief(expected), brief(tuple(given))
            if found.remark or is_formula(expected) or "…" in "".join(whole):
                return replace(found, remark=f"This is result {position}. {found.remark}".strip())
            return Difference(*whole)
    return None


def _reals(value: Any) -> NDArray[np.float64] | None:
    """NumPy would turn the text "3" into 3.0, and drop an imaginary part."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf" or (array.dtype == object and all(map(_real, array.flat))):
            return array.astype(float)
    except (TypeError, ValueError, OverflowError):  # ragged, or too large for a float
        pass
    return None


def _real(value: Any) -> bool:
    if isinstance(value, sp.Expr):
        return bool(value.is_number and value.is_extended_real)
    return isinstance(value, numbers.Real | Decimal)


def _of_numbers(given: Any, expected: Any, noise: float) -> Difference | None:
    theirs, ours = _reals(given), np.asarray(expected, dtype=float)
    if theirs is None:
        return Difference(brief(ours), brief(given), _why_not_real(given))
    if theirs.squeeze().shape != ours.squeeze().shape:  # a column will do for a vector
        return Difference(f"{_shape(ours)}: {brief(ours)}", f"{_shape(theirs)}: {brief(theirs)}")
    theirs = theirs.reshape(ours.shape)
    close = np.isclose(theirs, ours, rtol=_TOLERANCE, atol=noise, equal_nan=True)
    if close.all():
        return None
    if "…" not in brief(ours) + brief(theirs):
        return Difference(brief(ours), brief(theirs))
    place = tuple(np.argwhere(~close)[0])
    return Difference(brief(ours[place]), brief(theirs[place]), f"This is entry {brief([*place])}.")


def _why_not_real(value: Any) -> str:
    if value is None:
        return "Does every path through your function end with `return`?"
    if isinstance(value, str):
        return "That is text. Return the number itself."
    if isinstance(value, sp.Basic) and value.free_symbols:
        return "That is a SymPy expression. This task wants numbers."
    if isinstance(value, int):
        return "That is too large for a float."
    if isinstance(value, complex | np.ndarray | np.generic) and np.iscomplexobj(value):
        return "That is complex, not real. Did you take the root of a negative number?"
    return "That is not a real number, or an array of them."


def _shape(array: NDArray[np.float64]) -> str:
    return f"shape {array.shape}" if array.ndim else "one number"


def _of_formulas(given: Any, expected: Any, arguments: tuple[Any, ...]) -> Difference | None:
    """Numbers at which two formulas differ. Printing the right formula would give it away."""
    if not isinstance(given, sp.Expr | sp.MatrixBase | numbers.Real):
        return Difference("a SymPy expression", brief(given))
    symbols = [argument for argument in arguments if isinstance(argument, sp.Symbol)]
    formula = _in_terms_of(symbols, sp.sympify(given))
    if formula == expected:
        return None
    tried = False
    if len(symbols) == len(arguments) and not (formula.is_Matrix or expected.is_Matrix):
        if unknown := sorted(map(str, formula.free_symbols - {*symbols} - expected.free_symbols)):
            remark = f"`{unknown[0]}` is not one of the arguments."
            return Difference(f"a formula in {', '.join(map(str, symbols))}", brief(given), remark)
        for point in _points(symbols, formula.atoms(sp.Rational)):
            values = dict(zip(symbols, point, strict=True))
            ours, theirs = expected.subs(values).doit(), formula.subs(values).doit()
            if not (ours.is_number and ours.is_real):
                continue
            tried = True
            if not _same_number(theirs, ours):
                remark = ""
                if formula.has(*_CASES) and not expected.has(*_CASES):
                    remark = "The task wants one plain formula, with no Max, Min, Abs or cases."
                return Difference(brief(ours), brief(theirs), remark, point)
    outcome = check_equal(formula, expected)
    if outcome or (tried and outcome.verdict == "undecided"):
        return None
    remark = "They could not be shown equal." if outcome.verdict == "undecided" else ""
    return Difference("another formula", brief(given), remark)


def _in_terms_of(symbols: list[sp.Symbol], formula: Any) -> Any:
    """A student's own Symbol("N") means the argument N, and their 0.5 means one half."""
    named = {symbol.name: symbol for symbol in symbols}
    same = {own: named.get(own.name, own) for own in formula.atoms(sp.Symbol)}
    exact = {number: sp.nsimplify(number, rational=True) for number in formula.atoms(sp.Float)}
    return formula.xreplace(same | exact)


def _same_number(theirs: Any, ours: Any) -> bool:
    if not (theirs.is_number and theirs.is_finite):
        return False
    return bool(abs(theirs.evalf(40) - ours.evalf(40)) <= 1e-25 * (1 + abs(ours.evalf())))


def _points(symbols: list[sp.Symbol], constants: set[Any]) -> Iterator[tuple[Any, ...]]:
    """Small whole numbers first, then fractions, edges, and either side of the constants."""
    easy = [sp.Integer(n) for n in (3, 2, 7, 9, 4, 5, 11, 13)]
    awkward = [sp.Rational(n) for n in ("1/2", "1/3", "1/10", "5/2", 0, 1, 1000, -2, "-1/4")]
    awkward += [c + step for c in sorted(constants) if abs(c) < 10**9 for step in (-1, 0, 1)]
    choices = [[n for n in easy + awkward if _allows(symbol, n)] for symbol in symbols]
    if not all(choices):
        return
    yield tuple(allowed[place % len(allowed)] for place, allowed in enumerate(choices))
    generator = random.Random(0)
    for trial in range(60):
        pools = [[n for n in c if n not in easy] or c for c in choices] if trial % 2 else choices
        yield tuple(map(generator.choice, pools))


def _allows(symbol: sp.Symbol, number: Any) -> bool:
    facts = symbol.assumptions0.items()
    return all(getattr(number, f"is_{fact}", None) == holds for fact, holds in facts)
