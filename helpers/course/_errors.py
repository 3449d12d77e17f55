"""The failure that the command reports in one line."""


class CourseError(Exception):
    """Something the user can put right. The message names the cause."""
