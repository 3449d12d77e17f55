"""Proof by rewrite rules, at symbolic size."""

from ._prover import prove, provers

__all__ = ["prove", "provers"]
