"""The refusal that a student sees."""

from helpers import _Refusal


class DataError(_Refusal):
    """The data cannot be used as asked. The message says why, and what to do.

    A notebook shows the message alone, so a lesson may raise it too.
    """
