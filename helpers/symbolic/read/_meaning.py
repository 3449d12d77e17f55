"""A tree to SymPy."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from .._domains import Chance, Simplex, domain_of
from .._entries import AsMatrix, Entry
from .._latex import textbook
from .._notation import Abbreviation, SimplexIntegral
from . import _arithmetic as arithmetic
from ._built_ins import built_in, entrywise
from ._functions import Function, substitute
from ._limits import MAX_DIGITS, Refused, require_tame
from ._lookup import Lookup
from ._names import TAGS
from ._scope import Range, Scope
from ._tokens import ReadError
from ._tree import Node, inside, open_end, subscript_letters
from ._words import CONSTANTS


class Meaning:
    """Gives each node its value, and keeps what the typed text left to the scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.names = Lookup(scope, self.value)
        self.shown: dict[Node, str] = {}  # LaTeX for limits that were filled in, and the like
        self.inverted: list[sp.Expr] = []

    def whole(self, tree: Node) -> sp.Expr:
        value = self.value(tree)
        with _placed(tree):
            require_tame(value)
        return value

    def value(self, node: Node) -> sp.Expr:
        with _placed(node):
            value = getattr(self, f"_{node.kind}")(node)
            return MatrixElement(value, 0, 0) if _is_one_by_one(value) else value

    def values(self, nodes: tuple[Node, ...]) -> list[sp.Expr]:
        return [self.value(node) for node in nodes]

    @contextmanager
    def binding(self, variables: dict[str, sp.Expr]) -> Iterator[None]:
        outer = self.names.local
        self.names.local = outer | variables
        yield
        self.names.local = outer

    # Numbers and names

    def _number(self, node: Node) -> sp.Expr:
        digits, _, exponent = node.text.lower().partition("e")
        if len(node.text) > MAX_DIGITS or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            raise Refused(f"This number has more than {MAX_DIGITS} digits.")
        return sp.Rational(*Fraction(node.text).as_integer_ratio())

    def _name(self, node: Node) -> sp.Expr:
        if node.text in CONSTANTS and node.text not in self.scope.stems:
            raise Refused("A constant can only be added to a whole side. For a factor, use ∝.")
        if (node.text, "", "") in self.scope.functions and not node.parts:
            try:
                return self.names.name(node)
            except Refused:
                raise Refused(f"{node.text} is a function: write {node.text}(…).") from None
        value = self.names.name(node)
        if not node.accent and not any(part.text in TAGS for part in node.parts):
            self.shown[node] = textbook(value)
        return value

    def _phrase(self, node: Node) -> sp.Expr:
        value = self.names.phrase(node)
        self.shown[node] = textbook(value)
        return value

    def _entry(self, node: Node) -> sp.Expr:
        matrix, *subscripts = node.parts
        if matrix.kind == "number" and matrix.text in ("0", "1") and len(subscripts) < 3:
            rows, columns, *_ = *map(self.names.size, subscripts), 1
            return (sp.OneMatrix if matrix.text == "1" else sp.ZeroMatrix)(rows, columns)
        return self.names.entry(self.value(matrix), tuple(subscripts))

    # Arithmetic

    def _group(self, node: Node) -> sp.Expr:
        return self.value(node.parts[0])

    def _terms(self, node: Node) -> sp.Expr:
        for position, term in enumerate(node.parts):
            loop = open_end(term)
            if loop and loop.kind != "derivative":
                self._require_inside(loop, node.parts[position + 1 :])
        return arithmetic.add(self.values(node.parts))

    def _require_inside(self, loop: Node, later: tuple[Node, ...]) -> None:
        limits, body = loop.parts
        own = [limits.parts[0].text] if limits.parts else list(subscript_letters(body))
        for term in later:
            for letter, index in subscript_letters(term).items():
                if letter in own and letter not in self.names.local:
                    sign = f"{loop.kind}_{letter}"
                    raise ReadError(
                        f"This {letter} is outside its {loop.kind}, which ends at the next + or −. "
                        f"Use brackets: {sign} (a + b), or ({sign} a) + b.",
                        index.at,
                    )

    def _minus(self, node: Node) -> sp.Expr:
        return arithmetic.multiply([sp.S.NegativeOne, self.value(node.parts[0])])

    def _factors(self, node: Node) -> sp.Expr:
        return arithmetic.multiply(self.values(node.parts))

    def _over(self, node: Node) -> sp.Expr:
        return arithmetic.reciprocal(self.value(node.parts[0]))

    def _frac(self, node: Node) -> sp.Expr:
        above, below = self.values(node.parts)
        return arithmetic.multiply([above, arithmetic.reciprocal(below)])

    def _power(self, node: Node) -> sp.Expr:
        base, exponent = node.parts
        raised = inside(exponent)
        is_two = (raised.kind, raised.text) == ("number", "2")
        if is_two and base.kind == "name" and (square := self.names.square(base)) is not None:
            self.shown[node] = textbook(square)
            return square
        value = self.value(base)
        is_t = raised.text == "T" and (value.is_Matrix or "T" not in self.scope.stems)
        if raised.is_letter and (is_t or raised.text == "top"):
            self.shown[exponent] = r"\mathsf{T}"
            return arithmetic.transpose(value)
        if value.is_Matrix and raised.text.startswith("t") and raised.text not in self.scope.stems:
            raise ReadError("A transpose is written with a capital, as in X^T.", raised.at)
        if is_two and value.is_Matrix and value.cols == 1:
            self.shown[node] = "norm"
        return self._raise(value, self.value(exponent))

    def _raise(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        result = arithmetic.power(base, exponent)
        if base.is_Matrix and exponent.is_negative:
            self.inverted.append(base)
        return result

    def _prime(self, node: Node) -> sp.Expr:
        value = self.value(node.parts[0])
        if not value.is_Matrix:
            raise Refused("A prime transposes a matrix. For a derivative, write d f / d x.")
        return arithmetic.transpose(value)

    # Functions

    def _function(self, node: Node) -> sp.Expr:
        arguments = self.values(node.parts)
        if node.text == "inv" and len(arguments) == 1:
            return self._raise(arguments[0], sp.S.NegativeOne)
        if (
            node.text == "log"
            and len(arguments) > 1
            and node.parts[1].at.start > node.parts[0].at.start
        ):
            raise Refused("log takes one value.")
        return built_in(node.text, arguments, self.scope.noise)

    def _call(self, node: Node) -> sp.Expr:
        name, *arguments = node.parts
        primes = 0
        while name.kind == "prime":
            name, primes = name.parts[0], primes + 1
        function = self.scope.functions.get(name.key)
        if primes and len(arguments) > 1:
            raise Refused("Say which variable this derivative is by, as in d f / d x.")
        if function is None:
            return self._with_own_symbols(name, arguments, primes)
        if not isinstance(function, Function):
            function = Function(
                function.name, _VARIABLES[: len(arguments)], function(*_VARIABLES[: len(arguments)])
            )
        values = [
            self._argument(a, p) for a, p in zip(arguments, function.parameters, strict=False)
        ]
        values += self.values(tuple(arguments[len(values) :]))
        if primes:
            slope = self._differentiate(function.body, [function.parameters[0]] * primes)
            function = Function(function.name + "'" * primes, function.parameters, slope)
        if len(values) == 1 and isinstance(function.parameters[0], sp.Symbol):
            return entrywise(function, values[0])
        return function(*values)

    def _argument(self, node: Node, parameter: sp.Expr) -> sp.Expr:
        outer, self.names.entrywise = self.names.entrywise, isinstance(parameter, sp.IndexedBase)
        if self.names.entrywise and any(map(self.scope.is_index, subscript_letters(node))):
            raise ReadError("This function takes whole arrays, with no index.", node.at)
        value = self.value(node)
        self.names.entrywise = outer
        return value

    def _with_own_symbols(self, name: Node, arguments: list[Node], primes: int) -> sp.Expr:
        """ℓ(μ, σ) is ℓ."""
        is_defined = isinstance(self.scope.plain.get(name.key), Abbreviation)
        if self.scope.has_phrases(name.text) and not is_defined:
            phrases = [n for n in self.scope.names() if n.startswith(f"{name.text}(")]
            raise Refused(f"This is not known here. Did you mean {' or '.join(phrases)}?")
        value = self.value(name)
        if not isinstance(value, Abbreviation):
            raise Refused(f"{name.text} is not a function, so it cannot take a list of values.")
        for argument in arguments:
            symbol = inside(argument.parts[0] if argument.kind == "power" else argument)
            if symbol.kind != "name" or not self.scope.is_own(symbol.text, value):
                raise ReadError(
                    f"Brackets after {name.text} can only list the symbols that it depends on. "
                    f"For a product, write {name.text} * (…).",
                    argument.at,
                )
            if argument.kind == "power" and inside(argument.parts[1]).text != "2":
                raise ReadError(f"{name.text} is not a function of this power.", argument.at)
        if primes:
            return self._differentiate(value, [self.value(arguments[0])] * primes)
        return value

    # Sums, products and integrals

    def _sum(self, node: Node) -> sp.Expr:
        limits, body = node.parts
        letter = limits.parts[0].text if limits.parts else self._implied_index(node)
        known = self.scope.plain.get((letter, "", ""))
        index = known if self.scope.is_index(letter) else sp.Symbol(letter, integer=True)
        ends = [] if limits.text == "≠" else self.values(limits.parts[1:])
        if any(end.is_Matrix or (end.is_integer is False and end.is_finite) for end in ends):
            raise Refused("The limits must be whole numbers.")
        names = self.names
        outer = names.sides.pop(index, []), names.extents.pop(index, [])
        with self.binding({letter: index}):
            term = self.value(body)
        sides, extents = names.sides[index], names.extents[index]
        names.sides[index], names.extents[index] = outer

        if len(ends) < 2:
            ends += self._range(index, sides, extents)[len(ends) :]
        low, high = ends
        for first, last in sides:
            is_other_size = len(limits.parts) < 3 and high != last
            if (low - first).is_negative or (last - high).is_negative or is_other_size:
                raise Refused(
                    f"Here {letter} runs from {low} to {high}, "
                    f"but what it subscripts counts from {first} to {last}."
                )
        self.shown[limits] = f"_{{{textbook(index)}={textbook(low)}}}^{{{textbook(high)}}}"
        if limits.text == "≠":
            return self._all_but_one(node, term, (index, low, high))
        if not term.is_Matrix:
            return (sp.Sum if node.kind == "sum" else sp.Product)(term, (index, low, high))
        if node.kind == "prod" or arithmetic.is_unsized(term):
            raise Refused(f"A {node.kind} cannot run over {arithmetic.described(term)} terms.")
        return AsMatrix(sp.Sum(term, (index, low, high)), *term.shape)

    _prod = _sum

    def _all_but_one(self, node: Node, term: sp.Expr, span: tuple[sp.Expr, ...]) -> sp.Expr:
        """Over k ≠ c: the whole sum less its term c, or the whole product over it."""
        limits, index = node.parts[0], span[0]
        other = self.value(limits.parts[1])
        if term.is_Matrix or other == index or self.scope.ranges.get(other) != span[1:]:
            raise Refused("To leave a term out, use numbers and another index of the same range.")
        self.shown[limits] = rf"_{{{textbook(index)} \ne {textbook(other)}}}"
        left_out = substitute(term, {index: other})
        if node.kind == "sum":
            return sp.Sum(term, span) - left_out
        return sp.Product(term, span) * arithmetic.reciprocal(left_out)

    def _implied_index(self, node: Node) -> str:
        """The i of a bare Σ xᵢ."""
        letters = [
            letter
            for letter in subscript_letters(node.parts[1])
            if self.scope.is_index(letter)
            or (letter in "ijk" and (letter, "", "") not in self.scope.plain)
        ]
        letters = [letter for letter in letters if letter not in self.names.local] or letters
        if not letters and len(set(self.scope.ranges.values())) == 1:
            if self.value(node.parts[1]).has(sp.MatrixExpr):  # NumPy's sum(x) is not N x
                raise Refused(f"Write the entries with their index, as in {node.kind}_i x_i.")
            letters = [next(iter(self.scope.ranges)).name]
        if len(letters) != 1:
            example = f"{node.kind}_{letters[0] if letters else 'i'}"
            raise Refused(f"Say which index this runs over, as in {example}.")
        return letters[0]

    def _range(self, index: sp.Symbol, sides: list[Range], extents: list[Range]) -> Range:
        if index in self.scope.ranges:
            return self.scope.ranges[index]
        ranges = set(sides + extents) or set(self.scope.ranges.values())
        if len(ranges) != 1:
            raise Refused(f"Say how far {index} runs, as in sum_{{{index}=1}}^N.")
        return ranges.pop()

    def _int(self, node: Node) -> sp.Expr:
        limits, body = node.parts
        name, *ends = limits.parts
        key = (name.text, "", "")
        array = self.scope.arrays.get(key) if name.is_letter else None
        if isinstance(array, sp.IndexedBase) and domain_of(array) is Simplex:
            if [inside(end).text for end in ends] not in ([], ["Delta"], ["0", "1"]):
                raise Refused(f"An integral over {name.text} runs over the whole simplex.")
            self.shown[limits] = r"_{\Delta}"
            return SimplexIntegral(self._number_from(body), array, array.shape[0])
        if not ends and name.is_letter and isinstance(self.scope.plain.get(key), Chance):
            self.shown[limits] = "_{0}^{1}"
            return sp.Integral(self._number_from(body), (self.value(name), 0, 1))
        if len(ends) != 2:
            raise Refused("Give this integral its limits, as in int_0^1 t^2 dt.")
        is_fresh = name.is_letter and key not in self.scope.plain
        variable = sp.Symbol(name.text, real=True) if is_fresh else self.value(name)
        if not isinstance(variable, sp.Symbol | sp.Indexed):
            raise ReadError("An integral runs over one number.", name.at)
        low, high = map(self._number_from, ends)
        with self.binding({name.text: variable} if is_fresh else {}):
            return sp.Integral(self._number_from(body), (variable, low, high))

    def _number_from(self, node: Node) -> sp.Expr:
        value = self.value(node)
        if value.is_Matrix:
            raise ReadError(
                f"A number is wanted, and this is {arithmetic.described(value)}.", node.at
            )
        return value

    # Derivatives

    def _derivative(self, node: Node) -> sp.Expr:
        limits, body = node.parts
        return self._differentiate(self.value(body), self.values(limits.parts))

    def _differentiate(self, function: sp.Expr, variables: list[sp.Expr]) -> sp.Expr:
        if any(variable.is_Matrix for variable in variables):
            return _gradient(function, variables)
        for variable in variables:
            # By the chain rule, d/d(σ²) is d/dσ over 2σ.
            base, exponent = variable.args if variable.is_Pow else (variable, sp.S.One)
            is_entry = isinstance(base, Entry) and isinstance(base.parent, sp.MatrixSymbol)
            if not (is_entry or isinstance(base, sp.Symbol | sp.Indexed)) or not exponent.is_Number:
                raise Refused("A derivative is taken by a variable or its power, not by a formula.")
            slope = sp.Derivative(function, base)
            slope = AsMatrix(slope, *function.shape) if function.is_Matrix else slope
            function = arithmetic.multiply([base ** (1 - exponent) / exponent, slope])
        return function


_VARIABLES = sp.symbols("u:9", cls=sp.Dummy, real=True)


def _gradient(function: sp.Expr, variables: list[sp.Expr]) -> sp.Expr:
    """A column, a row if it is taken by wᵀ, or the Hessian."""
    matrices = [v.arg if isinstance(v, sp.Transpose) else v for v in variables]
    if not all(isinstance(matrix, sp.MatrixSymbol) for matrix in matrices):
        raise Refused("A gradient is taken by a whole vector, such as w. Or take one entry, w_j.")
    inner = function.written if isinstance(function, AsMatrix) else None
    if isinstance(inner, sp.Derivative) and not inner.expr.is_Matrix:
        function, matrices = inner.expr, [*inner.variables, *matrices]
    if function.is_Matrix:
        raise Refused(
            "The layout of a vector's derivative by a vector is ambiguous. Take one entry."
        )
    first = matrices[0]
    if len(matrices) == 1:
        gradient = AsMatrix(sp.Derivative(function, first), *first.shape)
        return gradient if first == variables[0] else sp.Transpose(gradient)
    if matrices != [first, first] or first.cols != 1:
        raise Refused("This derivative has more than two indices. Take one entry.")
    return AsMatrix(sp.Derivative(function, first, 2), first.rows, first.rows)


def _is_one_by_one(value: sp.Expr) -> bool:
    return bool(value.is_Matrix and value.shape == (1, 1))


@contextmanager
def _placed(node: Node) -> Iterator[None]:
    try:
        yield
    except ReadError:
        raise
    except Refused as reason:
        raise ReadError(str(reason), node.at) from None
    except (ValueError, TypeError, ArithmeticError, IndexError, NotImplementedError) as reason:
        raise ReadError(f"SymPy cannot form this: {str(reason).strip()}", node.at) from None
