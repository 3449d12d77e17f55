"""A place among the tokens, and what can be told by looking ahead from it."""

from collections.abc import Callable

import sympy as sp

from .._notation import Abbreviation
from ._names import ACCENTS, TAGS
from ._scope import Scope
from ._tokens import CLOSING, OPENING, ReadError, Token, closing, outside_brackets, place
from ._tree import Node
from ._words import LOOPS

_ONLY_EQUATIONS = "Only =, ∝ and arrows are checked, so leave the comparison out."
_ADVICE = dict.fromkeys(["<", ">", "<=", ">=", "≈", "~", "∈"], _ONLY_EQUATIONS) | {
    "≠": "≠ is not checked. To set something to zero, write = 0.",
    "..": "Dots cannot be checked. Write a sum or a product, such as sum_i x_i.",
    ",": "A comma cannot stand here. Give each equation a line, and write decimals as 0.5.",
    ";": "A semicolon cannot stand here. Give each equation a line of its own.",
    ":=": "A definition has one name on its left, and a line of its own.",
    "=": "An equals sign cannot stand here. Limits are written as in sum_{i=1}^N.",
    "%": "% has no meaning here. Start a comment with #.",
    "±": "± cannot be checked. Write the one sign that is allowed here.",
}


class Cursor:
    def __init__(self, tokens: list[Token], scope: Scope) -> None:
        last = tokens[-1]
        self.tokens = [*tokens, place(last.source, last.line, last.end)]
        self.scope = scope
        self.position = 0
        self.depth = 0
        self.within = [""]  # what each open construct ends at: a bracket, a bar, or "d"

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def ahead(self, steps: int) -> Token:
        return self.tokens[min(self.position + steps, len(self.tokens) - 1)]

    def take(self) -> Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.next.text in texts else None

    def close(self, opening: Token, text: str) -> None:
        if self.accept(text):
            return
        if self.next.kind == "end" or (opening.text in OPENING and not self.is_closed(opening)):
            raise ReadError(f"This {opening.text} is never closed.", opening)
        if self.next.text in CLOSING:
            raise ReadError(f"This {self.next.text} does not match the {opening.text}.", self.next)
        raise self.unexpected()

    def is_closed(self, opening: Token) -> bool:
        return closing(self.tokens, self.tokens.index(opening)) is not None

    def unexpected(self) -> ReadError:
        token = self.next
        if token.kind == "end":
            return ReadError("Something is missing at the end.", token)
        if token.text in CLOSING and len(self.within) == 1:
            return ReadError(f"This {token.text} closes nothing.", token)
        if token.kind == "stray":
            fallback = f"{token.typed!r} is not part of the notation."
        else:
            fallback = f"Something is missing before this {token.typed}, or it is one too many."
        return ReadError(_ADVICE.get(token.text, fallback), token)

    def until(self, end: str, read: Callable[[], Node]) -> Node:
        self.within.append(end)
        node = read()
        self.within.pop()
        return node

    def built_in(self, token: Token) -> str:
        """The token's text, unless the scope has taken that name for something else."""
        key = (self.scope.stem(token.text), "", "")
        taken = key in self.scope.plain or key in self.scope.functions or key in self.scope.arrays
        return token.text if token.kind == "name" and not taken else ""

    def starts_factor(self) -> bool:
        token = self.next
        if token.text in ("|", "‖"):
            return self.within[-1] != token.text
        if self.within[-1] == "d" and self.is_d(0) and not self.is_quotient_of_ds():
            return False
        return token.text in OPENING or (
            token.kind in ("name", "number") and token.text != "choose"
        )

    def is_labelled(self) -> bool:
        """Whether a built-in's letter starts a known name, as in B_0."""
        stem, after = self.next.text, self.ahead(1).text
        if after == "(":
            return self.scope.has_phrases(stem)
        return after == "_" and stem in self.scope.stems

    def is_loop(self) -> bool:
        if self.built_in(self.next) in LOOPS and not self.is_labelled():
            return True
        if self.next.text not in ("Sigma", "Pi") or self.ahead(1).text != "_":
            return False
        # Beside a matrix Σ, Σ_i is still a sum, while Σ_{ij} is an entry.
        index, after = self.ahead(3), self.ahead(4)
        is_label = (self.next.text, "", index.text) in self.scope.plain
        return index.kind == "name" and after.text in ("}", "=") and not is_label

    def is_d(self, steps: int) -> bool:
        """Whether a differential starts here. A name d, or dᵢ, may be known as well."""
        d, after = self.ahead(steps), self.ahead(steps + 1)
        if d.text != "d" or "d" not in self.scope.stems:
            return d.text in ("d", "partial")
        is_first = after.text in ("/", "^") and self.within[-1] != "d" and steps == 0
        return is_first or after.kind == "name" or after.text in OPENING

    def is_bracketed_ds(self) -> bool:
        """Whether {∂f}{∂x} or (df)/(dx) starts here."""
        end = (closing(self.tokens, self.position) or self.position) - self.position
        between = {"{": ["{"], "(": ["/", "("]}.get(self.next.text)
        if not between or self.ahead(1).text not in ("d", "partial") or self.ahead(2).text == "_":
            return False
        follows = [self.ahead(end + n).text for n in range(1, len(between) + 1)] == between
        return follows and self.is_d(end + len(between) + 1)

    def is_quotient_of_ds(self) -> bool:
        rest = self.tokens[self.position + 1 :]
        for steps, token in outside_brackets(rest):
            if token.text == "/":
                return self.is_d(steps + 2 + (self.ahead(steps + 2).text == "("))
            if token.text in ("+", "-", "d", "partial") and rest[steps - 1].text != "^":
                break
        if self.next.text == "partial":
            raise ReadError("Write a derivative as ∂f/∂x or ∂/∂x (…).", self.next)
        return False

    def is_indexing(self, node: Node) -> bool:
        """Whether the square brackets hold subscripts, as in x[i], or a factor, as in X[y − Xw]."""
        if node.kind != "name":
            return False
        key = node.text, "", node.key[2]
        plain = self.scope.plain.get(key)
        if plain is None:
            return key in self.scope.arrays or (node.text.upper(), "", "") in self.scope.plain
        inner = self.tokens[self.position + 1 : closing(self.tokens, self.position)]
        known = [self.scope.plain.get((token.text, "", "")) for token in inner]
        whole = all(value is None or value.is_integer for value in known)
        return whole and (plain.is_Matrix or key in self.scope.arrays)

    def is_list(self, end: int) -> bool:
        inner = [t.text for _, t in outside_brackets(self.tokens[self.position + 1 : end])]
        return "," in inner or ";" in inner or inner.count("|") == 1

    def is_argument(self, value: sp.Expr | None, end: int, touching: bool) -> bool:
        """Whether the brackets after a defined name look like an argument, as in ℓ(μ) or ℓ(0)."""
        if not isinstance(value, Abbreviation):
            return False
        inner = self.tokens[self.position + 1 : end]
        names = [t.text for t in inner if t.kind == "name" and t.text not in (*ACCENTS, *TAGS)]
        if any(t.kind == "sign" and t.text not in "^_{}" for t in inner) or len(names) > 1:
            return False
        is_own = any(self.scope.is_own(self.scope.stem(name), value) for name in names)
        return is_own or (touching and not isinstance(value, sp.MatrixExpr))
