"""How names are spelled: `mu_hat`, `\\hat{\\mu}` and `μ̂` are one name."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from ._tokens import Token, closing, tokenize

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega varepsilon vartheta varphi varrho ell"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = frozenset(f"{_SMALL} {_CAPITAL}".split())
ACCENTS = ("hat", "bar", "tilde")
# What marks a parameter as an estimate, and the spelling that stands for each.
TAGS = {tag: tag for tag in ("ML", "MAP", "LS", "OLS", "opt", "star", "ridge")}
TAGS |= {"MLE": "ML", "mle": "ML", "ml": "ML", "map": "MAP"}

Key = tuple[str, str, str]  # stem, accent, label


@dataclass(frozen=True)
class Spelling:
    stem: str
    accent: str = ""
    subscripts: tuple[str, ...] = ()
    squared: bool = False  # σ̂² may be a name of its own
    brackets: tuple[Token, ...] = ()  # of a name such as p(y | w)

    def key(self, indices: int = 0) -> Key:
        """The last `indices` subscripts run over a range, and the others are part of the name."""
        label = "".join(self.subscripts[: len(self.subscripts) - indices])
        return self.stem, self.accent, TAGS.get(label, label) + "²" * self.squared

    def latex(self, indices: int = 0) -> str:
        """With #0, #1, … in place of the indices."""
        label = "".join(self.subscripts[: len(self.subscripts) - indices])
        below = [stem_latex(label)] * bool(label) + [f"#{n}" for n in range(indices)]
        name = accented(stem_latex(self.stem), self.accent)
        name += f"_{{{' '.join(below)}}}" * bool(below) + "^{2}" * self.squared
        inside = [_BRACKET_LATEX.get(t.text) or stem_latex(t.text) for t in self.brackets]
        return name + re.sub(r" ?([_^(){}]) ?| (,)", r"\1\2", " ".join(inside))


_BRACKET_LATEX = {"|": r"\mid", "..": r"\ldots", "*": r"\cdot"}


def stem_latex(stem: str) -> str:
    if stem in GREEK:
        return "\\" + stem
    return rf"\mathrm{{{stem}}}" if len(stem) > 1 and stem.isalpha() else stem


def accented(latex: str, accent: str) -> str:
    return rf"\{accent}{{{latex}}}" if accent else latex


def typed_as(key: Key) -> str:
    """The name as one would type it, for a message."""
    stem, accent, label = key
    return "_".join(filter(None, [stem, accent, label])).replace("_²", "^2")


@lru_cache(maxsize=1024)
def spelling_of(name: str) -> Spelling | None:
    return spell(tokenize(name))


def spell(tokens: list[Token]) -> Spelling | None:
    """None if the tokens are a formula and not one name."""
    opening = next((n for n, token in enumerate(tokens) if token.text == "("), len(tokens))
    brackets = tuple(tokens[opening:])
    if brackets and closing(tokens, opening) != len(tokens) - 1:
        return None
    if any(token.kind == "stray" for token in tokens):
        return None
    head = [token for token in tokens[:opening] if token.text not in ("{", "}")]
    text = " ".join(token.text for token in head if token.text not in ACCENTS)
    accents = [token.text for token in head if token.text in ACCENTS]
    parts = re.fullmatch(
        r"(?P<stem>[A-Za-z]+|\\mathcal\{.\})(?: (?P<digits>\d+))?(?: _(?P<below>[\w ,]*?))?"
        rf"(?: \^ (?P<above>2|{'|'.join(TAGS)}))?",
        text,
    )
    if not parts or len(accents) > 1:
        return None
    stem, accent = parts["stem"], "".join(accents)
    if not accent and (suffixed := re.fullmatch(f"(.+)({'|'.join(ACCENTS)})", stem)):
        stem, accent = suffixed.groups()
    words = re.findall(r"[^\W_]+", f"{parts['digits'] or ''} {parts['below'] or ''}")
    words += [parts["above"]] * (parts["above"] in TAGS)
    subscripts = tuple(piece for word in words for piece in letters(word))
    return Spelling(stem, accent, subscripts, parts["above"] == "2", brackets)


def letters(word: str) -> list[str]:
    """The subscript ij is two letters, while mu and MAP are one each."""
    return [word] if word in GREEK or word in TAGS or word.isdigit() else list(word)


def pattern(brackets: tuple[Token, ...] | list[Token]) -> tuple[str, list[Token]]:
    """(yᵢ | xᵢ, w) as "(y_#|x_#,w)" and the letters that stood at each #."""
    text, indices = "", []
    for token in brackets:
        if text.endswith("_") and token.text.isalpha() and len(letters(token.text)[0]) == 1:
            text += "#" + token.text[1:]
            indices.append(replace(token, text=token.text[0]))
        elif token.text not in ("{", "}", "hat"):
            text += token.text
    return text, indices
