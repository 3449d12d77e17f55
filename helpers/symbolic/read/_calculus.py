"""The grammar of sums, products, integrals and derivatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from ._cursor import Cursor
from ._limits import MAX_ORDER
from ._names import ACCENTS
from ._tokens import CLOSING, OPENING, ReadError, Token
from ._tree import Node, bracketed, factors_of, joined, subscript_letters
from ._words import LOOPS


class Grammar(Cursor, ABC):
    """The rules that these call back into: a sum holds formulas, as a formula holds sums."""

    @abstractmethod
    def terms(self) -> Node: ...

    @abstractmethod
    def factors(self) -> Node: ...

    @abstractmethod
    def signed(self, read: Callable[[], Node]) -> Node: ...

    @abstractmethod
    def factor(self) -> Node: ...

    @abstractmethod
    def with_suffixes(self, node: Node, calls: bool = True) -> Node: ...

    @abstractmethod
    def atom(self) -> Node: ...

    @abstractmethod
    def name(self) -> Node: ...

    @abstractmethod
    def argument(self) -> Node: ...


def loop(parser: Grammar) -> Node:
    token = parser.take()
    left_out = _left_out(parser)
    indices, ends = (left_out[:1], left_out[1:]) if left_out else _loop_limits(parser, token)
    if not parser.starts_factor() and parser.next.text != "-":
        raise ReadError(f"Nothing follows this {LOOPS[token.text]}.", token)
    body, rest = _without_later_loops(parser.factors(), indices)
    for limits in [(index, *ends) for index in reversed(indices)] or [()]:
        body = Node(
            LOOPS[token.text], token, (Node("limits", token, limits, "≠" * bool(left_out)), body)
        )
    return joined("factors", [bracketed(body), *rest]) if rest else body


def _left_out(parser: Grammar) -> list[Node]:
    """The k and c of _{k ≠ c}."""
    for sign in (["≠"], ["!", "="]):
        tokens = [parser.ahead(n) for n in range(5 + len(sign))]
        mark, opening, index, *between, other, end = tokens
        is_braced = mark.text == "_" and OPENING.get(opening.text) == end.text
        is_letters = index.kind == other.kind == "name"
        if is_braced and is_letters and [token.text for token in between] == sign:
            parser.position += len(tokens)
            return [Node("name", token, text=token.text) for token in (index, other)]
    return []


def _loop_limits(parser: Grammar, token: Token) -> tuple[list[Node], list[Node]]:
    high = parser.atom() if parser.accept("^") else None
    indices: list[Node] = []
    low = None
    if parser.accept("_"):
        opening = parser.accept("{", "(")
        while parser.next.kind == "name" and (opening or not indices):
            indices.append(Node("name", parser.next, text=parser.take().text))
            parser.accept(",")
        if not indices:
            raise ReadError("An index is wanted here, as in sum_i or sum_{i=1}^N.", parser.next)
        if opening and parser.accept("="):
            low = parser.until(")", parser.terms)
            high = parser.until(")", parser.terms) if parser.accept("..") else high
        if opening:
            parser.close(opening, OPENING[opening.text])
        if not opening or parser.ahead(2).text == "^":
            low = parser.argument() if parser.accept("=") else low
    if high is None and parser.accept("^"):
        high = parser.atom()
    if high and not indices:
        raise ReadError("Name the index too, as in sum_{i=1}^N.", token)
    if high and not low:
        low = Node("number", token, text="1")
    return indices, [end for end in (low, high) if end]


def integral(parser: Grammar) -> Node:
    token = parser.take()
    ends = [parser.signed(parser.atom) for mark in "_^" if parser.accept(mark)]
    body = parser.until("d", parser.terms)
    if not parser.is_d(0):
        raise ReadError("This integral has no variable. End it with one, such as dt.", token)
    parser.take()
    return Node("int", token, (Node("limits", token, (_variable(parser), *ends)), body))


def fraction(parser: Grammar) -> Node:
    token = parser.take()
    if parser.is_bracketed_ds():
        return derivative(parser, braced=True)
    return Node("frac", token, (parser.argument(), parser.argument()))


def derivative(parser: Grammar, braced: bool = False) -> Node:
    opening = parser.take() if braced else None
    token = parser.take()
    order = _order(parser) if parser.accept("^") else 1
    body = None
    if opening:
        body = None if parser.next.text in CLOSING else parser.until(")", parser.terms)
        parser.close(opening, OPENING[opening.text])
        parser.accept("/")
    else:
        factors = []
        while not parser.accept("/"):
            parser.accept("*")
            factors.append(parser.factor())
        body = joined("factors", factors) if factors else None
    opening = parser.accept("{", "(")
    limits = Node("limits", token, _variables(parser, order))
    if opening:
        parser.close(opening, OPENING[opening.text])
    if body:
        return Node("derivative", token, (limits, body))
    return Node("derivative", token, (limits, parser.factors()), "operator")


def _order(parser: Grammar) -> int:
    token, order = parser.next, parser.argument()
    text = (order.parts[0] if order.kind == "group" else order).text
    if text not in map(str, range(1, MAX_ORDER + 1)):
        raise ReadError(f"The order of a derivative is a number up to {MAX_ORDER}.", token)
    return int(text)


def _variables(parser: Grammar, order: int) -> tuple[Node, ...]:
    """Under d², dσ² is σ twice. Under a plain d, it is the variable σ²."""
    variables: list[Node] = []
    while len(variables) < order:
        if not parser.accept("d", "partial"):
            raise ReadError(f"A derivative of order {order} needs as many variables.", parser.next)
        variable = _variable(parser)
        times = variable.parts[1] if variable.kind == "power" else variable
        times = times.parts[0] if times.kind == "group" else times
        if times.text in map(str, range(2, order - len(variables) + 1)):
            variables += [variable.parts[0]] * int(times.text)
        else:
            variables.append(variable)
    return tuple(variables)


def _variable(parser: Grammar) -> Node:
    is_letter = parser.next.kind == "name" and parser.next.text not in ACCENTS
    return parser.with_suffixes(parser.name() if is_letter else parser.atom(), calls=False)


def gradient(parser: Grammar) -> Node:
    token = parser.take()
    order = _order(parser) if parser.accept("^") else 1
    if not parser.accept("_"):
        raise ReadError("Say what the gradient is taken by, as in grad_w ell.", token)
    variable = parser.atom()
    order = _order(parser) if parser.accept("^") else order
    limits = Node("limits", token, (variable,) * order)
    return Node("derivative", token, (limits, parser.factors()), "operator")


def _without_later_loops(body: Node, indices: list[Node]) -> tuple[Node, tuple[Node, ...]]:
    """Πₖ aₖ / Πₖ bₖ is two products: a loop cannot hold another over the same index."""
    factors = factors_of(body)
    own = {index.text for index in indices} or set(subscript_letters(factors[0]))
    for n, factor in enumerate(factors):
        later = factor.parts[0] if factor.kind == "over" else factor
        later = later.parts[0] if later.kind == "factors" else later
        later = later.parts[0] if later.kind == "group" and later.at is later.parts[0].at else later
        if later.kind not in ("sum", "prod"):
            continue
        limits, inner = later.parts
        over = {limits.parts[0].text} if limits.parts else set(subscript_letters(inner))
        using = [m for m in range(n) if own & set(subscript_letters(factors[m]))]
        if using and over and over <= own:
            return joined("factors", factors[: using[-1] + 1]), factors[using[-1] + 1 :]
    return body, ()
