"""What a scope can hold besides SymPy's own objects: named functions, and noise."""

from collections.abc import Mapping
from dataclasses import dataclass

import sympy as sp

from .._entries import Row, applied
from .._latex import EACH
from .._notation import Abbreviation
from ._limits import Refused, build, require_tame


@dataclass(frozen=True)
class Noise:
    """What E[…] averages over: independent entries with mean 0 and standard deviation `sigma`."""

    array: sp.IndexedBase
    sigma: sp.Expr


class Function:
    """`Function(r"\\sigma", z, 1 / (1 + sp.exp(-z)))`. A call prints as σ(…) and means the body.

    `name` is LaTeX, and `parameters` one symbol or several. A parameter that is an `IndexedBase`
    takes whole arrays, as in `g(alpha + l)`.
    """

    def __init__(
        self,
        name: str,
        parameters: sp.Expr | tuple[sp.Expr, ...] | list[sp.Expr],
        body: sp.Expr,
        assumed: bool = False,
    ) -> None:
        self.name, self.body, self.assumed = name, sp.sympify(body, strict=True), assumed
        self.parameters = (*parameters,) if isinstance(parameters, tuple | list) else (parameters,)
        kinds = sp.Symbol | sp.IndexedBase | sp.MatrixSymbol
        if not self.parameters or not all(isinstance(p, kinds) for p in self.parameters):
            raise ValueError(f"The parameters of {name} must be symbols, arrays or matrix symbols.")

    def __call__(self, *arguments: sp.Expr | int) -> sp.Expr:
        if len(arguments) != len(self.parameters):
            raise Refused(
                f"This function takes {len(self.parameters)}, not {len(arguments)} values."
            )
        values = [_entrywise(sp.sympify(argument, strict=True)) for argument in arguments]
        for parameter, value in zip(self.parameters, values, strict=True):
            if _shape(parameter) != _shape(value):
                raise Refused(f"{value} does not have the shape of {parameter}.")
        body = substitute(self.body, dict(zip(self.parameters, values, strict=True)))
        require_tame(body)
        slots = ", ".join(f"#{n}" for n in range(len(values)))
        return applied(rf"{self.name}\left({slots}\right)", body, *values, assumed=self.assumed)

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))}) := {self.body}"

    def _repr_latex_(self) -> str:
        return str(self(*self.parameters)._repr_latex_())


def substitute(part: sp.Basic, values: Mapping[sp.Basic, sp.Expr]) -> sp.Expr:
    """Put values for free symbols, and for an array its value's entries.

    Unlike `subs`, it renames the index of a sum that would capture a value: with
    zᵢ := Σⱼ Xᵢⱼwⱼ, the j of zⱼ is not the j of the sum.
    """
    if part in values:
        return values[part]
    if isinstance(part, sp.Indexed):
        indices = tuple(substitute(index, values) for index in part.indices)
        if part.base not in values:
            return part.base[indices]
        if len(indices) != 1:
            raise Refused("An array that is passed to a function can have only one subscript.")
        return substitute(values[part.base], {EACH: indices[0]})
    if not part.args or not part.has(*values):
        return part
    if isinstance(part, sp.Sum | sp.Product | sp.Integral):
        *inner, (index, *ends) = part.limits
        body = part.func(part.function, *inner) if inner else part.function
        inside = {old: new for old, new in values.items() if old != index}
        fresh = index
        while any(new.has(fresh) for new in inside.values()) or (
            fresh != index and body.has(fresh)
        ):
            fresh = sp.Symbol(fresh.name + "'", **index.assumptions0)
        limits = (fresh, *(substitute(end, values) for end in ends))
        return part.func(substitute(body, inside | {index: fresh}), limits)
    if isinstance(part, sp.Derivative) and any(values.get(v, v) != v for v in part.variables):
        moved = [v for v in dict.fromkeys(part.variables) if v in values]
        others = {old: new for old, new in values.items() if old not in moved}
        return sp.Subs(substitute(part, others), moved, [values[v] for v in moved])
    has_label = isinstance(part, Abbreviation) and part.args[0].is_Symbol and type(part) is not Row
    label = part.args[:1] if has_label else ()
    return build(part.func, *label, *(substitute(a, values) for a in part.args[len(label) :]))


def _entrywise(value: sp.Expr) -> sp.Expr:
    """α + l, for two IndexedBases, as an expression in their entries."""
    if isinstance(value, sp.IndexedBase):
        return value[EACH]
    if isinstance(value, sp.Add | sp.Mul | sp.Pow) and not value.is_Matrix:
        return value.func(*map(_entrywise, value.args))
    return value


def _shape(value: sp.Expr) -> object:
    return value.shape if value.is_Matrix else None
