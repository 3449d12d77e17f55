"""Exact instances of a step. Nothing here imports `prove`, so it is a second opinion."""

from ._instance import Instance, OutsideMatrix, Undefined
from ._testing import ENOUGH, try_instances

__all__ = ["ENOUGH", "Instance", "OutsideMatrix", "Undefined", "try_instances"]
