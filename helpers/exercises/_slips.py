"""The slips of a first week with NumPy, found in the text of an answer or in its error."""

import ast
import dis
import inspect
import re
import textwrap
import traceback
from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp

from ._task import Answer

_ERROR_ADVICE = {
    "truth value of an array": (
        "`if`, `and`, `or` and `a < x < b` need single values. For arrays, write (a < x) & (x < b)."
    ),
    "arrays can be converted to Python scalars": (
        "An array was used as one number. Functions from `math` cannot take one: use NumPy's."
    ),
    r"type (Symbol|Add|Mul|Pow) which has no callable|Cannot convert expression to float": (
        "NumPy and `math` cannot work on a SymPy symbol. In a formula, use sp.sqrt, sp.log, sp.exp."
    ),
    r"'(int|float|numpy\.\w+|Symbol|Add|Mul|Pow)' object is not callable": (
        "Round brackets after a value call it. A product needs `*`, and an index needs [ ]."
    ),
    "slice indices must be integers|'float' object cannot be interpreted as an integer": (
        "A position or a count must be a whole number. `/` gives a float, and `//` does not."
    ),
    r"name '\w+' is not defined": "Check its spelling, and that the cells above have run.",
}


def unfinished(answer: Answer, name: str, error: BaseException) -> str | None:
    """What to say if the error came from a `raise NotImplementedError` left in the notebook."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    function = inspect.unwrap(answer)
    in_notebook = frame.f_globals is getattr(function, "__globals__", None)
    if not (isinstance(error, NotImplementedError) and in_notebook):
        return None
    if frame.f_code is not function.__code__:
        return f"✗ {name} calls {frame.f_code.co_name}, which is still open. Finish that one first."
    written = [node for node in _nodes(answer) if _is_work(node)]
    if not written:
        return f"○ {name}: not attempted yet."
    raised_at = line - frame.f_code.co_firstlineno + 1
    if any(isinstance(node, ast.stmt) and node.lineno > raised_at for node in written):
        return "✗ Nothing under `raise NotImplementedError` is run. Delete that line."
    return f"○ {name} stops at `raise NotImplementedError`. Delete that line when you are ready."


def slips(answer: Answer, arguments: dict[str, Any], error: BaseException | None) -> Iterator[str]:
    """Likely causes of a failure. They are only advice: the values alone decide the mark."""
    nodes, message = _nodes(answer), str(error or "")
    has_caret = any(isinstance(node, ast.BitXor) for node in nodes)
    if has_caret or re.search(r"for \^|bitwise_xor", message):
        yield "In Python a power is written `**`, as in sigma**2. `^` means something else."
    dimensions = {name: getattr(value, "ndim", 0) for name, value in arguments.items()}
    if product := _entrywise_product(nodes, dimensions):
        yield f"`{product}` multiplies entry by entry. For a matrix product, write `@`."
    elif "broadcast" in message and 2 in dimensions.values():
        yield "Compare the shapes. `*` works entry by entry, and a matrix product is `@`."
    yield from (advice for pattern, advice in _ERROR_ADVICE.items() if re.search(pattern, message))
    yield from _strays(answer)


def _nodes(answer: Answer) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(answer)))))
    except (OSError, TypeError, SyntaxError):  # it has no source that stands by itself
        return []


def _is_work(node: ast.AST) -> bool:
    """A stub may hold a docstring, and a closing `return w` that its author supplied."""
    match node:
        case ast.FunctionDef() | ast.Raise() | ast.Pass():
            return False
        case ast.Expr(value=ast.Constant()) | ast.Return(value=ast.Name()):
            return False
    return isinstance(node, ast.stmt)


def _entrywise_product(nodes: list[ast.AST], dimensions: dict[str, int]) -> str | None:
    """A `*` between a matrix and an array, unless it scales rows for a `@`, as in X.T * r @ X."""

    def is_matrix(node: ast.AST) -> bool:
        match node:
            case ast.Name(id=name):
                return dimensions.get(name) == 2
            case ast.Attribute(value=inner, attr="T") | ast.BinOp(op=ast.Mult(), right=inner):
                return is_matrix(inner)
            case ast.Call(func=ast.Attribute(attr="inv" | "pinv")):
                return True
        return False

    def is_scalar(node: ast.AST) -> bool:
        return all(dimensions.get(n.id) == 0 for n in ast.walk(node) if isinstance(n, ast.Name))

    operations = [node for node in nodes if isinstance(node, ast.BinOp)]
    scalings = [s for o in operations if isinstance(o.op, ast.MatMult) for s in (o.left, o.right)]
    for node in operations:
        if isinstance(node.op, ast.Mult) and node not in scalings:
            sides = node.left, node.right
            if any(map(is_matrix, sides)) and not any(map(is_scalar, sides)):
                return ast.unparse(node)
    return None


def _strays(answer: Answer) -> Iterator[str]:
    """The lesson leaves N, y and its data in the notebook, where a task can pick them up."""
    if not inspect.isfunction(answer):
        return
    read = {step.argval for step in dis.Bytecode(answer) if step.opname == "LOAD_GLOBAL"}
    for name in sorted(read):
        value = answer.__globals__.get(name)
        if isinstance(value, sp.Basic) and value.free_symbols:
            yield f"`{name}` here is the SymPy symbol from the derivation. Use your arguments."
        elif isinstance(value, np.ndarray):
            yield f"`{name}` here is an array from another cell. Use your arguments."
