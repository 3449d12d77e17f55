"""What an equation claims: its sizes, the range of each free index, and its conditions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from ._budget import GiveUp
from ._notation import SimplexIntegral, unfold

MAX_NODES = 3000

Range = tuple[sp.Expr, sp.Expr]
Ranges = dict[sp.Symbol, Range]
Condition = tuple[str | sp.Basic, ...]  # words and expressions, to be read in a row


@dataclass(frozen=True)
class Claim:
    lhs: sp.Expr
    rhs: sp.Expr
    sizes: list[sp.Symbol]
    free_indices: list[sp.Symbol]
    ranges: Ranges  # of those free indices that have one
    conditions: list[Condition]


def read_claim(lhs: sp.Expr, rhs: sp.Expr) -> Claim:
    written = sp.Tuple(lhs, rhs)
    if next(islice(sp.preorder_traversal(written), MAX_NODES, None), None) is not None:
        raise GiveUp(f"the step has more than {MAX_NODES} parts; split it into smaller ones")
    both = unfold(written)
    if both.has(sp.Float):
        raise GiveUp("it holds a decimal number, which is not exact; write sp.Rational(1, 2)")

    declared = {index: sp.Symbol(index.name, integer=True) for index in both.atoms(sp.Idx)}
    stated = {
        symbol: (index.lower, index.upper)
        for index, symbol in declared.items()
        if index.upper is not None
    }
    both = spell_out(both.xreplace(declared))

    extents = sp.Tuple(*_extents(both), *stated.values())
    free = both.free_symbols
    hidden_in_shapes = sp.Tuple(*(m.shape for m in both.atoms(sp.MatrixExpr))).free_symbols
    candidates = extents.free_symbols & (free | sp.Tuple(*stated.values()).free_symbols)
    sizes = [s for s in sp.ordered(candidates | hidden_in_shapes) if isinstance(s, sp.Symbol)]
    sizes = [size for size in sizes if size not in stated]

    indices, ranges = _free_indices(both, sizes)
    ranges |= {index: bounds for index, bounds in stated.items() if index in indices | free}
    conditions = list(_conditions(written, sizes, ranges))
    return Claim(both[0], both[1], sizes, list(sp.ordered({*indices, *ranges})), ranges, conditions)


def spell_out(expression: sp.Basic) -> sp.Expr:
    """Write sums, slices and derivatives of matrices entry by entry.

    SymPy takes a Sum of matrices for a scalar, and its derivative of a scalar by a MatrixSymbol
    can be a silent 0.
    """

    def by_entries(part: sp.Expr) -> sp.Expr:
        a, b = sp.Dummy("a", integer=True), sp.Dummy("b", integer=True)
        if isinstance(part, sp.MatrixSlice):
            return sp.FunctionMatrix(*part.shape, sp.Lambda((a, b), part[a, b]))
        function, (variable, order, *_), *others = part.args
        if function.is_Matrix and function.shape == (1, 1):
            function = MatrixElement(function, 0, 0)
        if not any(v.is_Matrix for v, *_ in part.args[1:]):
            if not function.is_Matrix:
                return part.func(function, *part.args[1:])
            shape, entry = function.shape, part.func(MatrixElement(function, a, b), *part.args[1:])
        elif function.is_Matrix or others or not isinstance(variable, sp.MatrixSymbol):
            raise GiveUp("the layout of this matrix derivative is ambiguous; take one entry")
        elif order == 1:
            shape, entry = variable.shape, sp.Derivative(function, variable[a, b])
        elif order == 2 and variable.cols == 1:
            shape = (variable.rows, variable.rows)
            entry = sp.Derivative(function, variable[a, 0], variable[b, 0])
        else:
            raise GiveUp("this derivative has more than two indices; take one entry")
        return sp.FunctionMatrix(*shape, sp.Lambda((a, b), entry))

    # SymPy's `diff` hangs a range on its deltas, which the ranges of the indices make redundant.
    expression = expression.replace(sp.KroneckerDelta, lambda i, j, *_: sp.KroneckerDelta(i, j))
    return expression.replace(
        lambda p: isinstance(p, sp.Sum | sp.MatrixSlice | sp.Derivative), by_entries
    )


def _extents(expression: sp.Basic) -> Iterator[sp.Expr]:
    for loop in expression.atoms(sp.Sum, sp.Product):
        yield from (bound for _, *bounds in loop.limits for bound in bounds)
    yield from (integral.args[2] for integral in expression.atoms(SimplexIntegral))


def _subscripts(part: sp.Basic, loops: Ranges) -> Iterator[tuple[object, sp.Expr, Ranges]]:
    """Each subscript, with the slot that it fills and the loops around it."""
    if isinstance(part, sp.Sum | sp.Product):
        loops = loops | {index: (low, high) for index, low, high in part.limits}
    elif isinstance(part, sp.Lambda):
        loops = loops | dict.fromkeys(part.variables, (sp.nan, sp.nan))
    elif isinstance(part, sp.Indexed):
        yield from (((part.base, axis), index, loops) for axis, index in enumerate(part.indices))
    elif isinstance(part, sp.KroneckerDelta):
        yield from ((part, index, loops) for index in part.args)
    elif isinstance(part, MatrixElement):
        yield from zip(part.parent.shape, part.indices, [loops] * 2, strict=True)
    for argument in part.args:
        yield from _subscripts(argument, loops)


def _free_indices(expression: sp.Basic, sizes: list[sp.Symbol]) -> tuple[set[sp.Symbol], Ranges]:
    """The j in x[j] runs over its side of a matrix, or else as far as any loop over x does."""
    slots = defaultdict(set)
    covered = defaultdict(list)
    within_matrix = defaultdict(list)
    for slot, subscript, loops in _subscripts(expression, {}):
        offset, index = subscript.as_coeff_Add()
        for symbol in subscript.free_symbols - set(loops) - set(sizes):
            if isinstance(symbol, sp.Symbol) and not subscript.has(sp.Indexed):
                slots[symbol].add(slot)
        if index in loops:
            low, high = (bound + offset for bound in loops[index])
            if low.is_Integer and high.is_finite is not False and high.free_symbols <= set(sizes):
                # A loop from 2 to N − 1 is taken to have missed the ends of 1 … N, so that a
                # bound that is off by one cannot shrink the claim until it is true.
                size = high.as_coeff_Add()[1]
                whole = sp.Max(high, size + min(low, 1) - 1) if size else high
                covered[slot].append((min(low, sp.S.One), whole))
        elif index in slots and isinstance(slot, sp.Expr) and not slot.is_Function:
            within_matrix[index].append((-offset, slot - 1 - offset))

    ranges = {}
    for index, filled in slots.items():
        if within_matrix[index]:
            lows, highs = zip(*within_matrix[index], strict=True)
            ranges[index] = (sp.Max(*lows), sp.Min(*highs))
        elif loops_over := [bounds for slot in filled for bounds in covered[slot]]:
            lows, highs = zip(*loops_over, strict=True)
            ranges[index] = (sp.Min(*lows), sp.Max(*highs))
    return set(slots), ranges


def _conditions(written: sp.Basic, sizes: list[sp.Symbol], ranges: Ranges) -> Iterator[Condition]:
    yield from ((size, " ≥ 1") for size in sizes)
    yield from (
        (index, " = ", ranges[index][0], " … ", ranges[index][1]) for index in sp.ordered(ranges)
    )
    for symbol in sp.ordered(written.free_symbols - set(sizes) - set(ranges)):
        if isinstance(symbol, sp.Symbol) and symbol.is_integer and symbol.is_positive:
            yield (symbol, " ≥ 1")
        elif isinstance(symbol, sp.Symbol) and symbol.is_nonnegative:
            yield (symbol, " > 0" if symbol.is_positive else " ≥ 0")
    for power in sp.ordered(written.atoms(sp.MatPow)):
        if power.exp.is_negative:
            match power.base.args:
                case (left, right) if power.base.is_MatMul and right.is_Matrix and left == right.T:
                    yield (right, " has full column rank")
                case _:
                    yield (power.base, " is invertible")
