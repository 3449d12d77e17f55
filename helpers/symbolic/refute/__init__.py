"""Exact instances of a step. Nothing here imports `prove`, so it is a second opinion."""

from ._compare import differ
from ._example import Counterexample, Example, number_latex, number_text, values_latex, values_text
from ._instance import Instance
from ._tables import Misfit, Undefined
from ._testing import Search, instances, value_at

__all__ = [
    "Counterexample",
    "Example",
    "Instance",
    "Misfit",
    "Search",
    "Undefined",
    "differ",
    "instances",
    "number_latex",
    "number_text",
    "value_at",
    "values_latex",
    "values_text",
]
