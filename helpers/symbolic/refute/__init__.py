"""Exact instances of a step. Nothing here imports `prove`, so it is a second opinion."""

from ._compare import differ
from ._example import (
    Counterexample,
    Values,
    number_latex,
    number_text,
    values_latex,
    values_text,
)
from ._instance import Instance
from ._solutions import Kind, Stray, carry_over
from ._tables import Misfit, Undefined
from ._testing import Search, instances, value_at

__all__ = [
    "Counterexample",
    "Instance",
    "Kind",
    "Misfit",
    "Search",
    "Stray",
    "Undefined",
    "Values",
    "carry_over",
    "differ",
    "instances",
    "number_latex",
    "number_text",
    "value_at",
    "values_latex",
    "values_text",
]
