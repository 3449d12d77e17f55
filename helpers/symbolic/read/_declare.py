"""A scope from text: `sigma > 0; i = 1..N; X is N x M; r := y - Xw`."""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from ._definitions import definition
from ._functions import Function
from ._limits import Refused
from ._lines import logical_lines, physical_lines
from ._meaning import Meaning
from ._names import spell
from ._parser import parse
from ._scope import Scope
from ._tokens import ReadError, Token, outside_brackets
from ._variables import COMPARISONS, VERBS, declare_range, declare_variables, listed


class Known(list[Any]):
    """A `known` list that also gives out what it holds: `N, x = known["N x"]`."""

    unknown: sp.Expr | tuple[sp.Expr, ...] | None = None

    def __getitem__(self, names: Any) -> Any:
        if not isinstance(names, str):
            return super().__getitem__(names)
        scope = Scope(self)
        parts = [names] if "(" in names else names.replace(",", " ").split()
        things = tuple(_thing(_all_tokens(part), scope) for part in parts)
        return things[0] if len(things) == 1 else things


def declare(text: str, known: Iterable[Any] = ()) -> Known:
    """The list `known`, from declarations such as `sigma > 0; i = 1..N; S := sum_i x_i`.

    They are separated by semicolons or lines, and add to what `known` already holds.
    `docs/notation.md` lists their forms.
    """
    scope = Scope(known)
    statements = [s for line in logical_lines(text) for s in _statements(line.tokens)]
    statements = [s[len(s) > 1 and s[0].text == "let" :] for s in statements]
    unknown = getattr(known, "unknown", None)
    # Ranges come first, since they tell the index of x_i from the label of w_0.
    for tokens in sorted(statements, key=lambda s: (not _is_range(s)) + _names_unknown(s)):
        try:
            if _names_unknown(tokens):
                start = 1 + any(token.text in (*VERBS, ":", "for") for token in tokens[1:2])
                things = tuple(_thing(name, scope) for name in listed(tokens[start:], tokens[0]))
                unknown = things[0] if len(things) == 1 else things
            elif any(token.text == ":=" for token in tokens):
                definition(tokens, scope)
            elif _is_range(tokens):
                declare_range(tokens, scope)
            else:
                declare_variables(tokens, scope)
        except Refused as reason:
            raise ReadError(str(reason), tokens[0]) from None
    declared = Known(scope.known)
    declared.unknown = unknown
    return declared


def split_declarations(text: str) -> tuple[Known, Any, str]:
    """The scope and the unknown that free work declares first, and the rest of its lines.

    The rest keeps its line numbers.
    """
    lines = logical_lines(text)
    rest = next((line for line in lines if not _is_declaration(line.tokens)), None)
    sources = text.splitlines()
    count = min(token.line for token in rest.tokens) - 1 if rest else len(sources)
    known = declare("\n".join(sources[:count]))
    return known, known.unknown, "\n" * count + "\n".join(sources[count:])


def _thing(tokens: list[Token], scope: Scope) -> Any:
    """What a name was declared as: the array for x, where a formula would make it a column."""
    spelling = spell(tokens)
    if spelling and not spelling.brackets:
        key = (scope.stem(spelling.stem), *spelling.key()[1:])
        for table in (scope.plain, scope.functions, scope.arrays):
            if isinstance(table.get(key), sp.Basic | Function | type):
                return table[key]
    return Meaning(scope).whole(parse(tokens, scope))


def _all_tokens(text: str) -> list[Token]:
    return [token for line in physical_lines(text) for token in line.tokens]


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    """Split at semicolons, and at a comma between two complete declarations."""
    start = 0
    for position, token in outside_brackets(tokens):
        so_far, rest = tokens[start:position], tokens[position + 1 :]
        texts = [t.text for t in so_far]
        is_half = texts.count("<") == 1 and texts[:1] == ["0"]  # 0 < p, q < 1
        is_half |= "=" in texts and (".." not in texts or texts[-1] == "..")  # i = 1, …, N
        stop = next((n for n, t in enumerate(rest) if t.text == ";"), len(rest))
        is_between = not is_half and _is_declaration(so_far) and _is_declaration(rest[:stop])
        if token.text == ";" or (token.text in (",", "and") and is_between):
            yield from [so_far] if so_far else []
            start = position + 1
    yield from [tokens[start:]] if tokens[start:] else []


def _is_range(tokens: list[Token]) -> bool:
    texts = [token.text for _, token in outside_brackets(tokens)]
    return "=" in texts and ".." in texts[texts.index("=") :][:8] and ":=" not in texts


def _names_unknown(tokens: list[Token]) -> bool:
    texts = [token.text for token in tokens[:2]]
    return texts[:1] in (["unknown"], ["unknowns"]) or texts == ["solve", "for"]


def _is_declaration(tokens: list[Token]) -> bool:
    texts = {token.text for _, token in outside_brackets(tokens)}
    if ":=" in texts or _is_range(tokens) or _names_unknown(tokens):
        return True
    says_kind = texts & {*VERBS, *COMPARISONS, "real", "positive", "whole", "binary"}
    return bool(says_kind) and (";" in texts or "=" not in texts or ".." in texts)
