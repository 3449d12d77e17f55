"""What a check knows about one task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Answer = Callable[..., Any]


@dataclass(frozen=True)
class Task:
    parameters: str
    inputs: list[tuple[Any, ...]]  # smallest first; a list in here is passed as an array of floats
    solution: Answer
    mistakes: dict[str, Any]  # what to say, and the wrong function that earns it
