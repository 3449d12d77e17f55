"""The course's derivation problems, one module for each topic.

To add one, assign a `Problem` to its name in any module here.
"""

from functools import cache

from .._problem import Problem
from .._scan import definitions


@cache
def course_problems() -> dict[str, Problem]:
    return definitions(__name__, Problem)
