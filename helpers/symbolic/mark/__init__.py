"""Marking a typed working: its statements, a verdict on each step, and whether it met its goal.

`docs/workings.md` says what each kind of step claims.
"""

from ._goals import GOALS, Question
from ._working import Working, check_working, mark

__all__ = ["GOALS", "Question", "Working", "check_working", "mark"]
