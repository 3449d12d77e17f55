"""The list `known`, arranged for looking names up."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.function import UndefinedFunction

from .._entries import WithArguments, applied
from .._notation import Abbreviation, Assumed
from ._functions import Function, Noise, substitute
from ._names import Key, Spelling, pattern, spelling_of, typed_as

Range = tuple[sp.Expr, sp.Expr]

# Letters that look alike on paper. Each stands in for the other where only one is known.
_PAIRS = [("l", "ell"), *((s, "var" + s) for s in ("epsilon", "phi", "theta", "rho"))]
_LOOKALIKES = dict(_PAIRS) | {b: a for a, b in _PAIRS} | {"sigmoid": "sigma"}


@dataclass(frozen=True)
class Family:
    """A definition with free indices, such as pᵢ, which can be used at any other: pⱼ, p₁."""

    definition: sp.Expr
    template: str
    indices: tuple[sp.Symbol, ...]

    def __getitem__(self, at: tuple[sp.Expr, ...]) -> sp.Expr:
        if at == self.indices:
            return self.definition
        body = substitute(self.definition.body, dict(zip(self.indices, at, strict=True)))
        return applied(self.template, body, *at, assumed=isinstance(self.definition, Assumed))


class Scope:
    """Symbols, arrays, matrices, defined names, functions, noise, and ranges such as (i, 1, N).

    An entry such as x[i] says which index the array x runs over.
    """

    def __init__(self, known: "Iterable[Any] | Scope" = ()) -> None:
        self.known: list[Any] = []
        self.ranges: dict[sp.Symbol, Range] = {}
        self.plain: dict[Key, sp.Expr] = {}
        self.arrays: dict[Key, sp.IndexedBase | Family] = {}
        self.functions: dict[Key, Function | UndefinedFunction] = {}
        self.phrases: dict[tuple[Key, str], list[tuple[list[str], sp.Expr | Family]]] = {}
        self.slots: dict[sp.IndexedBase, tuple[sp.Expr, ...]] = {}
        self.noise: Noise | None = None
        self.stems: set[str] = set()
        self.labels: set[str] = set()

        if isinstance(known, str | sp.Basic) or not isinstance(known, Iterable | Scope):
            raise ValueError('`known` must be a list, such as [x, (i, 1, N)] or declare("x > 0").')
        things = list(known.known if isinstance(known, Scope) else known)
        for thing in sorted(things, key=lambda thing: not isinstance(thing, tuple | sp.Tuple)):
            self.add(thing)

    def add(self, thing: Any) -> None:
        match thing:
            case (
                tuple((sp.Symbol() as index, low, high))
                | sp.Tuple(args=(sp.Symbol() as index, low, high))
            ):
                self.ranges[index] = sp.sympify(low, strict=True), sp.sympify(high, strict=True)
                self._add_symbols(index, *self.ranges[index])
            case Noise():
                if self.noise not in (None, thing):
                    raise ValueError("`known` can hold only one noise.")
                self.noise = thing
                self._enter(self.arrays, thing.array.name, thing.array)
                self._add_symbols(sp.sympify(thing.sigma, strict=True))
            case Function() | UndefinedFunction():
                self._enter(self.functions, thing.name, thing)
            case sp.Indexed():
                self.slots[thing.base] = thing.indices
                self._enter(self.arrays, thing.base.name, thing.base)
            case sp.IndexedBase():
                self._enter(self.arrays, thing.name, thing)
            case Abbreviation() if thing.args[0].is_Symbol:
                self._add_definition(thing)
            case sp.MatrixSymbol():
                self._enter(self.plain, thing.name, thing)
                self._add_symbols(*thing.shape)
            case sp.Symbol():
                self._enter(self.plain, thing.name, thing)
            case _:
                raise ValueError(
                    f"`known` cannot hold {thing!r}. It takes symbols, arrays, matrix symbols, "
                    "defined names, functions, noise, and ranges such as (i, 1, N)."
                )
        self.known.append(thing)

    def stem(self, typed: str) -> str:
        other = _LOOKALIKES.get(typed, typed)
        return other if typed not in self.stems and other in self.stems else typed

    def is_index(self, letter: str) -> bool:
        symbol = self.plain.get((letter, "", ""))
        return isinstance(symbol, sp.Symbol) and self._runs(symbol)

    def has_phrases(self, stem: str) -> bool:
        return any(key[0] == stem for key, _ in self.phrases)

    def is_own(self, stem: str, definition: Any) -> bool:
        """Whether a definition depends on the symbol, matrix or array of this name."""
        things = self.plain.get((stem, "", "")), self.arrays.get((stem, "", ""))
        return any(isinstance(thing, sp.Basic) and definition.body.has(thing) for thing in things)

    def extents(self, array: sp.IndexedBase | Family) -> list[Range | None]:
        """The range of each subscript, as far as the scope says."""
        if isinstance(array, sp.IndexedBase) and array.shape and array not in self.slots:
            return [(sp.S.One, size) for size in array.shape]
        indices = array.indices if isinstance(array, Family) else self.slots.get(array, ())
        return [self.ranges.get(index) for index in indices]

    def names(self) -> list[str]:
        """Every name, as one would type it."""
        names = [typed_as(key) for key in self.plain]
        for key, array in self.arrays.items():
            indices = array.indices if isinstance(array, Family) else self.slots.get(array, "i")
            names.append(f"{typed_as(key)}_{''.join(map(str, indices))}")
        names += [f"{typed_as(key)}(…)" for key in self.functions]
        for (key, brackets), entries in self.phrases.items():
            names += [typed_as(key) + brackets.replace("#", "{}").format(*e[0]) for e in entries]
        return names

    def _runs(self, symbol: sp.Symbol) -> bool:
        return symbol in self.ranges or bool(symbol.is_integer and not symbol.is_nonnegative)

    def _add_symbols(self, *expressions: sp.Expr) -> None:
        """The N of a range or a shape is known without being listed."""
        for symbol in sp.ordered(sp.Tuple(*expressions).free_symbols):
            if isinstance(symbol, sp.Symbol):
                self._enter(self.plain, symbol.name, symbol)

    def _add_definition(self, definition: Any) -> None:
        name = sp.latex(definition)
        if (spelling := spelling_of(name)) is None:
            return  # A label such as xᵢᵀw is read as the formula that it is.
        if isinstance(definition, WithArguments):
            indices = definition.arguments
            if all(isinstance(index, sp.Symbol) and self._runs(index) for index in indices):
                family = Family(definition, definition.args[0].name, indices)
                return self._enter(self.arrays, name, family, len(indices))
            return self._enter(self.plain, name, definition)
        free = {s.name: s for s in definition.free_symbols if s.is_Symbol and self._runs(s)}
        if not (found := indices_in(spelling, free)):
            return self._enter(self.plain, name, definition)
        family = Family(definition, template(spelling, found), tuple(free[s] for s in found))
        self._enter(self.arrays, name, family, len(found))

    def _enter(self, table: dict[Key, Any], name: str, thing: Any, indices: int = 0) -> None:
        if (spelling := spelling_of(name)) is None:
            return
        key = spelling.key(0 if spelling.brackets else indices)
        self.stems.add(key[0])
        self.labels.add(key[2])
        if spelling.brackets:
            text, letters = pattern(spelling.brackets)
            self.phrases.setdefault((key, text), []).append(([t.text for t in letters], thing))
        elif table.setdefault(key, thing) != thing:
            raise ValueError(f"`known` holds two different things that are typed {typed_as(key)}.")


def indices_in(spelling: Spelling, candidates: Iterable[str]) -> list[str]:
    """The letters of a name that are running indices: the i of pᵢ, but not the 0 of α₀."""
    running = set(candidates)
    if spelling.brackets:
        letters = [token.text for token in pattern(spelling.brackets)[1]]
        return list(dict.fromkeys(letter for letter in letters if letter in running))
    found: list[str] = []
    for letter in reversed(spelling.subscripts):
        if letter not in running:
            break
        found.insert(0, letter)
    # The k that ends "peak" is no index.
    label = spelling.subscripts[: len(spelling.subscripts) - len(found)]
    return [] if len(label) > 1 and all(len(s) == 1 and s.isalpha() for s in label) else found


def template(spelling: Spelling, indices: list[str]) -> str:
    """The name's LaTeX, with #0, #1, … for its indices."""
    if not spelling.brackets:
        return spelling.latex(len(indices))
    latex = spelling.latex()
    for n, letter in enumerate(indices):
        latex = re.sub(rf"_(?:{letter}|\{{{letter}\}})(?![A-Za-z])", f"_{{#{n}}}", latex)
    return latex
