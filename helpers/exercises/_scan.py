"""Finding tasks and problems by the names that they are assigned to, so that none is listed."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

Kind = TypeVar("Kind")


def definitions(package: str, kind: type[Kind]) -> dict[str, Kind]:
    found: dict[str, Kind] = {}
    for module in iter_modules(import_module(package).__path__, prefix=f"{package}."):
        for name, value in vars(import_module(module.name)).items():
            if isinstance(value, kind) and found.setdefault(name, value) is not value:
                raise ValueError(f"{name} is defined twice. Rename the one in {module.name}.")
    return found
