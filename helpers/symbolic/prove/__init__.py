"""Proof by rewrite rules, at symbolic size."""

from ._implication import divisors
from ._prover import prove, provers

__all__ = ["divisors", "prove", "provers"]
