"""Every problem of the course: its lesson's solution, a second route, and the expected slips.

Each module in `routes/` gives, for the problems of one lesson, `SECOND_ROUTES = {name: text}` and
`SLIPS = {name: [(text, what the feedback must say), …]}`.
"""

import re
import runpy
from pathlib import Path

import nbformat
import pytest

from helpers.exercises._catalogue import course_problems

PROBLEMS = course_problems()
MODULES = [runpy.run_path(path) for path in sorted((Path(__file__).parent / "routes").glob("*.py"))]
SECOND_ROUTES = {name: text for m in MODULES for name, text in m["SECOND_ROUTES"].items()}
SLIPS = {name: slips for m in MODULES for name, slips in m["SLIPS"].items()}
SOLUTIONS = {
    found[1]: found[2]
    for path in sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
    for cell in nbformat.read(path, 4).cells
    if (found := re.match(r"%%working (\w+)\n(.*)", cell.source, re.DOTALL))
}


def test_every_problem_is_asked_in_a_lesson_and_has_a_second_route_and_three_slips():
    assert PROBLEMS.keys() == SOLUTIONS.keys() == SECOND_ROUTES.keys() == SLIPS.keys()
    assert [name for name, slips in SLIPS.items() if len(slips) < 3] == []


@pytest.mark.parametrize("name", SECOND_ROUTES)
def test_a_second_route_passes(name):
    working = PROBLEMS[name].mark(SECOND_ROUTES[name])
    assert working.passed, working


@pytest.mark.parametrize(
    ("name", "text", "feedback"),
    [
        pytest.param(name, *slip, id=f"{name}-{n}")
        for name, slips in SLIPS.items()
        for n, slip in enumerate(slips)
    ],
)
def test_a_slip_is_marked_once_and_explained(name, text, feedback):
    working = PROBLEMS[name].mark(text)
    assert not working.passed
    assert feedback in str(working)
    assert sum(verdict not in ("proved", "tested") for verdict in working.verdicts) <= 1


@pytest.mark.parametrize("name", PROBLEMS)
def test_copying_the_question_does_not_pass(name):
    problem = PROBLEMS[name]
    copy = problem.start if problem.goal == "estimate" else f"{problem.start} = {problem.start}"
    working = problem.mark(copy)
    assert not working.passed
    assert "refuted" not in working.verdicts
