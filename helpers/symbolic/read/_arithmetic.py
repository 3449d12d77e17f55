"""Arithmetic on numbers and matrices as on paper: a 1 × 1 product is a number, and I fits.

Matrices are left as they were typed. SymPy's operators would cancel A⁻¹A even for a singular A.
"""

from collections.abc import Sequence
from itertools import pairwise

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from .._notation import scalar, unfold
from ._limits import Refused, build

ANY_SIZE = sp.Dummy("size", integer=True, positive=True)  # of an I that has met no other matrix


def described(value: sp.Expr) -> str:
    if not value.is_Matrix:
        return "a number"
    return "the identity matrix" if is_unsized(value) else "{} × {}".format(*value.shape)


def is_unsized(value: sp.Expr) -> bool:
    return bool(value.is_Matrix and value.rows == ANY_SIZE)


def sized(value: sp.Expr, size: sp.Expr) -> sp.Expr:
    return value.xreplace({ANY_SIZE: size}) if is_unsized(value) else value


def add(terms: Sequence[sp.Expr]) -> sp.Expr:
    matrices = [term for term in terms if term.is_Matrix]
    if not matrices:
        return build(sp.Add, *terms)
    first = next((matrix for matrix in matrices if not is_unsized(matrix)), matrices[0])
    fitted = [sized(term, first.rows) for term in terms if term != 0]
    for term in fitted:
        if not term.is_Matrix or term.shape != first.shape:
            hint = " Is an I missing?" if not term.is_Matrix and first.rows == first.cols else ""
            raise Refused(
                f"These cannot be added: one is {described(first)}, "
                f"and another is {described(term)}.{hint}"
            )
    return sp.MatAdd(*fitted) if len(fitted) > 1 else fitted[0]


def multiply(factors: Sequence[sp.Expr]) -> sp.Expr:
    numbers: list[sp.Expr] = []
    chain: list[sp.Expr] = []
    for factor in (part for f in factors for part in (f.args if f.is_MatMul else [f])):
        if not factor.is_Matrix:
            numbers.append(factor)
            continue
        if chain and is_unsized(chain[-1]):
            chain = [sized(matrix, factor.rows) for matrix in chain]
        chain.append(sized(factor, chain[-1].cols) if chain else factor)
        # The end of the chain may be a number, as wᵀx is in x wᵀx and in X wᵀx.
        start = len(chain) - 1
        while start and chain[start - 1].cols == chain[start].rows != 1:
            start -= 1
        if chain[start].rows == chain[-1].cols == 1:
            numbers.append(scalar(_product(chain[start:])))
            del chain[start:]
    coefficient = build(sp.Mul, *numbers)
    return _product([coefficient] * (coefficient != 1) + chain) if chain else coefficient


def _product(factors: list[sp.Expr]) -> sp.Expr:
    matrices = [factor for factor in factors if factor.is_Matrix]
    for left, right in pairwise(matrices):
        if left.cols != right.rows:
            fixable = left.rows == right.rows or left.cols == right.cols
            hint = "Is a transpose missing?" if fixable else "Are they in the right order?"
            raise Refused(
                f"These cannot be multiplied: {described(left)} times {described(right)}. {hint}"
            )
    return sp.MatMul(*factors) if len(factors) > 1 else factors[0]


def reciprocal(value: sp.Expr) -> sp.Expr:
    if value.is_Matrix:
        raise Refused("One cannot divide by a matrix. Multiply by its inverse, as in A^-1 b.")
    return build(sp.Pow, value, sp.S.NegativeOne)


def transpose(value: sp.Expr) -> sp.Expr:
    return sp.Transpose(value) if value.is_Matrix else value


def squared_length(value: sp.Expr) -> sp.Expr:
    if not value.is_Matrix:
        return build(sp.Pow, value, sp.Integer(2))
    if 1 not in value.shape:
        raise Refused(f"Only a vector has a length, and this is {described(value)}.")
    return scalar(sp.MatMul(*[sp.Transpose(value), value][:: 1 if value.cols == 1 else -1]))


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if exponent.is_Matrix:
        raise Refused(f"An exponent must be a number, and this one is {described(exponent)}.")
    if base is sp.E:
        return build(sp.exp, exponent)
    if not base.is_Matrix:
        return build(sp.Pow, base, exponent)
    if base.cols == 1 and exponent == 2:
        return squared_length(base)
    require_square(base, "an inverse" if exponent == -1 else "powers")
    if not exponent.is_Integer:
        raise Refused("The power of a matrix must be a whole number.")
    return sp.Inverse(base) if exponent == -1 else build(sp.MatPow, base, exponent)


def one_by_one(formula: sp.Expr) -> sp.Expr:
    """A formula such as yᵀy − 2wᵀXᵀy as a 1 × 1 matrix, which `sp.diff` can differentiate by w.

    SymPy's derivative of a number by a matrix symbol is a silent 0.
    """
    formula = unfold(formula)
    if isinstance(formula, MatrixElement) and formula.parent.shape == (1, 1):
        return formula.parent
    if not formula.has(sp.MatrixSymbol):
        return formula * sp.Identity(1)
    if formula.is_Add:
        return sp.MatAdd(*map(one_by_one, formula.args))
    varying = [factor for factor in formula.args if factor.has(sp.MatrixSymbol)]
    if formula.is_Mul and len(varying) == 1:
        return sp.Mul(*(f for f in formula.args if f not in varying)) * one_by_one(varying[0])
    raise Refused(f"{formula} is not a sum of matrix products. Differentiate by one entry, w_k.")


def require_square(value: sp.Expr, what: str) -> sp.Expr:
    if not value.is_Matrix or value.rows != value.cols:
        raise Refused(f"Only a square matrix has {what}, and this is {described(value)}.")
    return value
