"""Text to lines of mathematics, which need not be its lines of type."""

import re
from dataclasses import dataclass

from ._limits import MAX_CHARACTERS, MAX_LINES
from ._tokens import CLOSING, OPENING, ReadError, Token, place, tokenize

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
        return " ".join(without_comment(source)[0].strip() for source in sources.values())


def without_comment(source: str) -> tuple[str, str]:
    mathematics, _, comment = source.partition("#")
    # A reason may also be given in LaTeX, set off at the end of the line.
    words = _WORDS.search(mathematics)
    before = mathematics[: words.start()].rstrip() if words else ""
    if words and before.endswith(("quad", "&")) and not words[1].startswith("const"):
        return before + " " * len(words[0]) + mathematics[words.end() :], words[1]
    return mathematics, comment.strip("# \t")


def physical_lines(text: str) -> list[Typed]:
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
    lines = []
    for number, source in enumerate(sources, 1):
        mathematics, comment = without_comment(source)
        parts: list[list[Token]] = [[]]
        for token in [] if _STUB.match(source) else tokenize(mathematics, number):
            if token.text == r"\\":
                parts.append([])
            else:
                parts[-1].append(token)
        if found := [Typed(tokens) for part in parts if (tokens := unpunctuated(part))]:
            found[-1].comment = comment
            lines += found
    return lines


def logical_lines(text: str) -> list[Typed]:
    lines: list[Typed] = []
    for line in physical_lines(text):
        if not lines:
            lines.append(line)
            continue
        before, tokens = lines[-1].tokens, line.tokens
        last, first = before[-1].text, tokens[0].text
        if last in RELATIONS + ARROWS:
            # A sign that ends a line belongs to the next, which may repeat it.
            sign = before.pop()
            is_repeated = first in ARROWS or (first in RELATIONS and last in RELATIONS)
            tokens[:0] = [] if is_repeated else [sign]
            if not before:
                lines.pop()
        elif _continues(before, tokens):
            before += tokens[1:] if last == first and last in "+*" else tokens
            lines[-1].comment = "; ".join(filter(None, [lines[-1].comment, line.comment]))
            continue
        lines.append(line)
    return lines


def unpunctuated(tokens: list[Token]) -> list[Token]:
    end = len(tokens)
    while end and tokens[end - 1].text in (".", ",", ";"):
        end -= 1
    return tokens[:end]


def _continues(before: list[Token], tokens: list[Token]) -> bool:
    def is_equation(line: list[Token]) -> bool:
        return any(token.text in (*RELATIONS, *ARROWS, ":=") for token in line)

    if before[-1].text in (*_OPERATORS, ":=") and before[-2:][0].text != "^":
        return tokens[0].text not in RELATIONS + ARROWS
    if tokens[0].text == "-":  # −N/σ + … = 0 is an equation of its own
        return not (is_equation(tokens) and is_equation(before))
    is_open = sum((t.text in OPENING) - (t.text in CLOSING) for t in before) > 0
    return tokens[0].text in _OPERATORS or (is_open and not is_equation(tokens))
