"""Text to lines of mathematics, which need not be its lines of type."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from ._tokens import CLOSING, OPENING, ReadError, Token, outside_brackets, place, tokenize

MAX_LINES = 200
MAX_CHARACTERS = 20_000

RELATIONS = ("=", "!=", "∝")
ARROWS = ("=>", "<=>")
_OPERATORS = ("+", "-", "*", "×", "/")
_STUB = re.compile(r"\s*raise\s+NotImplementedError\b")
_WORDS = re.compile(r"\\text(?:rm|it)?\{\s*\(?([^{}]*?)\)?\s*\}[\s.,;$]*(?=\\\\|$)")


@dataclass
class Typed:
    """One line of mathematics."""

    tokens: list[Token]
    comment: str = ""

    @property
    def text(self) -> str:
        sources = {token.line: token.source for token in self.tokens}
        return " ".join(_without_comment(source)[0].strip() for source in sources.values())


def logical_lines(text: str) -> list[Typed]:
    lines: list[Typed] = []
    for line in _physical_lines(text):
        before, first = lines[-1].tokens if lines else [], line.tokens[0].text
        if before and before[-1].text in RELATIONS + ARROWS:
            # A sign that ends a line belongs to the next, which may repeat it.
            sign = before.pop()
            if not (first in ARROWS or (first in RELATIONS and sign.text in RELATIONS)):
                line.tokens.insert(0, sign)
        elif before and _continues(before, line.tokens):
            is_repeated = first == before[-1].text and first in "+*"
            before += line.tokens[1:] if is_repeated else line.tokens
            lines[-1].comment = "; ".join(filter(None, [lines[-1].comment, line.comment]))
            continue
        lines.append(line)
    return [line for line in lines if line.tokens]


def _physical_lines(text: str) -> Iterator[Typed]:
    """Each line of type, or part of one up to a \\\\, that holds mathematics."""
    if not isinstance(text, str):
        raise ValueError(f"The mathematics must be given as text, not as {type(text).__name__}.")
    sources = text[: MAX_CHARACTERS + 1].splitlines()
    if len(text) > MAX_CHARACTERS or len(sources) > MAX_LINES:
        number = min(len(sources), MAX_LINES + 1)
        raise ReadError(
            f"This is longer than {MAX_LINES} lines or {MAX_CHARACTERS:,} characters. Split it up.",
            place(sources[number - 1], number),
        )
    for number, source in enumerate(sources, 1):
        mathematics, comment = _without_comment(source)
        tokens = [] if _STUB.match(source) else tokenize(mathematics, number, source)
        runs = groupby(tokens, key=lambda token: token.text == r"\\")
        parts = [part for is_break, run in runs if not is_break and (part := unpunctuated([*run]))]
        yield from (Typed(part, comment if part is parts[-1] else "") for part in parts)


def _without_comment(source: str) -> tuple[str, str]:
    mathematics, _, comment = source.partition("#")
    # A reason may also be given in LaTeX, set off at the end of the line.
    words = _WORDS.search(mathematics)
    before = mathematics[: words.start()] if words else ""
    if words and before.rstrip().endswith(("quad", "&")) and not words[1].startswith("const"):
        return before + " " * len(words[0]) + mathematics[words.end() :], words[1]
    return mathematics, comment.strip("# \t")


def _continues(before: list[Token], tokens: list[Token]) -> bool:
    def is_equation(line: list[Token]) -> bool:
        return any(token.text in (*RELATIONS, *ARROWS, ":=") for token in line)

    if before[-1].text in (*_OPERATORS, ":=") and before[-2:][0].text != "^":
        return tokens[0].text not in RELATIONS + ARROWS
    if tokens[0].text == "-":  # −N/σ + … = 0 is an equation of its own
        return not (is_equation(tokens) and is_equation(before))
    is_open = sum((t.text in OPENING) - (t.text in CLOSING) for t in before) > 0
    return tokens[0].text in _OPERATORS or (is_open and not is_equation(tokens))


def unpunctuated(tokens: list[Token]) -> list[Token]:
    end = len(tokens)
    while end and tokens[end - 1].text in (".", ",", ";"):
        end -= 1
    return tokens[:end]


def split(tokens: list[Token], *signs: str) -> list[tuple[Token | None, list[Token]]]:
    """The stretches between the signs that no brackets enclose, each with the sign before it."""
    cuts = [position for position, token in outside_brackets(tokens) if token.text in signs]
    ends = [*cuts, len(tokens)]
    stretches = [(tokens[cut], tokens[cut + 1 : end]) for cut, end in pairwise(ends)]
    return [*stretches] if 0 in cuts else [(None, tokens[: ends[0]]), *stretches]
