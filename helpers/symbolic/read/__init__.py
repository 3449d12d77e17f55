"""Typed mathematics to SymPy: tokens, then a tree, then its meaning in a scope.

`docs/notation.md` describes the notation. Typed text never reaches `eval` or `sympify`.
"""

from ._arithmetic import one_by_one
from ._declare import Known, declare, split_declarations
from ._functions import Function, Noise
from ._scope import Scope
from ._tokens import ReadError
from ._working import Line, Side, read_math, read_working

__all__ = [
    "Function",
    "Known",
    "Line",
    "Noise",
    "ReadError",
    "Scope",
    "Side",
    "declare",
    "one_by_one",
    "read_math",
    "read_working",
    "split_declarations",
]
