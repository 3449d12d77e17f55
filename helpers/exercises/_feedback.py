"""Trying an answer, and saying in words what is wrong with it."""

import dis
import inspect
import traceback
import warnings
from copy import deepcopy
from typing import Any

import numpy as np
import sympy as sp

from helpers.symbolic import check_equal

from . import _dirichlet, _gaussian, _linear, _logistic, _selection
from ._task import Answer, Task

_TASKS = _gaussian.TASKS | _linear.TASKS | _logistic.TASKS | _selection.TASKS | _dirichlet.TASKS


def check(answer: Answer) -> None:
    """Try the function on several inputs and print what happened. It never raises."""
    if not inspect.isfunction(answer) or answer.__name__ not in _TASKS:
        print("✗ check() needs the task's function itself, under its original name.")
        return
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # an overflow shows in the value, and gets its own message
        feedback = _judge(answer, _TASKS[answer.__name__])
    print(feedback + (_stray_symbols(answer) if feedback.startswith("✗") else ""))


def _judge(answer: Answer, task: Task) -> str:
    given = []
    for arguments in task.inputs:
        try:
            given.append(_call(answer, arguments))
        except (Exception, SystemExit) as error:
            if isinstance(error, NotImplementedError) and not error.args:
                return f"○ {answer.__name__}: not attempted yet."
            return f"✗ {_where(error, answer)}\n  Input: {_input(task, arguments)}"
    if all(value is None for value in given):
        return "✗ Your function gave back nothing. Does it end with `return`?"

    expected = [_call(task.solution, arguments) for arguments in task.inputs]
    is_formula = isinstance(expected[0], sp.Expr)
    if all(map(_agree, given, expected)):
        return "✓ Correct, as a formula." if is_formula else f"✓ Correct on {len(given)} inputs."
    for diagnosis, mistake in task.mistakes.items():
        if all(map(_agree, given, (_call(mistake, arguments) for arguments in task.inputs))):
            return f"✗ {diagnosis}"

    first = list(map(_agree, given, expected)).index(False)
    arguments, right, wrong = task.inputs[first], expected[first], given[first]
    if is_formula:
        arguments, right, wrong = _in_numbers(arguments, right, wrong)
    values = f"expected {_show(right)}\n  but got  {_show(wrong)}"
    return f"✗ Not yet. For {_input(task, arguments)}\n  {values}"


def _call(function: Answer, arguments: tuple[Any, ...]) -> Any:
    """Each call gets its own copies, so an answer that edits its input does no harm."""
    copies = [np.array(a, float) if isinstance(a, list) else deepcopy(a) for a in arguments]
    return function(*copies)


def _agree(given: Any, expected: Any) -> bool:
    try:
        if isinstance(expected, tuple):
            return len(given) == len(expected) and all(map(_agree, given, expected))
        if isinstance(expected, sp.Expr):
            formula = sp.sympify(given, strict=True)
            exact = {n: sp.nsimplify(n, rational=True) for n in formula.atoms(sp.Float)}
            return bool(check_equal(formula.xreplace(exact), expected))
        given, expected = (np.squeeze(np.asarray(v, dtype=float)) for v in (given, expected))
        return given.shape == expected.shape and bool(
            np.allclose(given, expected, rtol=1e-6, atol=1e-9, equal_nan=True)
        )
    except Exception:  # whatever the student returned, it was not what the task asks for
        return False


def _in_numbers(symbols: tuple[Any, ...], right: sp.Expr, wrong: Any) -> tuple[Any, Any, Any]:
    """Numbers at which two formulas differ. Printing the right formula would give it away."""
    for numbers in ([3, 2, 7, 9, 4], [2, 5, 11, 13, 3]):
        point = dict(zip(symbols, numbers, strict=False))
        values = right.subs(point), wrong.subs(point) if isinstance(wrong, sp.Basic) else wrong
        if not _agree(values[1], values[0]):
            break
    return tuple(point.values()), *values


def _stray_symbols(answer: Answer) -> str:
    """The derivations leave N, M and y in the notebook, where a task can pick them up unawares."""
    read = {step.argval for step in dis.Bytecode(answer) if step.opname == "LOAD_GLOBAL"}
    stray = sorted(name for name in read if isinstance(answer.__globals__.get(name), sp.Basic))
    return "".join(
        f"\n  `{name}` here is the SymPy symbol from the derivation. Get it from your arguments."
        for name in stray
    )


def _where(error: BaseException, answer: Answer) -> str:
    what = f"{type(error).__name__}: {error}"
    cell = answer.__code__.co_filename
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == cell]
    if not frames:
        return f"Your function could not be called. Keep its first line as it was.\n  {what}"
    return f"Line {frames[-1].lineno} of your cell raised {what}\n  > {frames[-1].line}"


def _input(task: Task, arguments: tuple[Any, ...]) -> str:
    pairs = zip(task.parameters.split(), arguments, strict=True)
    return ", ".join(n if isinstance(v, sp.Symbol) else f"{n} = {_show(v)}" for n, v in pairs)


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        items = ", ".join(map(_show, value[:12])) + ", …" * (len(value) > 12)
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    return f"{value:.7g}" if isinstance(value, float) else repr(value)
