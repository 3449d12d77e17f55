"""The blackboard notation that SymPy lacks: abbreviations, expectations and the simplex."""

from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from ._latex import aligned, note, textbook


class Abbreviation:
    """Prints as its name and means its body, which `subs` and `diff` reach through it."""

    args: tuple[sp.Expr, sp.Expr]
    status = "definition"
    is_name = True  # to the printer

    @property
    def body(self) -> sp.Expr:
        return self.args[1]

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return set(self.body.free_symbols)

    def sort_key(self, order: Any = None) -> Any:
        return self.args[0].sort_key(order)

    def _latex(self, printer: Any) -> str:
        return str(self.args[0].name)  # as typed: SymPy would regroup a symbol's subscripts

    _sympystr = _latex

    def _repr_latex_(self) -> str:
        return aligned([f"{textbook(self)} &:= {textbook(self.body)} && {note(self.status)}"])


class Named(Abbreviation, sp.Expr):
    is_commutative = True

    def _eval_derivative(self, variable: sp.Expr) -> sp.Expr:
        return self.body.diff(variable)


class Assumed(Named):
    status = "modelling assumption"


class NamedMatrix(Abbreviation, sp.MatrixExpr):
    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.body.rows, self.body.cols

    def _entry(self, row: sp.Expr, column: sp.Expr, **_: Any) -> sp.Expr:
        return MatrixElement(self, row, column)

    def doit(self, **_: Any) -> "NamedMatrix":
        # Every matrix product calls doit, which would rearrange the body behind the name.
        return self


class Expectation(sp.Expr):
    """`Expectation(f, noise, sigma)`: the mean of f over the entries of the array `noise`.

    The entries are independent, each with mean 0 and standard deviation `sigma`.
    """

    is_commutative = True
    place_in_product = 1  # printed after the coefficient, like a logarithm

    def _latex(self, printer: Any) -> str:
        return rf"\mathrm{{E}}\left[{printer._print(self.args[0])}\right]"


class SimplexIntegral(sp.Expr):
    """`SimplexIntegral(f, theta, K)`: f integrated over positive θ₁ … θ_K that sum to one."""

    is_commutative = True
    place_in_product = 3  # printed last, like any integral

    def _latex(self, printer: Any) -> str:
        integrand, theta, _ = map(printer._print, self.args)
        return rf"\int_{{\Delta}} {integrand} \, d{theta}"


def define(name: str, body: sp.Expr) -> sp.Expr:
    """An abbreviation for `body`. `name` is LaTeX."""
    body = sp.sympify(body, strict=True)
    return (NamedMatrix if body.is_Matrix else Named)(sp.Symbol(name), body)


def assume(name: str, body: sp.Expr) -> sp.Expr:
    """Like `define`, for a scalar that the model asserts. It is marked as an assumption."""
    return Assumed(sp.Symbol(name), sp.sympify(body, strict=True))


def unfold(expression: sp.Basic) -> sp.Expr:
    """`expression` in plain SymPy, with every abbreviation written out."""
    return expression.replace(
        lambda part: isinstance(part, Abbreviation), lambda part: unfold(part.body)
    )


def scalar(matrix: sp.MatrixExpr) -> sp.Expr:
    """The number inside a 1 × 1 matrix such as wᵀw, which SymPy will not add to a scalar."""
    if matrix.shape != (1, 1):
        raise ValueError(f"scalar() needs a 1 × 1 matrix, but {matrix} has shape {matrix.shape}.")
    return MatrixElement(matrix, 0, 0)
