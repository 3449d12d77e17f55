"""Declarations of what a name may be: `i = 1..N`, `sigma > 0`, `X is N x M`."""

import re
from dataclasses import replace
from typing import Any

import sympy as sp

from .._domains import Binary, binary, positive_definite, probability, simplex
from ._functions import Noise
from ._limits import Refused
from ._meaning import Meaning
from ._names import Spelling, spell, typed_as
from ._parser import parse
from ._scope import Scope, indices_in
from ._tokens import ReadError, Token, outside_brackets

_KINDS = {
    "real": "|real|R|real number",
    "positive": "positive|> 0|positive real",
    "non-negative": "non - negative|nonnegative|>= 0",
    "whole": "whole|whole number|count|whole >= 0",
    "positive whole": "positive whole|positive whole number|positive integer|whole > 0|whole >= 1",
    "integer": "integer|Z",
    "probability": "probability|( 0 , 1 )",
    "binary": r"binary|0 or 1|\{ 0 , 1 \}|{ 0 , 1 }",
    "simplex": "simplex",
    "positive definite": "positive definite|symmetric positive definite",
    "function": "function",
}
_KIND_OF = {words: kind for kind, spellings in _KINDS.items() for words in spellings.split("|")}
_ASSUMPTIONS: dict[str, dict[str, bool]] = {
    "real": {"real": True},
    "positive": {"positive": True},
    "non-negative": {"nonnegative": True},
    "whole": {"integer": True, "nonnegative": True},
    "positive whole": {"integer": True, "positive": True},
    "integer": {"integer": True},
}
VERBS = ("is", "are", "in", "∈")
COMPARISONS = (">", ">=", "<", "<=")
_EXAMPLES = "mu is real; sigma > 0; 0 < p < 1; i = 1..N; x_i >= 0; X is N x M; S := sum_i x_i"


def declare_range(tokens: list[Token], scope: Scope) -> None:
    equals = next(n for n, token in enumerate(tokens) if token.text == "=")
    dots = next(n for n, token in enumerate(tokens) if token.text == "..")
    first = listed(tokens[equals + 1 : dots - (tokens[dots - 1].text == ",")], tokens[dots])
    low = _size(first[0], scope, tokens[dots])
    if len(first) > 1 and _size(first[1], scope, tokens[dots]) != low + 1:
        raise ReadError("An index goes up in steps of 1.", first[1][0])
    high = _size([token for token in tokens[dots + 1 :] if token.text != ","], scope, tokens[dots])
    for name in listed(tokens[:equals], tokens[equals]):
        spelling = one_name(name)
        if len(name) > 1:
            raise ReadError("An index is one letter.", name[0])
        require_new(scope.plain, spelling.key(), name[0])
        scope.add((sp.Symbol(spelling.stem, integer=True), low, high))


def declare_variables(tokens: list[Token], scope: Scope) -> None:
    texts = [token.text for token in tokens]
    if texts[:2] == ["0", "<"] and texts[-2:] == ["<", "1"] and len(texts) > 4:
        names, words = tokens[2:-2], [replace(tokens[-1], text="probability")]
    elif (
        texts[:2] in (["0", "<"], ["0", "<="]) and len(texts) > 2 and not {"<", "<="} & {*texts[2:]}
    ):
        names, words = tokens[2:], [replace(tokens[1], text=texts[1].replace("<", ">")), tokens[0]]
    else:
        starts = {*VERBS, *COMPARISONS, *(kind.split()[0] for kind in _KINDS)}
        verb = next((n for n, t in outside_brackets(tokens) if n and t.text in starts), len(tokens))
        names = tokens[:verb]
        words = [t for t in tokens[verb:] if t.text not in (*VERBS, "on", "the", "and", "an")]
        words = words[len(words) > 1 and words[0].text == "a" and words[1].text != "x" :]
    at = words[0] if words else tokens[-1]
    if words and words[0].text == "noise":
        return _declare_noise(names, words, scope)
    words, shape = _without_shape(words, scope)
    kind = _KIND_OF.get(" ".join(token.text for token in words))
    if kind is None:
        kinds = ", ".join(_KINDS)
        raise ReadError(f"A name can be > 0, >= 0, between 0 and 1, N x M, noise, or: {kinds}.", at)
    for name in listed(names, at):
        _declare_variable(name, kind, shape, scope)


def listed(tokens: list[Token], at: Token) -> list[list[Token]]:
    cuts = [n for n, token in outside_brackets(tokens) if token.text in (",", "and")]
    parts = [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    if not all(parts):
        raise ReadError("A name is missing here.", at)
    return parts


def one_name(tokens: list[Token]) -> Spelling:
    spelling = spell(tokens)
    if spelling is None:
        raise ReadError(f"One name is wanted here. Declarations look like: {_EXAMPLES}.", tokens[0])
    return spelling


def require_new(table: dict[Any, Any], key: Any, at: Token) -> None:
    if key in table:
        raise ReadError(f"{typed_as(key)} is declared already.", at)


def _size(tokens: list[Token], scope: Scope, at: Token) -> sp.Expr:
    """A size or a limit. A letter that is new here is a positive whole number."""
    if not tokens:
        raise ReadError("A size is missing here.", at)
    if len(tokens) == 1 or tokens[1].text in "+-":
        spelling = spell(tokens[:1])
        if spelling and spelling.key() not in scope.plain:
            scope.add(sp.Symbol(_symbol_name(spelling), integer=True, positive=True))
    size = Meaning(scope).whole(parse(tokens, scope))
    if size.is_Matrix or not size.is_integer:
        raise ReadError("A size must be a whole number. Leave its letter undeclared.", tokens[0])
    return size


def _without_shape(words: list[Token], scope: Scope) -> tuple[list[Token], list[sp.Expr]]:
    """Take `N x M`, `NxM` or `R^{N × M}` out of a description."""
    spaced = []
    for token in words:
        glued = re.fullmatch(r"([A-Za-z]?)(x)([A-Za-z]?)", token.text)
        spaced += (
            [replace(token, text=t) for t in filter(None, glued.groups())] if glued else [token]
        )
    if [token.text for token in spaced[:2]] == ["R", "^"]:
        spaced = [token for token in spaced[2:] if token.text not in "{}()"]
        if len(spaced) == 1:
            return [], [_size(spaced, scope, words[0]), sp.S.One]
    times = next((n for n, t in enumerate(spaced) if n and t.text in ("x", "×", "by")), None)
    if times is None:
        return words, []
    shape = [_size(spaced[n : n + 1], scope, spaced[times]) for n in (times - 1, times + 1)]
    if not all(side.is_positive for side in shape):
        raise ReadError("A size must be at least 1.", spaced[times])
    others = spaced[: times - 1] + spaced[times + 2 :]
    return [token for token in others if token.text not in (",", "matrix", "vector")], shape


def _symbol_name(spelling: Spelling, indices: int = 0) -> str:
    """sigma and w_0, as one would name them in SymPy."""
    if spelling.brackets:
        return spelling.latex()
    subscripts = spelling.subscripts[: len(spelling.subscripts) - indices]
    if spelling.accent or not spelling.stem.isalpha():
        return replace(spelling, subscripts=subscripts).latex()
    return "_".join(filter(None, [spelling.stem, "".join(subscripts)]))


def _indices(name: list[Token], spelling: Spelling, scope: Scope) -> list[sp.Symbol]:
    running = {index.name: index for index in scope.ranges}
    loose = [s for s in indices_in(spelling, [*running, "i", "j", "k"]) if s not in running]
    if loose and (loose[0], "", "") not in scope.plain:
        raise ReadError(f"Say how far {loose[0]} runs, as in {loose[0]} = 1..N.", name[-1])
    indices = [running[letter] for letter in indices_in(spelling, running)]
    if indices and spelling.brackets:
        raise ReadError("Define this name with :=, or declare a plain array such as q_i.", name[0])
    return indices


def _declare_variable(name: list[Token], kind: str, shape: list[sp.Expr], scope: Scope) -> None:
    spelling = one_name(name)
    if spelling.squared and kind == "positive":  # σ² > 0 brings in σ
        spelling = replace(spelling, squared=False)
    indices = _indices(name, spelling, scope)
    key, label = spelling.key(len(indices)), _symbol_name(spelling, len(indices))
    if spelling.squared or (indices and shape):
        raise ReadError("Declare a plain name here. Row i of a matrix X is then x_i.", name[0])
    if kind == "function":
        require_new(scope.functions, key, name[0])
        return scope.add(sp.Function(label))
    is_size = getattr(scope.plain.get(key), "is_integer", False) and scope.plain[key].is_positive
    if is_size and not (indices or shape or spelling.brackets) and kind in _ASSUMPTIONS:
        return None
    if not spelling.brackets:
        require_new(scope.arrays if indices else scope.plain, key, name[0])
    if shape:
        return scope.add(_matrix(label, kind, *shape))
    if not indices:
        return scope.add(_symbol(label, kind))
    array = _array(label, kind, [scope.ranges[index] for index in indices])
    scope.add(array)
    return scope.add(array[tuple(indices)])


def _symbol(name: str, kind: str) -> sp.Symbol:
    if kind == "probability":
        return probability(name)
    if kind == "binary":
        return Binary(name, integer=True, nonnegative=True)
    if kind not in _ASSUMPTIONS:
        example = f"{name}_k is simplex" if kind == "simplex" else f"{name} is M x M {kind}"
        raise Refused(f"A single number cannot be {kind}. Write, for example, {example}.")
    return sp.Symbol(name, **_ASSUMPTIONS[kind])


def _array(name: str, kind: str, ranges: list[tuple[sp.Expr, sp.Expr]]) -> sp.IndexedBase:
    if kind in _ASSUMPTIONS:
        return sp.IndexedBase(name, **_ASSUMPTIONS[kind])
    if kind != "simplex":
        return sp.IndexedBase(_symbol(name, kind))
    if len(ranges) > 1 or ranges[0][0] != 1:
        raise Refused("A simplex has one index, which counts from 1.")
    return simplex(name, ranges[0][1])


def _matrix(name: str, kind: str, rows: sp.Expr, columns: sp.Expr) -> sp.MatrixSymbol:
    if kind == "real":
        return sp.MatrixSymbol(name, rows, columns)
    if kind == "binary" and columns == 1:
        return binary(name, rows)
    if kind == "positive definite" and rows == columns:
        return positive_definite(name, rows)
    raise Refused(
        "A matrix can be real, a binary column, or square and positive definite. "
        f"For other entries declare an array, as in {name}_i > 0."
    )


def _declare_noise(names: list[Token], words: list[Token], scope: Scope) -> None:
    texts = [token.text for token in words]
    spelling = one_name(names)
    indices = _indices(names, spelling, scope)
    if texts[1:3] not in (["with", "variance"], ["with", "sd"]) or not indices or len(words) < 4:
        raise ReadError("Declare noise as: epsilon_i is noise with variance sigma^2.", words[0])
    if scope.noise:
        raise ReadError("Only one noise can be declared.", words[0])
    require_new(scope.arrays, spelling.key(len(indices)), names[0])
    spread = Meaning(scope).whole(parse(words[3:], scope))
    if spread.is_Matrix or not spread.is_nonnegative:
        raise ReadError("This must be declared positive first.", words[3])
    array = sp.IndexedBase(_symbol_name(spelling, len(indices)), real=True)
    scope.add(array)
    scope.add(array[tuple(indices)])
    scope.add(Noise(array, sp.sqrt(spread) if texts[2] == "variance" else spread))
