"""Looking for a counterexample among exact random instances, smallest first."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from .._budget import REFUSALS, Budget, GiveUp
from .._claim import Claim
from ._instance import Instance, OutsideMatrix, Undefined

ENOUGH = 3  # agreeing instances
STEPS, QUICK_STEPS = 50_000, 300
LARGE_SIZE, STEPS_AT_LARGE_SIZES = 9, 2500  # a bonus for cheap steps, not worth a long wait
MAX_SPREAD = 600  # bits between 1 and the largest or smallest number that is approximated


def _numbers(spelled: str) -> list[sp.Rational]:
    return [sp.Rational(number) for number in spelled.split()]


_SMALL = _numbers("1 2 3")
_SIGNED = _numbers("-3 -2 -1 0 1 2 3")
_NEGATIVE = _numbers("-1 -2 -3")
_FRACTIONS = _numbers("1/2 2/3 3/4 4/3 3/2 7/4 5/2 10/3 -1/3 -1/2 -5/4 -7/3")
_WIDE = _numbers("5 8 13 23/2 37 -6 -11 -29/2")
_PROBABILITIES = _numbers("1/2 1/3 2/3 1/4 4/5")

_ARITHMETIC = {
    sp.Add: lambda *terms: mpmath.fsum(terms),
    sp.Mul: lambda *factors: mpmath.fprod(factors),
    sp.Pow: mpmath.power,
    sp.exp: mpmath.exp,
    sp.log: mpmath.log,
}

# Sizes are unequal and take turns at being the largest, so that N cannot pass for M.
_TRIALS = [
    ((1,), _SMALL),
    ((2,), _SMALL),
    ((2, 1, 3), _NEGATIVE),
    ((1, 3, 2), _SIGNED),
    ((3, 2, 1), _FRACTIONS),
    ((2, 3, 4), _SIGNED),
    ((3, 4, 2), _SMALL),
    ((4, 2, 3), _FRACTIONS),
    ((2, 3, 2), _WIDE),
    *((sizes, _PROBABILITIES) for sizes in [(1, 2, 1), (2, 1, 2), (3, 2, 2)]),
    ((2,), [*3 * _NEGATIVE, sp.S.Half]),
    ((2, LARGE_SIZE, 3), _SMALL),
    ((LARGE_SIZE, 2, 5), _SIGNED),
]


@dataclass(frozen=True)
class Evidence:
    counterexample: str | None = None
    agreements: int = 0
    distinct_sizes: int = 0
    obstacle: GiveUp | None = None  # why the last instance that was passed over had no value


def try_instances(claim: Claim, thorough: bool = True) -> Evidence:
    """Unless `thorough`, it stops early once enough instances agree and the work adds up."""
    budget = Budget(STEPS)
    agreed, obstacle = [], None
    # Without sizes a trial is cheap, so there is room for more combinations of signs.
    trials = _TRIALS * (1 if claim.sizes else 3) + (_landmarks(claim) if thorough else [])
    for seed, (pattern, pool) in enumerate(trials):
        sizes = {
            s: sp.Integer(pattern[n % len(pattern)] + n // 3) for n, s in enumerate(claim.sizes)
        }
        if not all(_allowed(value, size) for size, value in sizes.items()):
            continue
        if max(sizes.values(), default=0) >= LARGE_SIZE:
            budget = Budget(min(budget.steps, STEPS_AT_LARGE_SIZES))
        try:
            if counterexample := _trial(claim, sizes, pool, random.Random(seed), budget):
                return Evidence(counterexample)
            if len(pool) > 1:  # with every value the same, agreement says little
                agreed.append(tuple(sizes.values()))
            if not thorough and len(agreed) >= ENOUGH and STEPS - budget.steps > QUICK_STEPS:
                break
        except (GiveUp, *REFUSALS) as reason:
            if obstacle is None or isinstance(obstacle, Undefined):
                obstacle = (
                    reason if isinstance(reason, GiveUp) else Undefined("a part has no value")
                )
    return Evidence(None, len(agreed), len(set(agreed)), obstacle)


def _landmarks(claim: Claim) -> list[tuple[tuple[int, ...], list[sp.Rational]]]:
    """Trials at and around the step's own numbers: min(x, 100) passes for x on small values."""
    numbers = sp.Tuple(claim.lhs, claim.rhs).atoms(sp.Rational) - {*_SIGNED, *_FRACTIONS}
    values = [n * scale for n in sorted(numbers)[-4:] for scale in _numbers("1 2 1/2 -2")]
    return [((max(abs(v.p), v.q, 2),), [v]) for v in [sp.S.Zero, *values]]


def _trial(
    claim: Claim,
    sizes: dict[sp.Symbol, sp.Integer],
    pool: list[sp.Rational],
    rng: random.Random,
    budget: Budget,
) -> str | None:
    instance = Instance(lambda variable: _draw(variable, pool, rng), budget)
    compared, undefined = False, Undefined("a free index has no value to take")
    for indices in _every_index(claim, instance, sizes):
        fixed = sizes | indices
        try:
            (left, left_strayed), (right, right_strayed) = (
                _side(side, instance, fixed) for side in (claim.lhs, claim.rhs)
            )
        except OutsideMatrix as error:
            return f"With {_describe(fixed)}, {error}."
        except sp.ShapeError:
            return f"With {_describe(fixed)}, the shapes of two matrices do not fit together."
        except Undefined as reason:
            undefined = reason
            continue
        if _differ(left, right):
            # SymPy cannot declare p < 1, and p = 2 is no counterexample to a Bernoulli likelihood.
            if left_strayed and right_strayed and sp.Tuple(left, right).has(sp.I):
                undefined = Undefined("both sides leave the real numbers")
                continue
            values = _describe(fixed | instance.chosen)
            sides = f"left side is {_show(left)} but the right side is {_show(right)}."
            return f"With {values}, the {sides}" if values else f"The {sides}"
        compared = True
    if not compared:
        raise undefined
    return None


def _every_index(
    claim: Claim, instance: Instance, sizes: dict[sp.Symbol, sp.Integer]
) -> Iterator[dict[sp.Symbol, sp.Integer]]:
    choices = []
    for index in claim.free_indices:
        bounds = claim.ranges.get(index, (sp.S.One, sp.Integer(3)))
        low, high = (int(instance.value(bound, sizes)) for bound in bounds)
        instance.budget.spend(max(high - low, 0))
        choices.append([n for n in map(sp.Integer, range(low, high + 1)) if _allowed(n, index)])
    for values in product(*choices):
        yield dict(zip(claim.free_indices, values, strict=True))


def _allowed(value: sp.Expr, variable: sp.Basic) -> bool:
    facts = variable.assumptions0.items()
    return all(getattr(value, f"is_{fact}") == truth for fact, truth in facts)


def _draw(variable: sp.Basic, pool: list[sp.Rational], rng: random.Random) -> sp.Basic:
    if isinstance(variable, AppliedUndef):
        # An unknown function becomes a polynomial with no symmetry or sign to lean on.
        one, other = (sum(rng.choice(_SMALL) * u for u in variable.args) + c for c in (1, -2))
        sign = 1 if variable.is_nonnegative else -1 if variable.is_nonpositive else 2 * one - 1
        return sp.Lambda(variable.args, sign * (1 + one**2 + other**4))
    for numbers in (pool, _SMALL, _SIGNED, _FRACTIONS):
        if allowed := [number for number in numbers if _allowed(number, variable)]:
            return rng.choice(allowed)
    raise GiveUp(f"no small rational number fits the assumptions on {variable}")


def _side(
    side: sp.Expr, instance: Instance, fixed: dict[sp.Symbol, sp.Integer]
) -> tuple[Any, bool]:
    instance.strayed = False
    value = instance.value(side, fixed)
    return value[0, 0] if value.is_Matrix and value.shape == (1, 1) else value, instance.strayed


def _differ(left: Any, right: Any) -> bool:
    if left.is_Matrix or right.is_Matrix:
        if not (left.is_Matrix and right.is_Matrix):
            matrix, number = (left, right) if left.is_Matrix else (right, left)
            return number != 0 or any(_differ(entry, number) for entry in matrix)
        return left.shape != right.shape or any(map(_differ, left, right))
    difference = left - right
    if difference.is_Rational:
        return bool(difference != 0)
    if left.has(sp.Float) or right.has(sp.Float):
        return abs(complex(difference)) > 1e-7 * abs(complex(left)) + 1e-12
    # 1 + exp(−500) rounds to 1 at any ordinary precision, so the parts decide how much is needed.
    parts: dict[sp.Expr, Any] = {}
    rough = mpmath.workprec(200)(_approximate)(difference, parts)
    spread = max((abs(mpmath.mag(v)) for p, v in parts.items() if v and not p.is_Add), default=0)
    if not spread < MAX_SPREAD:
        raise GiveUp("its numbers grow too large")
    if spread > 50:
        rough = mpmath.workprec(200 + spread)(_approximate)(difference, {})
    # Rounding noise shrinks as the precision grows, and a real difference stays put.
    fine = mpmath.workprec(400 + 2 * spread)(_approximate)(difference, {})
    return bool(abs(rough - fine) < abs(fine) / 10**6)


def _approximate(number: sp.Expr, parts: dict[sp.Expr, Any]) -> Any:
    """At mpmath's current precision. `evalf` is far slower on a zero, as it keeps adding digits."""
    if number not in parts and number.func in _ARITHMETIC:
        parts[number] = _ARITHMETIC[number.func](*(_approximate(a, parts) for a in number.args))
    elif number not in parts:
        real, imaginary = number.evalf(mpmath.mp.dps).as_real_imag()
        parts[number] = mpmath.mpc(real, imaginary) if imaginary else mpmath.mpf(real)
    return parts[number]


def _show(value: Any) -> str:
    if value.is_Matrix:
        return str(value.tolist())
    if value.is_Integer:
        return str(value)
    return f"{value} ≈ {value.evalf(6)}" if len(str(value)) < 60 else f"about {value.evalf(10)}"


def _describe(values: dict[sp.Basic, sp.Basic]) -> str:
    def scalars_first(variable: sp.Basic) -> tuple[bool, str]:
        return isinstance(variable, sp.Indexed | MatrixElement), str(variable)

    return ", ".join(
        f"{variable} = {getattr(values[variable], 'expr', values[variable])}"
        for variable in sorted(values, key=scalars_first)
    )
