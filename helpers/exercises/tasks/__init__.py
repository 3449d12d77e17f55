"""The course's tasks, one module for each topic.

To add one, assign a `Task` to the name of the student's function in any module here.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from .._task import Task


@cache
def course_tasks() -> dict[str, Task]:
    found: dict[str, Task] = {}
    for module in iter_modules(__path__, prefix=f"{__name__}."):
        for name, value in vars(import_module(module.name)).items():
            if isinstance(value, Task) and found.setdefault(name, value) is not value:
                raise ValueError(f"Two tasks are named {name}. Rename the one in {module.name}.")
    return found
