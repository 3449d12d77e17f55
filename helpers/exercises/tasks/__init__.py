"""The course's tasks, one module for each topic.

To add one, assign a `Task` to the name of the student's function in any module here.
"""

from functools import cache

from .._scan import definitions
from .._task import Task


@cache
def course_tasks() -> dict[str, Task]:
    return definitions(__name__, Task)
