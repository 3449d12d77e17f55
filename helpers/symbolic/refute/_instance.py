"""The exact value of an expression, once every size and symbol has a value.

Loops are run and matrices multiplied out. No rewrite rule is used, so this is a second opinion
on the prover.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from math import prod
from operator import add, mul
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from .._budget import Budget, GiveUp
from .._domains import array_of
from .._notation import Expectation, SimplexIntegral
from ._quadrature import definite_integral

MAX_BITS = 20_000
MAX_ARGUMENT = 2000

_NOT_FINITE = {sp.zoo, sp.nan, sp.oo, -sp.oo}
_ANY_ARGUMENT = (
    sp.Add, sp.Mul, sp.log, sp.Abs, sp.sign, sp.Max, sp.Min, sp.floor, sp.ceiling, sp.re, sp.im,
    sp.conjugate, sp.KroneckerDelta, sp.Heaviside, sp.Mod, sp.atan, sp.Rel,
    sp.And, sp.Or, sp.Not, sp.asin, sp.acos, sp.atanh, sp.DiracDelta,
)  # fmt: skip
_SMALL_ARGUMENT = (
    sp.exp, sp.gamma, sp.loggamma, sp.polygamma, sp.beta, sp.factorial, sp.binomial, sp.rf, sp.ff,
    sp.harmonic, sp.erf, sp.erfc, sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh,
)  # fmt: skip

Bound = Mapping[sp.Basic, sp.Expr]


class Undefined(GiveUp):
    """The expression has no value at this instance, as 1/x has none at 0."""


class OutsideMatrix(Exception):
    """A subscript asks for an entry that its matrix does not have."""


class Instance:
    """Evaluates expressions. `choose` gives each symbol or array entry its value when first met."""

    def __init__(self, choose: Callable[[sp.Basic], sp.Expr], budget: Budget) -> None:
        self.choose = choose
        self.budget = budget
        self.chosen: dict[sp.Basic, sp.Expr] = {}
        self.unknowns: set[sp.Dummy] = set()
        self.matrices: dict[object, sp.ImmutableMatrix] = {}
        self.strayed = False  # into a logarithm or a variable power of a negative number

    def value(self, part: sp.Basic, bound: Bound) -> Any:
        """A number or an explicit matrix. `bound` holds loop indices and other overrides."""
        self.budget.spend()
        if part.is_Matrix:
            # A loop over the entries of Xw would otherwise multiply it out once per entry.
            key = part, frozenset(item for item in bound.items() if part.has(array_of(item[0])))
            if key not in self.matrices:
                self.matrices[key] = self._matrix(part, bound)
            return self.matrices[key]
        result = self._scalar(part, bound)
        if result in _NOT_FINITE:
            raise Undefined(f"{part} has no finite value")
        if result.is_Rational and _bits(result) > MAX_BITS:
            raise GiveUp("its numbers grow too large")
        return result

    def _scalar(self, part: sp.Basic, bound: Bound) -> Any:
        match part:
            case sp.Symbol() | sp.Indexed() | MatrixElement(parent=sp.MatrixSymbol()):
                return self._look_up(self._variable(part, bound), bound)
            case MatrixElement():
                return self.value(part.parent, bound)[self._position(part, bound)]
            case sp.Sum() | sp.Product():
                return self._loop(part, bound)
            case sp.Derivative():
                return self._derivative(part, bound)
            case sp.Subs():
                point = zip(part.variables, part.point, strict=True)
                moved = {self._variable(v, bound): self.value(at, bound) for v, at in point}
                return self.value(part.expr, {**bound, **moved})
            case sp.Integral():
                return self._integral(part.function, part.limits, bound)
            case SimplexIntegral():
                return self._simplex(part, bound)
            case Expectation():
                return self._expectation(part, bound)
            case sp.Piecewise():
                branches = []  # several while the variable of a derivative or integral is open
                for branch, condition in part.args:
                    if (holds := self.value(condition, bound)) is not sp.false:
                        branches.append((self.value(branch, bound), holds))
                    if holds is sp.true:
                        break
                return sp.Piecewise(*branches) if branches else sp.nan
            case _ if part.is_Atom:
                return part
        arguments = [self.value(argument, bound) for argument in part.args]
        if isinstance(part, sp.log) or (part.is_Pow and not part.exp.is_Integer):
            self.strayed |= bool(arguments[0].is_Rational and arguments[0] < 0)
        match part:
            case sp.Pow():
                base, exponent = arguments
                numerator = exponent.p if exponent.is_Rational else _magnitude(exponent)
                effort = 1 if exponent.is_Integer else 8  # SymPy factorises what is under a root
                if abs(numerator) * max(_bits(base) * effort, 8) > MAX_BITS:
                    raise GiveUp("its numbers grow too large")
                return base**exponent
            case sp.Trace():
                return arguments[0].trace()
            case sp.Determinant():
                return self._determinant(arguments[0])
            case AppliedUndef():
                return self._look_up(part.func(*sp.symbols(f"u:{len(arguments)}")), {})(*arguments)
            case _ if isinstance(part, _SMALL_ARGUMENT):
                if max(map(_magnitude, arguments)) > MAX_ARGUMENT:
                    raise GiveUp("its numbers grow too large")
            case _ if not isinstance(part, _ANY_ARGUMENT):
                raise GiveUp(f"there is no way to evaluate {type(part).__name__}")
        return part.func(*arguments)

    def _matrix(self, part: sp.MatrixExpr, bound: Bound) -> sp.ImmutableMatrix:
        rows, columns = (self._integer(sp.S(side), bound) for side in part.shape)
        if min(rows, columns) < 1:
            raise Undefined(f"{part} is empty")
        self.budget.spend(rows * columns)

        def filled(entry: Callable[[sp.Integer, sp.Integer], sp.Expr]) -> sp.ImmutableMatrix:
            return sp.ImmutableMatrix(rows, columns, entry)

        match part:
            case sp.MatrixSymbol():
                return filled(lambda i, j: self._look_up(MatrixElement(part, i, j), bound))
            case sp.FunctionMatrix(lamda=sp.Lambda(variables=(a, b), expr=entry)):
                return filled(lambda i, j: self.value(entry, {**bound, a: i, b: j}))
            case sp.MatrixBase() | sp.Identity() | sp.ZeroMatrix() | sp.OneMatrix():
                return filled(lambda i, j: self.value(part[i, j], bound))
            case sp.BlockMatrix():
                blocks = [[self.value(b, bound) for b in row] for row in part.blocks.tolist()]
                return sp.BlockMatrix(blocks).as_explicit()
            case ElementwiseApplyFunction(function=sp.Lambda(variables=(a,), expr=entry)):
                inner = self.value(part.expr, bound)
                return filled(lambda i, j: self.value(entry, {**bound, a: inner[i, j]}))
        arguments = [self.value(argument, bound) for argument in part.args]
        match part:
            case sp.MatAdd():
                return reduce(add, arguments)
            case sp.MatMul():
                return reduce(mul, arguments)
            case sp.Transpose() | sp.Adjoint():
                return arguments[0].T
            case sp.HadamardProduct():
                return filled(lambda i, j: prod(factor[i, j] for factor in arguments))
            case sp.DiagMatrix():
                return filled(lambda i, j: arguments[0][i] * int(i == j))
            case sp.MatPow() if (power := self._integer(part.exp, bound)) in range(-20, 21):
                base = self._inverse(arguments[0]) if power < 0 else arguments[0]
                self.budget.spend(
                    abs(power) * rows**2 * (1 if _is_rational(base) else rows ** abs(power))
                )
                return reduce(mul, [base] * abs(power), sp.ImmutableMatrix.eye(rows))
        raise GiveUp(f"there is no way to evaluate {type(part).__name__}")

    def _determinant(self, matrix: sp.ImmutableMatrix) -> sp.Expr:
        self.budget.spend(matrix.rows**3 if _is_rational(matrix) else 8**matrix.rows)
        return matrix.det(method="domain-ge" if _is_rational(matrix) else "laplace")

    def _inverse(self, matrix: sp.ImmutableMatrix) -> sp.ImmutableMatrix:
        determinant = self._determinant(matrix)
        if determinant == 0:
            raise Undefined("a matrix has no inverse")
        return matrix.inv() if _is_rational(matrix) else matrix.adjugate("laplace") / determinant

    def _integer(self, part: sp.Expr, bound: Bound) -> int:
        value = self.value(part, bound)
        if not value.is_Integer:
            raise Undefined(f"{part} is not a whole number")
        return int(value)

    def _position(self, entry: MatrixElement, bound: Bound) -> tuple[int, ...]:
        position = tuple(self._integer(index, bound) for index in entry.indices)
        rows, columns = (self._integer(sp.S(side), bound) for side in entry.parent.shape)
        if position[0] not in range(rows) or position[1] not in range(columns):
            raise OutsideMatrix(f"{entry.parent} is {rows} × {columns} and has no entry {position}")
        return position

    def _variable(self, part: sp.Expr, bound: Bound) -> sp.Expr:
        """x[2] for x[i] when i is 2."""
        match part:
            case sp.Symbol():
                return part
            case sp.Indexed():
                return part.base[tuple(self._integer(index, bound) for index in part.indices)]
            case MatrixElement(parent=sp.MatrixSymbol()):
                return MatrixElement(part.parent, *self._position(part, bound))
        raise GiveUp(f"{part} is not a scalar variable")

    def _look_up(self, variable: sp.Expr, bound: Bound) -> sp.Expr:
        if variable in bound:
            return bound[variable]
        if isinstance(variable, sp.Indexed) and variable.base in bound:
            return bound[variable.base][variable.indices]
        if variable in self.unknowns:
            return variable
        if variable not in self.chosen:
            self.chosen[variable] = self.choose(variable)
        return self.chosen[variable]

    def _unknown(self) -> sp.Dummy:
        self.unknowns.add(unknown := sp.Dummy(real=True))
        return unknown

    def _loop(self, loop: sp.Sum | sp.Product, bound: Bound) -> Any:
        *inner, (index, low, high) = loop.limits
        body = loop.func(loop.function, *inner) if inner else loop.function
        if low.is_infinite or high.is_infinite or body.is_Matrix:
            raise GiveUp("an infinite series or a Product of matrices cannot be run")
        low, high = self._integer(low, bound), self._integer(high, bound)
        if high < low - 1:
            raise Undefined("a loop runs backwards")
        self.budget.spend(high - low + 1)
        terms = [self.value(body, {**bound, index: sp.Integer(i)}) for i in range(low, high + 1)]
        if sum(map(_bits, terms)) > 10 * MAX_BITS:
            raise GiveUp("its numbers grow too large")
        return sp.Add(*terms) if isinstance(loop, sp.Sum) else sp.Mul(*terms)

    def _derivative(self, derivative: sp.Derivative, bound: Bound) -> sp.Expr:
        steps = [(self._variable(v, bound), n) for v, n in derivative.variable_count]
        unknowns = {variable: self._unknown() for variable, _ in steps}
        result = self.value(derivative.expr, {**bound, **unknowns})
        for variable, order in steps:
            for _ in range(times := self._integer(order, bound)):
                self.budget.spend(8 * times * _nodes(result))
                result = result.diff(unknowns[variable])
        point = {u: self._look_up(v, bound) for v, u in unknowns.items()}
        # At a corner there is no derivative, though SymPy gives max(0, x) the slope 1/2 there.
        corners = [c.args[0] for c in result.atoms(sp.sign, sp.Heaviside, sp.DiracDelta)]
        corners += [c.lhs - c.rhs for c in result.atoms(sp.Rel)]
        if any(self.value(corner, point) == 0 for corner in corners):
            raise Undefined("a derivative is taken at a corner")
        return self.value(result, point)

    def _integral(self, function: sp.Expr, limits: Any, bound: Bound) -> sp.Expr:
        if not limits:
            return self.value(function, bound)
        *inner, (variable, *ends) = limits
        if len(ends) != 2:
            raise GiveUp("an integral without limits has no single value")
        t = self._unknown()
        integrand = self._integral(function, inner, {**bound, self._variable(variable, bound): t})
        low, high = (end if end.is_infinite else self.value(end, bound) for end in ends)
        return definite_integral(integrand, t, low, high, self.budget)

    def _simplex(self, integral: SimplexIntegral, bound: Bound) -> sp.Expr:
        function, theta, size = integral.args
        count = self._integer(size, bound)
        self.budget.spend(6 ** min(count, 20))
        free = [self._unknown() for _ in range(count - 1)]
        point = {theta[k]: t for k, t in enumerate([*free, sp.S.One - sum(free)], 1)}
        result = self.value(function, {**bound, **point})
        while free:
            t = free.pop()
            result = definite_integral(result, t, sp.S.Zero, sp.S.One - sum(free), self.budget)
        return result

    def _expectation(self, expectation: Expectation, bound: Bound) -> sp.Expr:
        function, noise, sigma = expectation.args
        spread = self.value(sigma, bound)
        open_noise = sp.IndexedBase(sp.Dummy(real=True))
        result = self.value(function, {**bound, noise: open_noise})
        entries = list(sp.ordered(e for e in result.atoms(sp.Indexed) if e.base == open_noise))
        self.budget.spend(2 ** min(len(entries), 20) * _nodes(result))
        # Noise that is −σ/2 or 2σ has the right mean and variance, and is lopsided on purpose:
        # a step that needs symmetry or a Gaussian fails on it.
        for entry in entries:
            usual, rare = (result.xreplace({entry: at}) for at in (-spread / 2, 2 * spread))
            result = (4 * usual + rare) / 5
        return result


def _nodes(expression: sp.Basic) -> int:
    return sum(1 for _ in sp.preorder_traversal(expression))


def _bits(value: sp.Basic) -> int:
    numbers = value.atoms(sp.Rational)
    return int(max((n.p.bit_length() + n.q.bit_length() for n in numbers), default=0))


def _magnitude(value: sp.Expr) -> Any:
    return abs(value.evalf(5)) if value.is_number else 0


def _is_rational(matrix: sp.ImmutableMatrix) -> bool:
    return all(entry.is_Rational for entry in matrix)
