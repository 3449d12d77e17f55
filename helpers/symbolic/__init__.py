"""Derivations whose every line is checked. `docs/derivations.md` explains the verdicts."""

from ._check import check_equal
from ._derivation import DerivationError, derive
from ._domains import binary, positive_definite, probability, simplex
from ._evaluate import evaluate
from ._notation import Expectation, SimplexIntegral, assume, define, scalar, unfold

__all__ = [
    "DerivationError",
    "Expectation",
    "SimplexIntegral",
    "assume",
    "binary",
    "check_equal",
    "define",
    "derive",
    "evaluate",
    "positive_definite",
    "probability",
    "scalar",
    "simplex",
    "unfold",
]
