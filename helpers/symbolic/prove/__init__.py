"""Proof by rewrite rules, at symbolic size."""

from ._prover import prove

__all__ = ["prove"]
