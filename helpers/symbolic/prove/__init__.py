"""Proof by rewrite rules, at symbolic size."""

from ._implication import divisors
from ._prover import prove

__all__ = ["divisors", "prove"]
