"""Matrix rules: expand into products, cancel inverses, then write one entry as plain sums."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, reduce
from itertools import pairwise
from math import prod

import sympy as sp
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from .._budget import Budget, GiveUp
from .._domains import array_of


@dataclass(frozen=True)
class Inverted:
    """The inverse of a sum of products, longest product first and with coefficient 1."""

    terms: tuple[tuple["Word", sp.Expr], ...]
    shape: tuple[sp.Expr, sp.Expr]


Word = tuple[sp.MatrixExpr | Inverted, ...]  # a product of matrices; the empty one is I
Words = dict[Word, sp.Expr]  # a sum of products, with their coefficients


def entry(matrix: sp.MatrixExpr, row: sp.Expr, column: sp.Expr, budget: Budget) -> sp.Expr:
    """(AB)ᵢⱼ = Σₖ AᵢₖBₖⱼ."""
    total = sp.S.Zero
    for word, coefficient in _expand(matrix, budget).items():
        if matrix.shape == (1, 1):  # a number equals its transpose
            word = min(word, tuple(_transposed(f, budget) for f in reversed(word)), key=repr)
        inner = [sp.S.Zero if f.shape[0] == 1 else sp.Dummy(integer=True) for f in word[1:]]
        links = zip(word, pairwise([row, *inner, column]), strict=False)
        term = prod(_factor_entry(factor, *position) for factor, position in links)
        if not word:
            term = sp.KroneckerDelta(row, column)
        for index, factor in zip(inner, word[1:], strict=True):
            if index != 0:
                term = sp.Sum(term, (index, 0, factor.shape[0] - 1))
        total += coefficient * term
    return total


def opaque_determinant(matrix: sp.MatrixExpr, budget: Budget) -> sp.Expr:
    """One unknown number for det A and det Aᵀ, however A is written."""
    spellings = (_in_order(_expand(m, budget)) for m in (matrix, sp.Transpose(matrix)))
    return _array((min(spellings, key=repr), matrix.shape))[0]


def require_visible(expression: sp.Basic, *variables: sp.Expr) -> None:
    """The rules cannot see into an inverse or a determinant, so nothing may vary inside one."""
    for part in expression.atoms(sp.MatPow, sp.Determinant):
        if part.has(*map(array_of, variables)) and not (part.is_Matrix and part.exp.is_positive):
            raise GiveUp("no rule looks inside an inverse or a determinant")


@cache
def _array(key: object) -> sp.IndexedBase:
    return sp.IndexedBase(sp.Dummy(real=True))


def _factor_entry(factor: sp.MatrixExpr | Inverted, row: sp.Expr, column: sp.Expr) -> sp.Expr:
    match factor:
        case sp.Transpose():
            return _factor_entry(factor.arg, column, row)
        case sp.MatrixSymbol() | Inverted():
            sides = zip((row, column), factor.shape, strict=True)
            return _array(factor)[tuple(0 if size == 1 else index for index, size in sides)]
        case sp.FunctionMatrix():
            return factor.lamda.expr.subs(
                dict(zip(factor.lamda.variables, (row, column), strict=True)), simultaneous=True
            )
        case sp.HadamardProduct():
            return prod(MatrixElement(part, row, column) for part in factor.args)
        case ElementwiseApplyFunction():
            return factor.function(MatrixElement(factor.expr, row, column))
        case sp.DiagMatrix() if factor.args[0].cols == 1:
            return sp.KroneckerDelta(row, column) * MatrixElement(factor.args[0], row, 0)
        case sp.OneMatrix():
            return sp.S.One
        case sp.MatrixBase():
            return sum(
                sp.KroneckerDelta(row, i) * sp.KroneckerDelta(column, j) * value
                for (i, j), value in factor.todok().items()
            )
    raise GiveUp(f"there is no rule for {type(factor).__name__}")


def _expand(matrix: sp.MatrixExpr, budget: Budget) -> Words:
    budget.spend()
    match matrix:
        case sp.MatrixBase():
            return {(matrix,): sp.S.One}
        case sp.ZeroMatrix():
            return {}
        case sp.Identity():
            return {(): sp.S.One}
        case sp.MatAdd():
            return _collect([t for m in matrix.args for t in _expand(m, budget).items()], budget)
        case sp.MatMul():
            parts: list[Words] = [
                _expand(m, budget) if m.is_Matrix else {(): m} for m in matrix.args
            ]
            return reduce(lambda a, b: _times(a, b, budget), parts)
        case sp.Transpose():
            return _transpose(_expand(matrix.arg, budget), budget)
        case sp.MatPow() if matrix.exp.is_Integer:
            budget.spend(int(matrix.exp) ** 2)
            base = _expand(matrix.base, budget)
            if matrix.exp < 0:
                base = _invert(base, matrix.shape)
            one: Words = {(): sp.S.One}
            return reduce(lambda a, b: _times(a, b, budget), [base] * abs(matrix.exp), one)
    return {(matrix,): sp.S.One}


def _times(left: Words, right: Words, budget: Budget) -> Words:
    budget.spend(len(left) * len(right))
    return _collect([(u + v, a * b) for u, a in left.items() for v, b in right.items()], budget)


def _transpose(words: Words, budget: Budget) -> Words:
    """(AB)ᵀ = BᵀAᵀ."""
    flipped = [(tuple(_transposed(f, budget) for f in reversed(w)), c) for w, c in words.items()]
    return _collect(flipped, budget)


def _transposed(factor: sp.MatrixExpr | Inverted, budget: Budget) -> sp.MatrixExpr | Inverted:
    if isinstance(factor, Inverted):
        terms = _in_order(_transpose(dict(factor.terms), budget))
        if terms[0][1] != 1:
            raise GiveUp("there is no rule for the transpose of this inverse")
        return Inverted(terms, factor.shape)
    return factor.arg if isinstance(factor, sp.Transpose) else sp.Transpose(factor)


def _in_order(words: Words) -> tuple[tuple[Word, sp.Expr], ...]:
    return tuple(sorted(words.items(), key=lambda term: (-len(term[0]), repr(term[0]))))


def _invert(words: Words, shape: tuple[sp.Expr, sp.Expr]) -> Words:
    """(cA)⁻¹ = A⁻¹/c, and (AB)⁻¹ = B⁻¹A⁻¹ when both are square."""
    if not words:
        raise GiveUp("the zero matrix has no inverse")
    (word, lead), *others = terms = _in_order(words)
    if not others and all(factor.shape == shape for factor in word):
        return {tuple(Inverted((((f,), sp.S.One),), shape) for f in reversed(word)): 1 / lead}
    return {(Inverted(tuple((w, c / lead) for w, c in terms), shape),): 1 / lead}


def _collect(terms: list[tuple[Word, sp.Expr]], budget: Budget) -> Words:
    """Add like terms, using (L + R)⁻¹L = I − (L + R)⁻¹R wherever an inverse meets its own L."""
    total: Words = defaultdict(lambda: sp.S.Zero)
    while terms:
        budget.spend()
        word, coefficient = terms.pop()
        if (cancelled := _cancel(word)) is None:
            total[word] += coefficient
        else:
            terms += [(shorter, coefficient * multiple) for shorter, multiple in cancelled]
    return {word: coefficient for word, coefficient in total.items() if coefficient != 0}


def _cancel(word: Word) -> list[tuple[Word, sp.Expr]] | None:
    for place, factor in enumerate(word):
        if isinstance(factor, Inverted):
            (lead, _), *rest = factor.terms
            before, after = word[:place], word[place + 1 :]
            if after[: len(lead)] == lead:
                after = after[len(lead) :]
                others = [((*before, factor, *w, *after), -c) for w, c in rest]
            elif before[-len(lead) :] == lead:
                before = before[: -len(lead)]
                others = [((*before, *w, factor, *after), -c) for w, c in rest]
            else:
                continue
            return [(before + after, 1), *others]
    return None
