"""A scope from text: `sigma > 0; i = 1..N; X is N x M; r := y - Xw`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from .._domains import Binary, binary, positive_definite, probability, simplex
from .._entries import applied
from .._notation import assume, define
from ._arithmetic import ANY_SIZE
from ._functions import Function, Noise
from ._limits import Refused
from ._lines import logical_lines, physical_lines
from ._meaning import Meaning
from ._names import GREEK, Spelling, spell, typed_as
from ._parser import parse
from ._scope import Scope, indices_in, template
from ._tokens import ReadError, Token, outside_brackets
from ._tree import walk
from ._typeset import typeset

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
_VERBS = ("is", "are", "in", "∈")
_COMPARISONS = (">", ">=", "<", "<=")
_EXAMPLES = "mu is real; sigma > 0; 0 < p < 1; i = 1..N; x_i >= 0; X is N x M; S := sum_i x_i"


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
    unknown = getattr(known, "unknown", None)
    # Ranges come first, since they tell the index of x_i from the label of w_0.
    for tokens in sorted(statements, key=lambda s: (not _is_range(s)) + _names_unknown(s)):
        try:
            if _names_unknown(tokens):
                start = 2 if tokens[0].text == "solve" or tokens[1].text in (*_VERBS, ":") else 1
                things = tuple(_thing(name, scope) for name in _listed(tokens[start:], tokens[0]))
                unknown = things[0] if len(things) == 1 else things
            elif any(token.text == ":=" for token in tokens):
                definition(tokens, scope)
            elif _is_range(tokens):
                _declare_range(tokens, scope)
            else:
                _declare_variables(tokens, scope)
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


def definition(tokens: list[Token], scope: Scope) -> tuple[Any, str]:
    """Add `name := formula` to the scope. Gives the name, and the formula as it was read."""
    assumed = tokens[0].text == "assume"
    tokens = tokens[tokens[0].text in ("assume", "let", "define") :]
    sign = next(position for position, token in enumerate(tokens) if token.text == ":=")
    if sign in (0, len(tokens) - 1):
        raise ReadError("A definition has a name before its := and a formula after.", tokens[sign])
    spelling = _spelling(tokens[:sign])
    parameters = _parameter_names(spelling)
    if spelling.stem in ("p", "P") and scope.stems.issuperset(parameters):
        parameters = []  # p(w) and p(y) are two densities, not one function
    if parameters:
        spelling = replace(spelling, brackets=())

    inner = Scope(scope) if parameters else scope
    inner.stems.update(parameters)
    tree = parse(tokens[sign + 1 :], inner)
    subscripted = {node.text for node in walk(tree) if node.kind == "name" and node.parts}
    variables = {name: _parameter(name, name in subscripted, scope) for name in parameters}
    meaning = Meaning(inner)
    with meaning.binding({n: v for n, v in variables.items() if v not in scope.known}):
        body = meaning.whole(tree)
    if body.has(ANY_SIZE):
        raise ReadError("Nothing here says how large I is. Write its size, as in I_M.", tree.at)

    running = {s.name: s for s in body.free_symbols if s.is_Symbol and s.name in ("i", "j", "k")}
    running = {n: s for n, s in running.items() if s.is_integer and not s.is_nonnegative}
    running |= {index.name: index for index in scope.ranges}
    indices = indices_in(spelling, running)
    if parameters:
        thing = Function(spelling.latex(), list(variables.values()), body, assumed)
        table: dict[Any, Any] = scope.functions
    elif indices:
        at = [running[letter] for letter in indices]
        thing = applied(template(spelling, indices), body, *at, assumed=assumed)
        table = scope.arrays
    else:
        thing = (assume if assumed and not body.is_Matrix else define)(spelling.latex(), body)
        table = scope.plain
    if not spelling.brackets:
        _require_new(table, spelling.key(0 if parameters else len(indices)), tokens[0])
    scope.add(thing)
    return thing, typeset(tree, meaning.shown)


def _parameter_names(spelling: Spelling) -> list[str]:
    """The z of σ(z). Brackets that hold more than letters, as in p(y | w), are part of the name."""
    inner = spelling.brackets[1:-1]
    names, commas = [t.text for t in inner[::2]], {t.text for t in inner[1::2]}
    are_letters = all(name in GREEK or (len(name) == 1 and name.isalpha()) for name in names)
    return names if are_letters and commas <= {",", ";"} and len(set(names)) == len(names) else []


def _parameter(name: str, is_subscripted: bool, scope: Scope) -> sp.Expr:
    plain, array = scope.plain.get((name, "", "")), scope.arrays.get((name, "", ""))
    if isinstance(plain, sp.MatrixSymbol):
        return plain
    if isinstance(array, sp.IndexedBase) and (is_subscripted or plain is None):
        return array
    if isinstance(plain, sp.Symbol) and not (is_subscripted and name not in scope.labels):
        return plain
    if isinstance(plain, sp.Symbol) and any(k[0] == name and k[2] for k in scope.plain):
        return plain  # μ beside a known μ₀
    return (sp.IndexedBase if is_subscripted else sp.Symbol)(name, real=True)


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
    return "=" in texts and ".." in texts[texts.index("=") :][:5] and ":=" not in texts


def _names_unknown(tokens: list[Token]) -> bool:
    texts = [token.text for token in tokens[:2]]
    return len(tokens) > 1 and (texts[0] in ("unknown", "unknowns") or texts == ["solve", "for"])


def _is_declaration(tokens: list[Token]) -> bool:
    texts = {token.text for _, token in outside_brackets(tokens)}
    if ":=" in texts or _is_range(tokens) or _names_unknown(tokens):
        return True
    says_kind = texts & {*_VERBS, *_COMPARISONS, "real", "positive", "whole", "binary"}
    return bool(says_kind) and (";" in texts or "=" not in texts or ".." in texts)


def _listed(tokens: list[Token], at: Token) -> list[list[Token]]:
    cuts = [n for n, token in outside_brackets(tokens) if token.text in (",", "and")]
    parts = [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]
    if not all(parts):
        raise ReadError("A name is missing here.", at)
    return parts


def _spelling(tokens: list[Token]) -> Spelling:
    spelling = spell(tokens)
    if spelling is None:
        raise ReadError(f"One name is wanted here. Declarations look like: {_EXAMPLES}.", tokens[0])
    return spelling


def _require_new(table: dict[Any, Any], key: Any, at: Token) -> None:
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


def _declare_range(tokens: list[Token], scope: Scope) -> None:
    equals = next(n for n, token in enumerate(tokens) if token.text == "=")
    dots = next(n for n, token in enumerate(tokens) if token.text == "..")
    low = _size(
        _listed(tokens[equals + 1 : dots - (tokens[dots - 1].text == ",")], tokens[dots])[0],
        scope,
        tokens[dots],
    )
    high = _size([token for token in tokens[dots + 1 :] if token.text != ","], scope, tokens[dots])
    for name in _listed(tokens[:equals], tokens[equals]):
        spelling = _spelling(name)
        if len(name) > 1:
            raise ReadError("An index is one letter.", name[0])
        _require_new(scope.plain, spelling.key(), name[0])
        scope.add((sp.Symbol(spelling.stem, integer=True), low, high))


def _declare_variables(tokens: list[Token], scope: Scope) -> None:
    texts = [token.text for token in tokens]
    if texts[:2] == ["0", "<"] and texts[-2:] == ["<", "1"] and len(texts) > 4:
        names, words = tokens[2:-2], [replace(tokens[-1], text="probability")]
    elif (
        texts[:2] in (["0", "<"], ["0", "<="]) and len(texts) > 2 and not {"<", "<="} & {*texts[2:]}
    ):
        names, words = tokens[2:], [replace(tokens[1], text=texts[1].replace("<", ">")), tokens[0]]
    else:
        starts = {*_VERBS, *_COMPARISONS, *(kind.split()[0] for kind in _KINDS)}
        verb = next((n for n, t in outside_brackets(tokens) if n and t.text in starts), len(tokens))
        names = tokens[:verb]
        words = [t for t in tokens[verb:] if t.text not in (*_VERBS, "on", "the", "and", "an")]
        words = words[len(words) > 1 and words[0].text == "a" and words[1].text != "x" :]
    at = words[0] if words else tokens[-1]
    if words and words[0].text == "noise":
        return _declare_noise(names, words, scope)
    words, shape = _without_shape(words, scope)
    kind = _KIND_OF.get(" ".join(token.text for token in words))
    if kind is None:
        kinds = ", ".join(_KINDS)
        raise ReadError(f"A name can be > 0, >= 0, between 0 and 1, N x M, noise, or: {kinds}.", at)
    for name in _listed(names, at):
        _declare_variable(name, kind, shape, scope)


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
    spelling = _spelling(name)
    if spelling.squared and kind == "positive":  # σ² > 0 brings in σ
        spelling = replace(spelling, squared=False)
    indices = _indices(name, spelling, scope)
    key, label = spelling.key(len(indices)), _symbol_name(spelling, len(indices))
    if spelling.squared or (indices and shape):
        raise ReadError("Declare a plain name here. Row i of a matrix X is then x_i.", name[0])
    if kind == "function":
        _require_new(scope.functions, key, name[0])
        return scope.add(sp.Function(label))
    is_size = getattr(scope.plain.get(key), "is_integer", False) and scope.plain[key].is_positive
    if is_size and not (indices or shape or spelling.brackets) and kind in _ASSUMPTIONS:
        return None
    if not spelling.brackets:
        _require_new(scope.arrays if indices else scope.plain, key, name[0])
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
    spelling = _spelling(names)
    indices = _indices(names, spelling, scope)
    if texts[1:3] not in (["with", "variance"], ["with", "sd"]) or not indices or len(words) < 4:
        raise ReadError("Declare noise as: epsilon_i is noise with variance sigma^2.", words[0])
    if scope.noise:
        raise ReadError("Only one noise can be declared.", words[0])
    _require_new(scope.arrays, spelling.key(len(indices)), names[0])
    spread = Meaning(scope).whole(parse(words[3:], scope))
    if spread.is_Matrix or not spread.is_nonnegative:
        raise ReadError("This must be declared positive first.", words[3])
    array = sp.IndexedBase(_symbol_name(spelling, len(indices)), real=True)
    scope.add(array)
    scope.add(array[tuple(indices)])
    scope.add(Noise(array, sp.sqrt(spread) if texts[2] == "variance" else spread))
