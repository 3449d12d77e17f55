"""Values as text: briefly to be read, or in full to be pasted."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy as sp

_ITEMS = 8
_WIDTH = 240
_PASTED = 1500  # characters of an argument, past which nobody would paste it


def brief(value: Any) -> str:
    """A line or two, however large the value. Seven digits show any difference that counts."""
    return clip(_brief(value, depth=0))


def clip(text: str, width: int = _WIDTH) -> str:
    return text if len(text) <= width else text[:width] + " …"


def _brief(value: Any, depth: int) -> str:
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    if isinstance(value, np.matrix):
        value = value.A  # a row of a matrix is a matrix again
    if isinstance(value, tuple | list | np.ndarray):
        shown = value[: _ITEMS if depth < 4 else 0]
        items = [_brief(item, depth + 1) for item in shown] + ["…"] * (len(value) > len(shown))
        return ("({})" if isinstance(value, tuple) else "[{}]").format(", ".join(items))
    if isinstance(value, int | sp.Integer) and abs(int(value)) > 10**30:
        return f"about {'-' if value < 0 else ''}10**{math.log10(abs(int(value))):.0f}"
    if isinstance(value, float):
        return f"{value:.7g}"
    try:
        return repr(value)
    except Exception:  # the student's own class, or a number with too many digits to print
        return f"a {type(value).__name__}"


def as_call(name: str, keywords: Sequence[str], values: Sequence[Any]) -> str:
    """A call to paste. With keywords, since `x = …` would overwrite the lesson's own x."""
    written = [code if len(code := _as_code(v)) <= _PASTED else brief(v) for v in values]
    if len(keywords) >= len(values):
        written = [f"{keyword}={code}" for keyword, code in zip(keywords, written, strict=False)]
    return f"{name}({', '.join(written)})"


def _as_code(value: Any) -> str:
    """Python that builds the value again, given `np` and `sp`."""
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})".replace("inf", "np.inf").replace("nan", "np.nan")
    if isinstance(value, tuple):
        return f"({', '.join(map(_as_code, value))}{',' * (len(value) == 1)})"
    if isinstance(value, sp.Symbol):
        return f"sp.Symbol({value.name!r})"
    if isinstance(value, sp.Rational):
        return f"sp.Integer({value})" if value.q == 1 else f"sp.Rational({value.p}, {value.q})"
    return repr(value.item() if isinstance(value, np.generic) else value)
