"""The verdict on one equation."""

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from helpers import _Refusal

from ._budget import REFUSALS, GiveUp
from ._claim import read_claim
from ._conditions import Condition, conditions_of
from .prove import prove
from .refute import Counterexample, Search, Undefined

Verdict = Literal["proved", "tested", "refuted", "undecided"]


@dataclass(frozen=True, repr=False)
class Check:
    verdict: Verdict
    reason: str
    conditions: tuple[Condition, ...] = ()
    instance: Counterexample | None = None

    def __repr__(self) -> str:
        conditions = ", ".join(map(str, self.conditions))
        return f"{self.verdict}: {self.reason}" + (f" For {conditions}." if conditions else "")

    def __bool__(self) -> bool:
        """So that `assert check_equal(a, b)` fails on a step that does not hold."""
        return self.verdict in ("proved", "tested")


def check_equal(lhs: sp.Expr | int, rhs: sp.Expr | int) -> Check:
    """Whether two SymPy expressions are equal at every size, wherever both are defined.

    `.verdict` is "proved", "tested", "refuted" or "undecided", and `.reason` says why. A step that
    holds has its `.conditions`, and a refuted one its `.instance`.
    """
    sides = _expression(lhs), _expression(rhs)
    try:
        return _judge(*sides)
    except (GiveUp, *REFUSALS) as reason:
        return Check("undecided", f"Not checked, because {reason}.")
    except RecursionError:
        return Check("undecided", "Not checked, because the step is nested too deeply.")


def _judge(lhs: sp.Expr, rhs: sp.Expr) -> Check:
    claim = read_claim(lhs, rhs)
    search = Search(claim)
    # Most false steps fail on the smallest instances, long before the prover would give up.
    instance = search.run(thorough=False)
    proved = not instance and prove(claim)
    if instance := instance or (None if proved else search.run()):
        return Check("refuted", str(instance), instance=instance)
    # Rules can cancel an inverse that never exists, so a proof needs a point where it does.
    if not search.agreed and isinstance(search.obstacle, Undefined):
        return Check("undecided", f"In every instance that was tried, {search.obstacle}.")

    conditions = conditions_of(claim, lhs, rhs)
    if proved:
        return Check("proved", "The difference rewrites to zero.", tuple(conditions))
    if search.enough:
        conditions += [Condition((words,)) for words in sorted(search.provisos)]
        count = len(search.agreed)
        found = f"No proof was found; the sides agree on {count} instance{'s' * (count > 1)}."
        return Check("tested", found, tuple(conditions))
    obstacle = search.obstacle or "the assumptions rule out the sizes that are tried"
    return Check("undecided", f"No proof was found, and too few instances ran: {obstacle}.")


def _expression(side: object) -> sp.Expr:
    if isinstance(side, int | float | sp.MatrixBase) and not isinstance(side, bool):
        side = sp.sympify(side)
    if not isinstance(side, sp.Expr) or isinstance(side, sp.IndexedBase):
        raise _Refusal(f"Each side must be a SymPy number, formula or matrix, not {side!r}.")
    return side
