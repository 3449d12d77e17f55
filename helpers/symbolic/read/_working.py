"""One formula, or a whole working: its lines, and the sides of each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import sympy as sp

from .._entries import AsMatrix
from .._latex import textbook
from ._arithmetic import ANY_SIZE, is_unsized, sized
from ._definitions import definition
from ._functions import Function
from ._lines import ARROWS, RELATIONS, logical_lines, unpunctuated
from ._meaning import Meaning
from ._parser import parse
from ._scope import Scope
from ._tokens import ReadError, Token, outside_brackets, place
from ._tree import Node, joined, other_readings
from ._typeset import typeset
from ._words import CONSTANTS

_HOW_TO_DEFINE = " To give a formula a name of your own, write := in place of =."


@dataclass(frozen=True)
class Side:
    relation: str | None  # the sign before it: "=", "∝", or "!=" for "is set equal to"
    expression: sp.Expr
    plus_const: bool
    latex: str  # as read
    inverted: tuple[sp.Expr, ...] = ()
    _source: tuple[Node, Scope] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def alternatives(self) -> tuple[sp.Expr, ...]:
        """What it would be if a fraction, a sum or a logarithm reached more or less far."""
        if self._source is None:
            return ()
        tree, scope = self._source
        values = []
        for reading in other_readings(tree):
            with suppress(ReadError):
                values.append(Meaning(scope).whole(reading))
        return tuple(
            v for v in dict.fromkeys(values) if v != self.expression and not v.has(ANY_SIZE)
        )


@dataclass(frozen=True)
class Line:
    number: int  # counting only lines with mathematics
    text: str
    comment: str
    error: ReadError | None
    arrow: str | None
    sides: tuple[Side, ...]  # none if there is an error


def read_math(text: str, known: Iterable[Any] | Scope) -> sp.Expr:
    """One formula, typed in LaTeX, plain text or Unicode, as a SymPy expression.

    `known` lists all that it may name: see `declare`. What cannot be read raises a ValueError
    that points at the place.
    """
    scope = known if isinstance(known, Scope) else Scope(known)
    lines = logical_lines(text)
    if not lines:
        raise ReadError("There is no formula here.", place("", 1))
    if len(lines) > 1:
        raise ReadError("One formula is wanted, and a second starts here.", lines[1].tokens[0])
    value = Meaning(scope).whole(parse(lines[0].tokens, scope))
    value = _fitted(value, None, scope, lines[0].tokens[0])
    is_gradient = isinstance(value, AsMatrix) and isinstance(value.written, sp.Derivative)
    return value.written if is_gradient else value


def read_working(text: str, known: Iterable[Any] | Scope) -> list[Line]:
    """The lines of a working. One that cannot be read holds its error, and the rest are read."""
    scope = Scope(known)  # a copy, since the working may define names of its own
    try:
        typed = logical_lines(text)
    except ReadError as error:
        return [Line(1, error.source[:80], "", error, None, ())]
    lines: list[Line] = []
    for number, line in enumerate(typed, 1):
        statements = list(_split(line.tokens, ARROWS))
        for position, (arrow, tokens) in enumerate(statements, 1):
            comment = line.comment if position == len(statements) else ""
            read = Line(number, line.text, comment, None, arrow.text if arrow else None, ())
            before = lines[-1].sides[-1:] if lines else ()
            try:
                lines.append(replace(read, sides=_sides(arrow, tokens, before, scope)))
            except ReadError as error:
                if _names_something(tokens, error):
                    error.message = error.message.partition(" Did you")[0] + _HOW_TO_DEFINE
                lines.append(replace(read, error=_in_full(error, text)))
    return lines


def _names_something(tokens: list[Token], error: ReadError) -> bool:
    """Whether the fault is the new name of a line such as S = …, or w_i = …."""
    texts = [token.text for token in tokens[:4]]
    is_first = bool(tokens) and (error.line, error.column) == (tokens[0].line, tokens[0].start + 1)
    is_alone = texts[1:2] == ["="] or texts[1::2] == ["_", "="]
    return is_first and is_alone and "not known here" in error.message


def _in_full(error: ReadError, text: str) -> ReadError:
    error.source = text.splitlines()[error.line - 1]
    return error.with_traceback(None)


def _split(
    tokens: list[Token], signs: tuple[str, ...]
) -> Iterator[tuple[Token | None, list[Token]]]:
    """The stretches between the signs, each with the sign before it."""
    sign, start = None, 0
    for position, token in outside_brackets(tokens):
        if token.text in signs and not _is_a_limit(tokens, position):
            if position:
                yield sign, tokens[start:position]
            sign, start = token, position + 1
    yield sign, tokens[start:]


def _is_a_limit(tokens: list[Token], position: int) -> bool:
    """The = of sum_i=1^N."""
    texts = [token.text for token in tokens[max(position - 3, 0) : position + 3]]
    return (
        len(texts) == 6 and texts[0] in ("sum", "prod", "Sigma", "Pi") and texts[1::2] == [*"_=^"]
    )


def _sides(
    arrow: Token | None, tokens: list[Token], before: tuple[Side, ...], scope: Scope
) -> tuple[Side, ...]:
    if any(token.text == ":=" for token in tokens):
        return _defined(tokens, scope)
    sides, places = [], []
    for relation, part in _split(tokens, RELATIONS):
        if not (part := unpunctuated(part)):
            sign = relation or arrow or tokens[0]
            raise ReadError(f"Something is missing beside this {sign.typed}.", sign)
        sides.append(_side(relation.text if relation else None, part, scope))
        places.append(part[0])
    neighbours = [*sides, *(before if sides[0].relation else ())]
    matrices = [side.expression for side in neighbours if side.expression.is_Matrix]
    like = next((matrix for matrix in matrices if not is_unsized(matrix)), None)
    return tuple(
        replace(side, expression=_fitted(side.expression, like, scope, at))
        for side, at in zip(sides, places, strict=True)
    )


def _side(relation: str | None, tokens: list[Token], scope: Scope) -> Side:
    tree = parse(tokens, scope)
    terms = tree.parts if tree.kind == "terms" else (tree,)
    kept = [term for term in terms if not _is_constant(term, scope)]
    if not kept:
        return Side(relation, sp.S.Zero, True, r"\text{const}")
    plus_const = len(kept) < len(terms)
    tree, meaning = joined("terms", kept), Meaning(scope)
    expression = meaning.whole(tree)
    latex = typeset(tree, meaning.shown) + r" + \text{const}" * plus_const
    return Side(relation, expression, plus_const, latex, tuple(meaning.inverted), (tree, scope))


def _is_constant(term: Node, scope: Scope) -> bool:
    while term.kind in ("minus", "prime") or (term.kind, term.text) == ("group", "{"):
        term = term.parts[0]
    is_named_so = term.kind == "name" and term.text in (*CONSTANTS, "C")
    is_numbered = all(part.kind == "number" for part in term.parts)
    return is_named_so and is_numbered and term.text not in scope.stems


def _defined(tokens: list[Token], scope: Scope) -> tuple[Side, ...]:
    """`S := …` names a formula for the rest of the working, and reads as S = …."""
    thing, latex = definition(tokens, scope)
    name = thing(*thing.parameters) if isinstance(thing, Function) else thing
    return Side(None, name, False, textbook(name)), Side("=", name.body, False, latex)


def _fitted(value: sp.Expr, like: sp.Expr | None, scope: Scope, at: Token) -> sp.Expr:
    """0 and I take their size from the other side."""
    if like is not None:
        value = sp.ZeroMatrix(*like.shape) if value == 0 else sized(value, like.rows)
    if not value.has(ANY_SIZE):
        return value
    matrices = [m for m in scope.plain.values() if m.is_Matrix]
    sizes = {side for matrix in matrices for side in matrix.shape} - {1}
    if len(sizes) != 1:
        raise ReadError("Nothing here says how large I is. Write its size, as in I_M.", at)
    return value.xreplace({ANY_SIZE: sizes.pop()})
