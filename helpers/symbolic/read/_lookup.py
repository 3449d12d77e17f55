"""What a name stands for. `x_i` may be an entry of an array, a row of X, or a name of its own."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any

import sympy as sp

from .._entries import Entry, Row
from .._latex import EACH
from .._notation import Abbreviation, NamedMatrix
from ._arithmetic import ANY_SIZE, described
from ._limits import Refused
from ._names import GREEK, TAGS, Key, Spelling, typed_as
from ._scope import Family, Range, Scope
from ._tree import Node
from ._words import BUILT_IN

_CONSTANTS = {"pi": sp.pi, "e": sp.E, "infty": sp.oo, "inf": sp.oo, "oo": sp.oo}
_PROSE = ("so", "then", "thus", "hence", "therefore", "since", "and", "or", "if", "for", "is")
_USUAL_INDICES = ("i", "j", "k")
_ROW, _COLUMN = sp.Dummy("a", integer=True), sp.Dummy("b", integer=True)


class Lookup:
    """The scope, and the indices and variables that the formula itself brings in."""

    def __init__(self, scope: Scope, value: Callable[[Node], sp.Expr]) -> None:
        self.scope = scope
        self.value = value
        self.local: dict[str, sp.Expr] = {}
        self.entrywise = False  # inside g(α + l), a bare array stands for its entries
        # What each index has subscripted so far, which gives a fresh one its range.
        self.sides: dict[sp.Expr, list[Range]] = defaultdict(list)
        self.extents: dict[sp.Expr, list[Range]] = defaultdict(list)

    def name(self, node: Node) -> sp.Expr:
        local = self.local.get(node.text)
        if isinstance(local, sp.IndexedBase):
            return self._element(local, node.parts)
        if local is not None and node.is_letter:
            return local
        for key, subscripts, exact in _spellings(node):
            found = self._find(key, subscripts)
            # A hat means the same thing only on a parameter.
            if found is not None and (exact or key[1] or not _is_defined(found)):
                return found
        found = self._built_in(node)
        if found is None:
            raise Refused(_not_known(node, self.scope))
        return found

    def square(self, node: Node) -> sp.Expr | None:
        """σ̂², if that is a name of its own."""
        keys = ((stem, accent, label + "²") for (stem, accent, label), rest, exact
                in _spellings(node) if not rest and (exact or accent))  # fmt: skip
        return next((self.scope.plain[key] for key in keys if key in self.scope.plain), None)

    def phrase(self, node: Node) -> sp.Expr:
        name, *indices = node.parts
        typed = [index.text for index in indices]
        for letters, thing in self.scope.phrases[name.key, node.text]:
            if not isinstance(thing, Family):
                if letters == typed:
                    return thing
                continue
            at = dict(zip(letters, indices, strict=True))
            running = [index.name for index in thing.indices]
            if typed == [at[letter].text if letter in running else letter for letter in letters]:
                return self._element(thing, tuple(at[letter] for letter in running))
        raise Refused("This is not known with these subscripts.")

    def entry(self, matrix: sp.Expr, subscripts: tuple[Node, ...]) -> sp.Expr:
        if not matrix.is_Matrix:
            raise Refused("This is a number, so it cannot have a subscript.")
        sides = [side for side in matrix.shape if side != 1]
        if len(subscripts) == 1 < len(sides) and subscripts[0].text.isdigit():
            digits = subscripts[0]
            subscripts = tuple(Node("number", digits.at, text=digit) for digit in digits.text)
        if len(subscripts) != len(sides):
            wanted = "one subscript" if len(sides) == 1 else "two subscripts"
            row = f" Row i is {str(matrix).lower()}_i." if _has_rows(matrix) else ""
            raise Refused(f"This is {described(matrix)}, so an entry has {wanted}.{row}")
        indices = iter(self._position(s, side) for s, side in zip(subscripts, sides, strict=True))
        return Entry(matrix, *(0 if side == 1 else next(indices) - 1 for side in matrix.shape))

    def _find(self, key: Key, subscripts: tuple[Node, ...]) -> sp.Expr | None:
        plain, array = self.scope.plain.get(key), self.scope.arrays.get(key)
        is_column = plain is not None and plain.is_Matrix and plain.cols == 1
        if not subscripts:
            if self.entrywise and (is_column or array is not None):
                return Entry(plain, EACH - 1, 0) if is_column else self._element(array, ())
            if plain is not None:
                return plain
            function = self.scope.functions.get(key)
            parameters = getattr(function, "parameters", None)
            if function and parameters and all(p in self.scope.known for p in parameters):
                return function(*parameters)  # ℓ, where ℓ(μ) was defined
            if array is None or key[0] in _CONSTANTS:
                return None
            return self._column(array, key)
        if not all(map(self._can_index, subscripts)):
            return None
        matrix = self.scope.plain.get((key[0].upper(), *key[1:]))
        has_rows = matrix is not None and _has_rows(matrix)
        if array is not None:
            is_entry = has_rows and (len(subscripts), len(self.scope.extents(array))) == (2, 1)
            if not is_entry:
                return self._element(array, subscripts)
        elif plain is not None and plain.is_Matrix:
            return self.entry(plain, subscripts)
        if matrix is None or not has_rows:
            return None
        if len(subscripts) > 1:
            return self.entry(matrix, subscripts)
        return Row(matrix, self._position(subscripts[0], matrix.rows))

    def _can_index(self, node: Node) -> bool:
        if not node.is_letter or node.text in self.local or node.text in _USUAL_INDICES:
            return True
        known = self.scope.plain.get((node.text, "", ""))
        return known is not None and not known.is_Matrix and known.is_integer is not False

    def _index(self, node: Node, may_be_fresh: bool) -> sp.Expr:
        is_fresh = node.text not in self.local and (node.text, "", "") not in self.scope.plain
        if node.is_letter and is_fresh and may_be_fresh:
            return sp.Symbol(node.text, integer=True)
        outer, self.entrywise = self.entrywise, False
        index = self.value(node)
        self.entrywise = outer
        not_whole = any(s.is_real and not s.is_integer for s in index.atoms(sp.Symbol))
        if index.is_Matrix or index.is_integer is False or not_whole:
            raise Refused(f"A subscript must be a whole number, and {index} is not.")
        return index

    def _position(self, node: Node, side: sp.Expr) -> sp.Expr:
        index = self._index(node, may_be_fresh=True)
        if (index - 1).is_negative or (side - index).is_negative:
            raise Refused(f"Rows and columns count from 1, and these go up to {side}.")
        offset, symbol = index.as_coeff_Add()
        self.sides[symbol].append((1 - offset, side - offset))
        return index

    def _element(self, array: Any, subscripts: tuple[Node, ...]) -> sp.Expr:
        extents = self.scope.extents(array)
        if not subscripts and not self.entrywise:
            raise Refused("This is an array, so it needs a subscript.")
        if extents and len(extents) != (len(subscripts) or 1):
            count = "one subscript" if len(extents) == 1 else f"{len(extents)} subscripts"
            raise Refused(f"This takes {count}.")
        indices = tuple(self._index(node, any(extents)) for node in subscripts) or (EACH,)
        is_noise = self.scope.noise is not None and array == self.scope.noise.array
        for index, extent in zip(indices, extents, strict=False):
            if extent and index.is_Integer and (index - extent[0]).is_negative and not is_noise:
                raise Refused(f"This subscript counts from {extent[0]}.")
            self.extents[index] += [extent] if extent else []
        return array[indices]

    def _column(self, array: sp.IndexedBase | Family, key: Key) -> sp.Expr:
        """The column p of all the pᵢ."""
        match self.scope.extents(array):
            case [(low, high)] if not (entry := array[(_ROW + low,)]).is_Matrix:
                column = sp.FunctionMatrix(high - low + 1, 1, sp.Lambda((_ROW, _COLUMN), entry))
                return NamedMatrix(sp.Symbol(Spelling(key[0], key[1], (key[2],)).latex()), column)
        raise Refused(f"{typed_as(key)} needs a subscript, as in {typed_as(key)}_i.")

    def _built_in(self, node: Node) -> sp.Expr | None:
        if node.accent or not node.parts:
            constants = _CONSTANTS | {"I": sp.Identity(ANY_SIZE)}
            return None if node.accent else constants.get(node.text)
        if node.text == "delta" and len(node.parts) == 2:
            return sp.KroneckerDelta(*(self._index(part, True) for part in node.parts))
        if node.text == "I" and len(node.parts) == 1:
            return sp.Identity(self.size(node.parts[0]))
        return None

    def size(self, node: Node) -> sp.Expr:
        size = self._index(node, may_be_fresh=False)
        if not size.is_positive:
            raise Refused(f"A size must be a positive whole number, and {size} is not.")
        return size


def _spellings(node: Node) -> Iterator[tuple[Key, tuple[Node, ...], bool]]:
    """The keys that a name may be known by, best first, each with the subscripts left over.

    The flag is false once a hat or a tag such as ML has been dropped or added.
    """
    tags = [TAGS[part.text] for part in node.parts if part.is_letter and part.text in TAGS]
    rest = tuple(part for part in node.parts if not (part.is_letter and part.text in TAGS))
    tag = "".join(tags)
    variants = [(node.accent, tag)]
    if node.accent in ("", "hat") and (tag or node.accent):
        variants += [("hat", tag), ("", tag), ("hat", ""), ("", "")]
    for accent, kept in dict.fromkeys(variants):
        for length in reversed(range(len(rest) + 1)):
            if all(part.is_letter or part.kind == "number" for part in rest[:length]):
                label = kept + "".join(part.text for part in rest[:length])
                yield (
                    (node.text, accent, label),
                    rest[length:],
                    bool(kept) or (accent, kept) == variants[0],
                )


def _not_known(node: Node, scope: Scope) -> str:
    def nearest(options: list[str], cutoff: float) -> str | None:
        spelled = {bare(option): option for option in reversed(options)}
        return next((spelled[n] for n in get_close_matches(bare(name), spelled, 1, cutoff)), None)

    def bare(text: str) -> str:
        return re.sub(r"[_…()]|mathcal", "", text).lower()

    name = typed_as(node.key)
    message = f"{(node.at.typed if node.is_letter else name)[:40]} is not known here."
    if name in _PROSE:
        return f"{message} Words go after a #, and a step of solving starts with =>."
    if name in ("c", "C"):
        return f"{message} An added constant is written + const, and a constant factor with ∝."
    if node.text == "begin":
        return "A matrix cannot be written out. Use its name, or 0 for a zero vector."
    if node.accent == "bar":
        return f"{message} Write the mean out, or define it on a line of its own, with :=."
    if node.parts and (node.text in scope.stems or node.text.upper() in scope.stems):
        strangers = [n.text for n in node.parts if n.is_letter and n.text not in scope.stems]
        is_array = (node.text, "", "") in scope.arrays
        if is_array and len(node.parts) == len(strangers) == 1:
            return f"{message} No sum runs over {strangers[0]}, and it has no declared range."
    names = scope.names()
    matrices = [m for m in scope.plain.values() if isinstance(m, sp.MatrixExpr)]
    entries = [f"{m}_i" for m in matrices if m.cols == 1]
    entries += [f"{str(m).lower()}_i" for m in matrices if _has_rows(m)]
    words = sorted(word for word in BUILT_IN if len(word) > 2)
    close = nearest([*names, *entries], 0.6) or (name not in GREEK and nearest(words, 0.72))
    if close and close != name:
        return f"{message} Did you mean {close}?"
    message += f" The known names are {', '.join(names)}." * bool(names)
    is_prose = node.is_letter and node.at.typed.isalpha() and len(name) > 1 and name not in GREEK
    return message + " Words go after a #." * is_prose


def _is_defined(value: sp.Expr) -> bool:
    is_column = isinstance(value, NamedMatrix) and value.body.has(sp.FunctionMatrix)
    return isinstance(value, Abbreviation) and not isinstance(value, Entry | Row) and not is_column


def _has_rows(matrix: sp.Expr) -> bool:
    """Whether its small letter names its rows, as xᵢ does for X."""
    name = str(matrix)
    return bool(matrix.is_Matrix and matrix.cols != 1 and len(name) == 1 and name.isupper())
