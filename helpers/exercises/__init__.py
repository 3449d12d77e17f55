"""Feedback on a student's answer to a *Your turn* task."""

from ._feedback import check, require
from ._task import Task

__all__ = ["Task", "check", "require"]
