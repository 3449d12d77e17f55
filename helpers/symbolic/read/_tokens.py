"""Text to tokens. LaTeX, plain typing and Unicode come out alike, and layout is dropped."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

OPENING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}
CLOSING = set(OPENING.values())

_SPELLINGS = {
    "=": r"== ≡ \equiv",
    "!=": r"=! ≟",
    ":=": r"≔ ≝ \coloneqq \triangleq",
    "∝": r"\propto propto",
    "=>": r"==> -> --> ⇒ ⟹ → ∴ \Rightarrow \Longrightarrow \implies \rightarrow \to \therefore",
    "<=>": r"<==> <-> ⇔ ⟺ ↔ \Leftrightarrow \Longleftrightarrow \iff \leftrightarrow",
    "-": "− – —",
    "*": r"· ⋅ ∙ • ∗ @ \cdot \ast",
    "×": r"\times",
    "±": r"+- +/- \pm",
    "/": r"÷ ∕ ⁄ \div",
    "^": "** ˆ",
    "'": r"′ ’ \prime",
    "|": r"∣ \mid \vert \lvert \rvert",
    "‖": r"∥ \| \Vert \lVert \rVert",
    "..": r"... … ⋯ \dots \ldots \cdots",
    ">=": r"≥ \ge \geq",
    "<=": r"≤ \le \leq",
    ">": r"\gt",
    "<": r"\lt",
    "≠": r"\ne \neq",
    "≈": r"\approx",
    "~": r"∼ \sim",
    "∈": r"\in",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    r"\\": r"\newline",
}
_SIGNS = {spelling: sign for sign, others in _SPELLINGS.items() for spelling in others.split()}
_SIGNS |= {sign: sign for sign in [*_SPELLINGS, *"+_!,;.:(){}"]}

_NAME_SPELLINGS = {
    "sum": r"∑",
    "prod": r"∏",
    "int": "∫",
    "sqrt": "√",
    "partial": "∂",
    "grad": r"∇ \nabla",
    "infty": "∞",
    "ell": "ℓ",
    "top": r"⊤ \intercal",
    "frac": r"\dfrac \tfrac \cfrac",
    "binom": r"\dbinom \tbinom",
    "hat": r"\widehat",
    "bar": r"\overline",
    "tilde": r"\widetilde",
}
_NAMES = {spelling: name for name, all_ in _NAME_SPELLINGS.items() for spelling in all_.split()}
_MARKS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde"}

_FONTS = "math(?:rm|bf|sf|it|bb|tt)|text(?:rm|bf|it|sf)?|bm|boldsymbol|operatorname|vec|rm|bf|mbox"
_FONT = rf"\\(?:{_FONTS})(?![A-Za-z])\*?"
_LAYOUT = (
    "left|right|middle|[bB]igg?[lrm]?|q?quad|(?:display|text)style|(?:no)?limits|nonumber|notag"
    "|boxed"
)
_PATTERN = re.compile(
    rf"""
      (?P<space>   \s+ | [$&\u200b\ufeff\u20d7] | \\[,;:!\ ()\[\]] | \\$ | \\(?:left|right)\s*\.
                 | \\(?:{_LAYOUT})(?![A-Za-z]) | \\(?:begin|end)\s*\{{[a-z]*(?<!matrix)\*?\}} )
    | (?P<module>  (?:np|numpy|sp|sympy|math)\.(?:linalg\.)?(?=[A-Za-z]) )
    | {_FONT}\s*\{{\s*(?P<styled>[A-Za-z]+)\.?\s*\}}
    | {_FONT}\s*\{{\s*(?P<command>\\[A-Za-z]+)\s*\}}
    | \\mathcal\s*(?P<script>\{{[A-Z]\}}|[A-Z])
    | (?P<font>    {_FONT} )
    | (?P<number>  (?:[0-9]+(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)(?:[eE][-+]?[0-9]+)? )
    | (?P<dot_t>   \.T(?![A-Za-z]) )
    | (?P<word>    [A-Za-z]+ )
    | (?P<other>   \\[A-Za-z]+ | \\. | <==> | ==> | <=> | <-> | --> | \.\.\.? | \*\* | ->
                 | [=:<>]= | => | =! | \+/?- | (?<=\s)!= | . )
    """,
    re.VERBOSE,
)
_UNSEEN = {"label", "tag", "phantom", "hphantom", "vphantom", "hspace", "vspace", "color"}


@dataclass(frozen=True)
class Token:
    """A `word` is a run of letters that may hold several names, as Xw does."""

    kind: Literal["word", "name", "accent", "number", "sign", "stray", "end"]
    text: str
    source: str  # the line that it stands on
    line: int
    start: int
    end: int

    def touches(self, following: "Token") -> bool:
        return self.line == following.line and self.end == following.start

    @property
    def typed(self) -> str:
        return self.source[self.start : self.end]

    def as_sign(self, text: str) -> "Token":
        return replace(self, kind="sign", text=text)


class ReadError(ValueError):
    """Text that cannot be read. `line` and `column` count from 1."""

    def __init__(self, message: str, at: Token) -> None:
        super().__init__(message, at)
        self.message, self.source = message, at.source
        self.line, self.column = at.line, at.start + 1

    def __str__(self) -> str:
        before = self.source[: self.column - 1][-60:]
        shown = (before + self.source[self.column - 1 :][:40]).replace("\t", " ")
        indent = " " * sum(not unicodedata.combining(character) for character in before)
        return f"Line {self.line}, column {self.column}: {self.message}\n  {shown}\n  {indent}^"

    def _render_traceback_(self) -> list[str]:
        return [f"ReadError: {self}"]


def place(source: str, line: int, start: int = 0) -> Token:
    """A place to point at, where there is no token."""
    return Token("end", "", source, line, start, start)


def tokenize(source: str, line: int = 1) -> list[Token]:
    """The tokens of one line. A character with no meaning is left for the parser to refuse."""
    return _without_notes(_join_scripts(list(_scan(source, line))))


def closing(tokens: list[Token], start: int) -> int | None:
    """Where the bracket at `start` closes."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].text in OPENING) - (tokens[position].text in CLOSING)
        if depth <= 0:
            return position
    return None


def outside_brackets(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    depth = 0
    for position, token in enumerate(tokens):
        depth -= token.text in CLOSING
        if depth <= 0:
            yield position, token
        depth += token.text in OPENING


def _scan(source: str, line: int) -> Iterator[Token]:
    for match in _PATTERN.finditer(source):
        group = match.lastgroup or ""
        for kind, text in _meanings(group, match[group]):
            yield Token(kind, text, source, line, *match.span())  # type: ignore[arg-type]


def _meanings(group: str, text: str) -> list[tuple[str, str]]:
    if group in ("space", "module", "font"):
        return []
    if group == "script":
        return [("name", rf"\mathcal{{{text.strip('{}')}}}")]
    if group == "dot_t":
        return [("sign", "^"), ("name", "top")]
    if text == "!=":
        return [("sign", "≠")]
    if text in _SIGNS:
        return [("sign", _SIGNS[text])]
    if group not in ("other", "command"):
        return [("number" if group == "number" else "word", text)]
    if text in _NAMES:
        return [("name", _NAMES[text])]
    if len(text) > 1:
        return [("name", text[1:]) if text[1:].isalpha() and len(text) > 2 else ("stray", text)]
    return _character(text)


def _character(character: str) -> list[tuple[str, str]]:
    """Unicode itself knows that ᵢ is a lowered i, 𝐱 a bold x, and ŵ a w with a hat."""
    if character in _MARKS:
        return [("accent", _MARKS[character])]
    plain = unicodedata.normalize("NFKD", character)
    if plain == character:
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(plain, ""))
        if not greek:
            return [("stray", character)]
        name = greek[2].lower().replace("lamda", "lambda")
        return [("name", name if greek[1] == "SMALL" else name.capitalize())]
    inner = [(token.kind, token.text) for token in _scan(plain, 0)]
    match unicodedata.decomposition(character).split()[0]:
        case "<super>":
            return [("^", text) for _, text in inner]
        case "<sub>":
            return [("_", text) for _, text in inner]
        case "<fraction>":
            return [("sign", "("), *inner, ("sign", ")")]
    return list(inner)


def _join_scripts(tokens: list[Token]) -> list[Token]:
    """A run of raised characters, such as ⁻¹, becomes ^{-1}."""
    joined: list[Token] = []
    position = 0
    while position < len(tokens):
        first, end = tokens[position], position + 1
        if (script := str(first.kind)) not in "^_":
            joined.append(first)
        else:
            while end < len(tokens) and tokens[end].kind == script:
                end += 1
            text = "".join(token.text for token in tokens[position:end])
            whole = replace(first, end=tokens[end - 1].end)
            inner = [replace(whole, kind=t.kind, text=t.text) for t in _scan(text, 0)]
            joined += [whole.as_sign(script), whole.as_sign("{"), *inner, whole.as_sign("}")]
        position = end
    return joined


def _without_notes(tokens: list[Token]) -> list[Token]:
    """Drop labels and what is written over a sign or under a brace."""

    def after_argument(start: int) -> int:
        depth = 0  # of braces alone: a phantom may hold half a pair of brackets
        for end in range(start, len(tokens)):
            depth += (tokens[end].text == "{") - (tokens[end].text == "}")
            if depth <= 0:
                return end + 1
        return start

    for position in reversed(range(len(tokens))):
        token = tokens[position]
        if not token.typed.startswith("\\"):
            continue
        if token.text in _UNSEEN:
            del tokens[position : after_argument(position + 1)]
        elif token.text in ("underbrace", "overbrace"):
            note = after_argument(position + 1)
            if note < len(tokens) and tokens[note].text in ("_", "^"):
                del tokens[note : after_argument(note + 1)]
            del tokens[position]
        elif token.text in ("stackrel", "overset", "underset"):
            middle = after_argument(position + 1)
            end = after_argument(middle)
            note_, signs = (
                [t.text for t in part if t.text not in ("{", "}")]
                for part in (tokens[position + 1 : middle], tokens[middle:end])
            )
            if signs in (["="], ["∝"], ["=>"], ["<=>"]):
                sign = "!=" if note_ + signs == ["!", "="] else signs[0]
                tokens[position:end] = [replace(token.as_sign(sign), end=tokens[end - 1].end)]
    return tokens
