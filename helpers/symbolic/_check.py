"""The verdict on one equation."""

from dataclasses import dataclass
from typing import Literal

import sympy as sp

from ._budget import REFUSALS, GiveUp
from ._claim import Condition, read_claim
from .prove import prove
from .refute import ENOUGH, Undefined, try_instances

Verdict = Literal["proved", "tested", "refuted", "undecided"]


@dataclass(frozen=True, repr=False)
class Check:
    verdict: Verdict
    reason: str
    _conditions: tuple[Condition, ...] = ()

    def __repr__(self) -> str:
        conditions = ", ".join("".join(map(str, condition)) for condition in self._conditions)
        return f"{self.verdict}: {self.reason}" + (f" For {conditions}." if conditions else "")

    def __bool__(self) -> bool:
        """So that `assert check_equal(a, b)` fails on a step that does not hold."""
        return self.verdict in ("proved", "tested")


def check_equal(lhs: sp.Expr | int, rhs: sp.Expr | int) -> Check:
    """Whether two SymPy expressions are equal at every size, wherever both are defined.

    `.verdict` is "proved", "tested", "refuted" or "undecided". `.reason` says why, and holds
    the counterexample to a refuted step.
    """
    sides = _expression(lhs), _expression(rhs)
    try:
        claim = read_claim(*sides)
        # Most false steps fail on the smallest instances, long before the prover would give up.
        evidence = try_instances(claim, thorough=False)
        proved = not evidence.counterexample and prove(claim)
        if not (proved or evidence.counterexample):
            evidence = try_instances(claim)
    except (GiveUp, *REFUSALS) as reason:
        return Check("undecided", f"Not checked, because {reason}.")
    except RecursionError:
        return Check("undecided", "Not checked, because the step is nested too deeply.")

    if evidence.counterexample:
        return Check("refuted", evidence.counterexample)
    # Rules can cancel an inverse that never exists, so a proof needs a point where it does.
    if not evidence.agreements and isinstance(evidence.obstacle, Undefined):
        return Check("undecided", f"In every instance that was tried, {evidence.obstacle}.")
    conditions = tuple(claim.conditions)
    if proved:
        return Check("proved", "The difference rewrites to zero.", conditions)
    several_sizes = not claim.sizes or evidence.distinct_sizes >= ENOUGH
    if evidence.agreements >= ENOUGH and several_sizes:
        found = f"No proof was found; the sides agree on {evidence.agreements} instances."
        return Check("tested", found, conditions)
    obstacle = evidence.obstacle or "the assumptions rule out the sizes that are tried"
    return Check("undecided", f"No proof was found, and too few instances ran: {obstacle}.")


def _expression(side: object) -> sp.Expr:
    if isinstance(side, int | float | sp.MatrixBase) and not isinstance(side, bool):
        side = sp.sympify(side)
    if not isinstance(side, sp.Expr) or isinstance(side, sp.IndexedBase):
        raise ValueError(f"Each side must be a SymPy number, formula or matrix, not {side!r}.")
    return side
