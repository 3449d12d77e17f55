"""A chain of equalities that is checked as it is built, and displays like a blackboard."""

from dataclasses import dataclass

import sympy as sp

from ._check import Check, check_equal
from ._claim import Condition
from ._latex import aligned, note, text, textbook
from ._notation import Abbreviation, unfold

# In characters of LaTeX. Past both, the first expression gets a row to itself.
LONG_START, LONG_ROW = 95, 320


class DerivationError(ValueError):
    """A line of a derivation is false, or could not be checked."""


@dataclass(frozen=True)
class Line:
    lhs: sp.Expr
    rhs: sp.Expr
    reason: str
    check: Check

    @property
    def status(self) -> str:
        """Writing out a name proves nothing, so such a line is not counted as checked."""
        named = isinstance(self.lhs, Abbreviation) or isinstance(self.rhs, Abbreviation)
        only_unfolds = named and unfold(self.lhs) == unfold(self.rhs)
        return "definition" if only_unfolds else self.check.verdict


@dataclass(frozen=True, repr=False)
class Derivation:
    _lines: tuple[Line, ...]

    def _verdict(self) -> str:
        statuses = [line.status for line in self._lines]
        if "tested" in statuses:
            return (
                "✓ partly proved, partly tested"
                if "proved" in statuses
                else "✓ tested on exact examples"
            )
        return "✓ proved" if "proved" in statuses else "definitions only"

    def _conditions(self) -> list[Condition]:
        return list(dict.fromkeys(c for line in self._lines for c in line.check._conditions))

    def __repr__(self) -> str:
        return f"{self._verdict()}: " + "; ".join(line.reason for line in self._lines)

    def _repr_latex_(self) -> str:
        rows = []
        for line in self._lines:
            mark = {"tested": " (tested)", "definition": " (definition)"}.get(line.status, "")
            rows.append(f"&= {textbook(line.rhs)} && {note(line.reason + mark)}")
        start = textbook(self._lines[0].lhs)
        too_wide = len(start) > LONG_START and len(start) + max(map(len, rows)) > LONG_ROW
        rows[:1] = [f"& {start}", rows[0]] if too_wide else [f"{start} {rows[0]}"]
        conditions = [
            " ".join(text(part) if isinstance(part, str) else textbook(part) for part in condition)
            for condition in self._conditions()
        ]
        footer = text(self._verdict() + " for " * bool(conditions)) + r",\;\; ".join(conditions)
        return aligned(rows, footer)


def derive(start: sp.Expr, *steps: tuple[sp.Expr | int, str]) -> Derivation:
    """Check that `start` equals each following `(expression, reason)` in turn.

    Raises DerivationError at the first line that is refuted or undecided.
    """
    if not steps or not all(
        isinstance(s, tuple) and len(s) == 2 and isinstance(s[1], str) for s in steps
    ):
        raise ValueError('After its start, a derivation needs one or more (expression, "reason").')
    lines = []
    for number, (expression, reason) in enumerate(steps, 1):
        check = check_equal(start, expression)
        if not check:
            raise DerivationError(f"Line {number} ({reason}) is {check}")
        lines.append(Line(sp.sympify(start), sp.sympify(expression), reason, check))
        start = expression
    return Derivation(tuple(lines))
