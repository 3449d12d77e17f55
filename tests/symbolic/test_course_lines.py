"""Every derivation line of the course, collected by running the notebooks."""

import random
from collections import Counter
from pathlib import Path

import pytest
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from helpers.symbolic import SimplexIntegral, check_equal
from helpers.symbolic._claim import read_claim
from helpers.symbolic._derivation import Derivation
from helpers.symbolic._notation import element, rebuilt
from helpers.symbolic.prove import prove
from helpers.symbolic.refute import Search

NAMES = sorted(path.stem for path in (Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
MUTANTS = 3  # of each line


def lines_of(lesson):
    return [line for v in lesson.values if isinstance(v, Derivation) for line in v._lines]


def times(number, part):
    return sp.MatMul(number, part) if part.is_Matrix else number * part


def changes(part):
    """Wrong versions of one node: a sign, a factor, a bound, a transpose or an exponent."""
    if isinstance(part, sp.Add):
        for place, term in enumerate(part.args):
            yield part.func(*part.args[:place], times(-1, term), *part.args[place + 1 :])
    if isinstance(part, sp.Mul):
        yield times(2, part)
    if isinstance(part, sp.Sum | sp.Product):
        function, (index, low, high), *outer = part.args
        yield rebuilt(part, function, sp.Tuple(index, low + 1, high), *outer)
        yield rebuilt(part, function, sp.Tuple(index, low, high - 1), *outer)
    if isinstance(part, MatrixElement) and 1 not in part.parent.shape:
        yield element(part.parent, part.j, part.i)
    if isinstance(part, sp.Pow):
        yield part.base ** (part.exp + 1)
    if isinstance(part, sp.Inverse):
        yield part.arg


def places(part, path=()):
    yield path, part
    if not isinstance(part, sp.Indexed | sp.MatrixSymbol | sp.Tuple):
        for place, argument in enumerate(
            part.args[:1] if type(part) is MatrixElement else part.args
        ):
            yield from places(argument, (*path, place))


def with_part(whole, path, part):
    if not path:
        return part
    arguments = list(whole.args)
    arguments[path[0]] = with_part(arguments[path[0]], path[1:], part)
    return rebuilt(whole, *arguments)


def mutants(line):
    """A seeded sample of the line with one slip in it, as pairs of sides."""
    sides = read_claim(line.lhs, line.rhs).sides
    found = [(n, path, part) for n, side in enumerate(sides) for path, part in places(side)]
    rng = random.Random(line.reason)
    rng.shuffle(found)
    for n, path, part in found:
        if wrong := list(changes(part)):
            yield with_part(sides[n], path, rng.choice(wrong)), sides[1 - n]


@pytest.mark.parametrize("name", NAMES)
def test_a_slip_in_a_line_is_refuted_unless_it_changes_nothing(lessons, name):
    verdicts = Counter()
    for line in lines_of(lessons[name]):
        for number, step in zip(range(MUTANTS), mutants(line), strict=False):
            check = check_equal(*step)
            verdicts[check.verdict] += 1
            if check.verdict == "refuted":
                assert number > 0 or not prove(read_claim(*step)), step
            elif check.verdict == "undecided":  # a slip can leave a side without any value
                diverges = step[0].has(sp.Integral, SimplexIntegral)
                assert diverges or check.reason.startswith("In every instance"), step
            else:  # such as twice a gradient that is 0
                assert Search(read_claim(*step), steps=2500).run() is None, step
    assert verdicts["refuted"] > verdicts.total() / 2


@pytest.mark.parametrize("name", NAMES)
def test_every_line_survives_more_instances_than_a_notebook_tries(lessons, name):
    for line in lines_of(lessons[name]):
        search = Search(read_claim(line.lhs, line.rhs), steps=2500)
        assert search.run() is None
        assert search.agreed


def test_the_dirichlet_lesson_is_proved_for_any_number_of_classes(lessons):
    lines = lines_of(lessons["05_dirichlet_predictive"])
    sides = [(line, read_claim(line.lhs, line.rhs).sides) for line in lines]
    integrals = [(line, i) for line, both in sides for i in sp.Tuple(*both).atoms(SimplexIntegral)]
    statuses = {line.status for line, integral in integrals if integral.args[2].is_Symbol}
    assert statuses - {"definition"} == {"proved"}
