"""Every derivation line of the course, collected by running the notebooks."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from helpers.symbolic import Expectation, SimplexIntegral, check_equal, unfold
from helpers.symbolic._claim import read_claim
from helpers.symbolic._derivation import Derivation
from helpers.symbolic._notation import Abbreviation
from helpers.symbolic.refute import Search

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb"))


def lines_of(lesson):
    return [line for v in lesson.values if isinstance(v, Derivation) for line in v._lines]


def changes(part):
    """Wrong versions of one node: a sign, a factor, a bound, a transpose or an exponent."""
    if isinstance(part, sp.Add):
        for place, term in enumerate(part.args):
            yield "sign", part.func(*part.args[:place], -term, *part.args[place + 1 :])
    if isinstance(part, sp.Mul):
        yield "factor", 2 * part
    if isinstance(part, sp.Sum | sp.Product):
        (index, low, high), *outer = part.limits
        yield "bound", part.func(part.function, (index, low + 1, high), *outer)
        yield "bound", part.func(part.function, (index, low, high - 1), *outer)
    if isinstance(part, sp.Transpose):
        yield "transpose", part.arg
    if isinstance(part, sp.MatrixSymbol):
        yield "transpose", part.T
    if isinstance(part, MatrixElement) and 1 not in part.parent.shape:
        yield "transpose", MatrixElement(part.parent, part.j, part.i)
    if isinstance(part, sp.Pow):
        yield "exponent", part.base ** (part.exp + 1)
    if isinstance(part, sp.Inverse):
        yield "exponent", part.arg


def mutants(part):
    yield from changes(part)
    if isinstance(part, Abbreviation | sp.Indexed | sp.MatrixSymbol):
        return
    for place, argument in enumerate(part.args):
        is_variable = isinstance(argument, sp.Tuple | sp.IndexedBase)
        is_subscripted = isinstance(part, MatrixElement) and isinstance(argument, sp.MatrixSymbol)
        for kind, changed in () if is_variable or is_subscripted else mutants(argument):
            try:
                yield kind, part.func(*part.args[:place], changed, *part.args[place + 1 :])
            except (sp.ShapeError, IndexError):
                continue  # SymPy refuses to build it, so no author could write it


def mutated_lines(line):
    yield "sign", line.lhs, -line.rhs
    yield "factor", line.lhs, 2 * line.rhs
    yield from ((kind, line.lhs, rhs) for kind, rhs in mutants(line.rhs))
    yield from ((kind, lhs, line.rhs) for kind, lhs in mutants(line.lhs))


def by_sympy_alone(expression):
    """The value at one fixed instance, without the course's checker."""

    def number(part):
        return sp.Rational(random.Random(str(part)).randint(1, 30), 17)

    def mean_of_a_quadratic(function, noise, sigma):
        function = function.doit().expand()
        entries = [entry for entry in function.atoms(sp.Indexed) if entry.base == noise]
        mean = function + sigma**2 / 2 * sum(function.diff(entry, 2) for entry in entries)
        return mean.subs(dict.fromkeys(entries, 0))

    plain = unfold(sp.S(expression))
    sizes = [s for s in plain.atoms(sp.Symbol) if s.is_integer and s.is_positive]
    plain = plain.xreplace({size: sp.Integer(2 if size.name == "M" else 3) for size in sizes})
    indices = [s for s in plain.atoms(sp.Symbol) if s.is_integer]
    plain = plain.xreplace(
        {
            m: sp.ImmutableMatrix(*m.shape, lambda i, j, m=m: number(f"{m}{i}{j}"))
            for m in plain.atoms(sp.MatrixSymbol)
        }
    )
    plain = plain.replace(lambda m: isinstance(m, sp.FunctionMatrix), lambda m: m.as_explicit())
    plain = plain.replace(Expectation, mean_of_a_quadratic)
    plain = plain.subs({index: int(index.name != "j") for index in indices}).doit()
    plain = plain.xreplace({entry: number(entry) for entry in plain.atoms(sp.Indexed)})
    plain = plain.subs({symbol: number(symbol) for symbol in plain.free_symbols})
    entries = plain.as_explicit() if plain.is_Matrix else [plain]
    return [complex(entry.doit()) for entry in entries]


@pytest.mark.parametrize("name", NAMES)
def test_every_mutant_that_changes_the_value_is_refuted(lessons, name):
    refuted = Counter()
    for line in lines_of(lessons[name]):
        for kind, lhs, rhs in mutated_lines(line):
            verdict = check_equal(lhs, rhs).verdict
            mutant, original = (rhs, line.rhs) if lhs == line.lhs else (lhs, line.lhs)
            if verdict == "refuted":
                refuted[kind] += 1
            elif verdict == "undecided":
                # t^(α − 1) became t^(−α − 1): the integral diverges, and has no value to compare.
                assert kind == "sign" and diverges(mutant), mutant
            else:
                assert by_sympy_alone(mutant) == pytest.approx(by_sympy_alone(original)), mutant
    assert refuted.total() > 2 * len(lines_of(lessons[name]))


def diverges(expression):
    integrands = [i.args[0] for i in expression.atoms(sp.Integral, SimplexIntegral)]
    exponents = [unfold(power.exp) for f in integrands for power in f.atoms(sp.Pow)]
    return any(term.is_negative and not term.is_number for e in exponents for term in e.args)


@pytest.mark.parametrize("name", NAMES)
def test_every_line_survives_all_the_instances(lessons, name):
    """A notebook tries only a few instances of a line that it has proved."""
    for line in lines_of(lessons[name]):
        search = Search(read_claim(line.lhs, line.rhs))
        assert search.run() is None
        assert search.enough


def test_most_lines_are_proved_and_the_manual_has_the_count(lessons):
    count = Counter(line.status for lesson in lessons.values() for line in lines_of(lesson))
    assert count["proved"] >= 0.85 * count.total()
    manual = (ROOT / "docs/derivations.md").read_text(encoding="utf-8")
    stated = re.search(r"\*\*(\d+) proved and (\d+) tested\*\*", manual).groups()
    assert tuple(map(int, stated)) == (count["proved"], count["tested"])


def test_the_dirichlet_predictive_is_proved_for_any_number_of_classes(lessons):
    lesson = lessons["05_dirichlet_predictive"]
    [chain] = [
        value._lines
        for value in lesson.values
        if isinstance(value, Derivation) and value._lines[0].lhs == lesson.variables["forecast"]
    ]
    assert {line.status for line in chain} == {"proved"}
    assert lesson.variables["K"] in chain[-1].rhs.free_symbols
