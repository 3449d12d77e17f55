"""Proof by rewriting: bring the difference of two sides to a normal form, and see if it is 0."""

from collections import defaultdict

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from .._budget import REFUSALS, Budget, GiveUp
from .._claim import Claim
from .._notation import Expectation, SimplexIntegral
from . import _algebra as algebra
from . import _integrals as integrals
from . import _matrices as matrices
from ._algebra import factors, terms
from ._sums import Total, close_sum, open_sums, standard_index

STEPS = 15_000

_KEPT = (
    AppliedUndef, sp.KroneckerDelta, sp.Abs, sp.sign, sp.Max, sp.Min, sp.sin, sp.cos, sp.tan,
    sp.erf, sp.polygamma,
)  # fmt: skip


def prove(claim: Claim) -> bool:
    # Peeling off end terms multiplies the work, so it waits until the plain attempt has failed.
    for peel in (False, True):
        try:
            prover = _Prover(claim, peel)
            if prover.is_zero(prover.normal(prover.difference(*claim.sides))):
                return True
        except (GiveUp, *REFUSALS):
            return False
    return False


class _Prover:
    def __init__(self, claim: Claim, peel: bool) -> None:
        self.peel = peel
        self.budget = Budget(STEPS)
        self.known = {
            size: sp.Dummy(size.name, integer=True, positive=True) for size in claim.sizes
        }
        self.ranges = {i: tuple(map(self.normal, bounds)) for i, bounds in claim.ranges.items()}

    def difference(self, lhs: sp.Expr, rhs: sp.Expr) -> sp.Expr:
        """Left minus right. For matrices, one entry that stands for all of them."""
        shapes = {side.shape if side.is_Matrix else (1, 1) for side in (lhs, rhs) if side != 0}
        if len(shapes) > 1:
            raise GiveUp("the shapes differ")
        position = [
            0 if size == 1 else self._index(0, sp.S(size - 1)) for size in next(iter(shapes), ())
        ]
        lhs, rhs = (MatrixElement(s, *position) if s.is_Matrix else s for s in (lhs, rhs))
        return lhs - rhs

    def is_zero(self, difference: sp.Expr) -> bool:
        """Clear the denominators: of the whole or, failing that, under each summation sign."""
        if 0 in algebra.common_factor(difference, self.budget):
            return True
        bodies: dict[tuple[sp.Expr, ...], sp.Expr] = defaultdict(lambda: sp.S.Zero)
        for term in terms(difference):
            totals = [factor for factor in factors(term) if isinstance(factor, Total)]
            body, *limits = totals[0].args if len(totals) == 1 else (term,)
            shared = {limit[0]: standard_index(-1, place) for place, limit in enumerate(limits)}
            coefficient = term / totals[0] if limits else 1
            bodies[tuple(limit[1:] for limit in limits)] += coefficient * body.xreplace(shared)
        loose = bodies.pop((), 0)
        if not bodies:
            return False
        first = min(bodies, key=sp.default_sort_key)
        bodies[first] += loose / sp.prod(high - low + 1 for low, high in first)
        return all(0 in algebra.common_factor(self.normal(b), self.budget) for b in bodies.values())

    def normal(self, part: sp.Expr) -> sp.Expr:
        if part not in self.known:
            self.budget.spend()
            result = sp.sympify(self._rewrite(part))
            if result.has(sp.zoo, sp.nan, sp.oo, -sp.oo):
                raise GiveUp("a term is not finite")
            self.known[part] = result
        return self.known[part]

    def _rewrite(self, part: sp.Expr) -> sp.Expr:
        normal, budget = self.normal, self.budget
        match part:
            case _ if part.is_Matrix:
                raise GiveUp("a matrix stands where a number should")
            case sp.Indexed():
                return part.base[tuple(map(normal, part.indices))]
            case _ if part.is_Atom:
                return part
            case sp.Add():
                return sp.Add(*map(normal, part.args))
            case sp.Mul():
                product = algebra.multiply_out(sp.Mul(*map(normal, part.args)), budget)
                return sp.Add(*map(self._merge_indices, terms(product)))
            case sp.Pow():
                return algebra.power(normal(part.base), normal(part.exp), budget)
            case sp.exp():
                return algebra.exponential(normal(part.args[0]), budget)
            case sp.log():
                return algebra.logarithm(normal(part.args[0]), budget)
            case sp.gamma():
                return algebra.gamma_recurrence(normal(part.args[0]), budget)
            case sp.factorial(args=(n,)):
                return normal(sp.gamma(n + 1))
            case sp.binomial(args=(n, k)) if n.is_nonnegative:
                return normal(sp.gamma(n + 1) / sp.gamma(k + 1) / sp.gamma(n - k + 1))
            case sp.beta(args=(a, b)):
                return normal(sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b))
            case sp.loggamma(args=(a,)) if a.is_positive:
                return normal(sp.log(sp.gamma(a)))
            case sp.sinh() | sp.cosh() | sp.tanh():
                return normal(part.rewrite(sp.exp, deep=False))
            case sp.Sum() | sp.Product() | Total():
                return self._loop(part)
            case sp.Derivative():
                return self._derivative(part)
            case sp.Subs(variables=variables) if all(isinstance(v, sp.Symbol) for v in variables):
                matrices.require_visible(part.expr, *variables)
                # What is known of a variable, a sign or a range, need not hold at the point.
                point = [normal(at) for at in part.point]
                new = [sp.Dummy(real=at.is_real, positive=at.is_positive or None) for at in point]
                body = normal(part.expr.xreplace(dict(zip(variables, new, strict=True))))
                return normal(body.xreplace(dict(zip(new, point, strict=True))))
            case sp.Integral():
                return self._integral(part)
            case SimplexIntegral():
                return self._simplex(part)
            case Expectation():
                return self._expectation(part)
            case MatrixElement():
                return normal(matrices.entry(part.parent, part.i, part.j, budget))
            case sp.Trace(arg=matrix):
                i = sp.Dummy(integer=True)
                return normal(sp.Sum(MatrixElement(matrix, i, i), (i, 0, matrix.rows - 1)))
            case sp.Determinant():
                return matrices.opaque_determinant(part.arg, budget)
            case _ if isinstance(part, _KEPT):
                return part.func(*map(normal, part.args))
        raise GiveUp(f"there is no rule for {type(part).__name__}")

    def _merge_indices(self, term: sp.Expr) -> sp.Expr:
        """δᵢⱼ f(j) = δᵢⱼ f(i)."""
        for delta in factors(term):
            if isinstance(delta, sp.KroneckerDelta) and all(i.is_Symbol for i in delta.args):
                i, j = delta.args
                if (rest := term / delta).has(j):
                    return self.normal(delta * rest.xreplace({j: i}))
        return term

    def _index(self, low: sp.Expr | int, high: sp.Expr) -> sp.Dummy:
        index = sp.Dummy(integer=True)
        self.ranges[index] = (self.normal(sp.sympify(low)), self.normal(high))
        return index

    def _loop(self, loop: sp.Sum | sp.Product | Total) -> sp.Expr:
        """Σ(a + b) = Σa + Σb, and Πa = exp Σ log a."""
        function, *inner, (old, low, high) = loop.args
        matrices.require_visible(function, old)
        index = self._index(low, high)
        body = self.normal(
            (loop.func(function, *inner) if inner else function).xreplace({old: index})
        )
        if isinstance(loop, sp.Product):
            body = algebra.logarithm(body, self.budget, any_branch=True)
        total = sp.Add(*(self._sum(term, index) for term in terms(body)))
        return algebra.exponential(total, self.budget) if isinstance(loop, sp.Product) else total

    def _sum(self, term: sp.Expr, index: sp.Dummy) -> sp.Expr:
        """Σ c·a = c Σa, after the rules that remove the sum altogether."""
        low, high = self.ranges[index]
        constant = sp.Mul(*(factor for factor in factors(term) if not factor.has(index)))
        body = sp.Mul(*(factor for factor in factors(term) if factor.has(index)))
        if (high - low).is_Integer and high - low in range(-1, 12):
            total = self._terms_from(body, index, low, high)
        elif (
            body.is_polynomial(index)
            and body.free_symbols <= {index}
            and sp.degree(body, index) < 12
        ):
            total = self.normal(sp.summation(body, (index, low, high)))
        elif (total := self._delta(body, index)) is None and (
            total := self._ends(body, index)
        ) is None:
            body, limits = open_sums(body, index, self.budget)
            if any(end.has(index) for limit in limits for end in limit[1:]):
                raise GiveUp("there is no rule for a triangular sum")
            total = close_sum(body, [(index, low, high), *limits], self.budget)
        return algebra.multiply_out(constant * total, self.budget)

    def _terms_from(self, body: sp.Expr, index: sp.Dummy, low: sp.Expr, high: sp.Expr) -> sp.Expr:
        """A short sum written out. One that runs backwards counts negatively."""
        if (high - low + 1).is_negative:
            return -self._terms_from(body, index, high + 1, low - 1)
        self.budget.spend(int(high - low + 1) ** 2)
        return sp.Add(
            *(self.normal(body.xreplace({index: low + n})) for n in range(high - low + 1))
        )

    def _delta(self, body: sp.Expr, index: sp.Dummy) -> sp.Expr | None:
        """Σᵢ f(δᵢⱼ, i) = Σᵢ f(0, i) + f(1, j) − f(0, j), since δᵢⱼ is 1 only at i = j."""
        low, high = self.ranges[index]
        for delta in sp.ordered(body.atoms(sp.KroneckerDelta)):
            gap = delta.args[0] - delta.args[1]
            target = index - gap * gap.coeff(index)
            if gap.coeff(index) not in (1, -1) or target.has(index) or not target.is_integer:
                continue
            offset, symbol = target.as_coeff_Add()
            first, last = (offset + end for end in self.ranges.get(symbol, (symbol, symbol)))
            inside = (first - low).is_nonnegative and (high - last).is_nonnegative
            if inside or (low - last).is_positive or (first - high).is_positive:
                off, on = (body.xreplace({delta: value}) for value in (sp.S.Zero, sp.S.One))
                extra = (on - off).xreplace({index: target}) if inside else 0
                return self.normal(Total(off, sp.Tuple(index, low, high)) + extra)
        return None

    def _ends(self, body: sp.Expr, index: sp.Dummy) -> sp.Expr | None:
        """Shift x[i + 1] to x[i], then peel or add end terms until the sum runs from 1 to N."""
        if not self.peel:
            return None
        low, high = self.ranges[index]
        offsets = [i - index for entry in body.atoms(sp.Indexed) for i in entry.indices]
        shift = min((offset for offset in offsets if offset.is_Integer), default=0)
        low, high, body = low + shift, high + shift, body.xreplace({index: index - shift})
        first, last = low.as_coeff_Add()[1] + 1, high.as_coeff_Add()[1]
        if (shift, low, high) == (0, first, last):
            return None
        middle = self.normal(Total(body, sp.Tuple(index, first, last)))
        before = self._terms_from(body, index, low, first - 1)
        return before + middle + self._terms_from(body, index, last + 1, high)

    def _derivative(self, derivative: sp.Derivative) -> sp.Expr:
        """SymPy's own, taken once every matrix is written as entries."""
        result = self.normal(derivative.expr)
        for written, order in derivative.variable_count:
            matrices.require_visible(derivative.expr, written)
            variable = self.normal(written)
            if not (order.is_Integer and variable.is_Atom) or variable.is_integer:
                raise GiveUp("there is no rule for this derivative")
            for _ in range(order):
                self.budget.spend(max(int(order), 4) * (sp.count_ops(result) + 1))
                result = result.diff(variable)
                if result.has(sp.Derivative):
                    raise GiveUp("there is no rule for the derivative of an unknown function")
                result = self.normal(result)
        return result

    def _integral(self, integral: sp.Integral) -> sp.Expr:
        function, *inner, (old, *ends) = integral.args
        matrices.require_visible(function, old)
        if len(ends) != 2 or ends[0] != 0:
            raise GiveUp("not a Beta integral")
        upper = self.normal(ends[1])
        t = sp.Dummy(positive=True) if upper.is_positive else sp.Dummy(real=True)
        body = self.normal(
            (sp.Integral(function, *inner) if inner else function).xreplace({old: t})
        )
        return self.normal(sp.Add(*(integrals.beta(term, t, upper) for term in terms(body))))

    def _simplex(self, integral: SimplexIntegral) -> sp.Expr:
        function, theta, size = integral.args
        matrices.require_visible(function, theta)
        k = self._index(1, size)
        total = sp.S.Zero
        for term in terms(self.normal(function)):
            exponent = self.normal(theta[k] * term.diff(theta[k]) / term)
            total += integrals.dirichlet(term, theta, exponent + 1, (k, sp.S.One, size))
        return self.normal(total)

    def _expectation(self, expectation: Expectation) -> sp.Expr:
        """E passes through sums and constants."""
        function, noise, sigma = expectation.args
        matrices.require_visible(function, noise)
        total = sp.S.Zero
        for term in terms(self.normal(function)):
            body, limits = open_sums(term, noise, self.budget)
            mean = integrals.moment(body, noise, sigma)
            total += Total(mean, *(sp.Tuple(*limit) for limit in limits)) if limits else mean
        return self.normal(total)
