"""The course's tasks and problems, found by the names that they are assigned to."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

from ._problem import Problem
from ._task import Task

Kind = TypeVar("Kind")


@cache
def course_tasks() -> dict[str, Task]:
    return _definitions("helpers.exercises.tasks", Task)


@cache
def course_problems() -> dict[str, Problem]:
    return _definitions("helpers.exercises.problems", Problem)


def _definitions(package: str, kind: type[Kind]) -> dict[str, Kind]:
    found: dict[str, Kind] = {}
    for module in iter_modules(import_module(package).__path__, prefix=f"{package}."):
        for name, value in vars(import_module(module.name)).items():
            if isinstance(value, kind) and found.setdefault(name, value) is not value:
                raise ValueError(f"{name} is defined twice. Rename the one in {module.name}.")
    return found
