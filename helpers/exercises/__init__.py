"""Feedback on a student's answer to a *Your turn* task."""

from ._feedback import check

__all__ = ["check"]
