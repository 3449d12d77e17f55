"""What goes into an assignment, and what must stay out. nbgrader runs one in test_a_term.py."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.preprocessors import CheckCellMetadata, ClearHiddenTests, ClearSolutions

from helpers.course._assign import PRELUDE
from helpers.course.cli import main

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
MARKED_TASK = r"(?s)^%%working.*BEGIN SOLUTION|BEGIN SOLUTION.*\ncheck\("
SOURCE = Path("homework/source/lesson")
IMPORTS = "import json, math\nimport numpy as np\nfrom helpers.exercises import Task, check"
OWN_TASK = "def secret(x):\n    return 2 * x\n\n\nmine = Task(inputs=[[1, 2]], solution=secret)"


def task(name="double", body="return x + x", call="check({})"):
    solution = f"    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return f"def {name}(x):\n{solution}\n\n\n{call.format(name)}"


def working(name):
    return f"%%working {name}\n### BEGIN SOLUTION\nsecret = 1\n### END SOLUTION"


def answer_cell(source):
    return new_code_cell(source, metadata={"tags": ["answer"]})


def released(path):
    """The students' version, by nbgrader's own steps."""
    notebook = nbformat.read(path, 4)
    for step in (ClearSolutions, CheckCellMetadata, ClearHiddenTests):
        notebook, _ = step().preprocess(notebook, {})
    return "\n".join(cell.source for cell in notebook.cells)


def run(path):
    variables = {}
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, variables)
    return variables


@pytest.fixture
def lesson(course, write_notebook):
    return lambda *cells: str(write_notebook(course / "notebooks/lesson.ipynb", IMPORTS, *cells))


@pytest.fixture
def assigned(lesson):
    def assign(*cells, names=()):
        main(["assign", lesson(*cells), "homework", *names])
        return SOURCE / "lesson.ipynb"

    return assign


def test_a_task_comes_with_its_question_and_only_the_set_up_that_it_needs(assigned):
    path = assigned(
        "factors = [1]\nunused = json.dumps(1)\nfactors.append(math.floor(2.5))\nprint(factors)",
        new_markdown_cell("Prose.\n### Your turn: double\nTry `json.loads`."),
        new_markdown_cell("A hint."),
        task(body="return x * factors[1]"),
        new_markdown_cell("More prose."),
        answer_cell("giveaway = 2"),
    )
    assert [cell.source for cell in nbformat.read(path, 4).cells[1:]] == [
        f"import json\nimport math\nimport numpy as np\n{PRELUDE}",
        "### Your turn: double\nTry `json.loads`.",
        "A hint.",
        "factors = [1]\nfactors.append(math.floor(2.5))",
        task(body="return x * factors[1]", call="").strip(),
        "require(double)",
    ]


def test_named_tasks_are_taken_alone_at_one_locked_point_each(assigned):
    cells = nbformat.read(assigned(task("a"), working("b"), task("c"), names="cb"), 4).cells
    tests = {cell.source: cell.metadata.nbgrader for cell in cells if cell.metadata.nbgrader.grade}
    assert list(tests) == ['require("b")', "require(c)"]
    assert all(about.points == 1 and about.locked for about in tests.values())


@pytest.mark.parametrize(
    "cells",
    [
        [OWN_TASK, task(call="check({}, mine)")],
        [answer_cell(OWN_TASK), task(call="check({}, task=mine)")],
        [task(call=OWN_TASK + "\ncheck({}, mine)")],
        [task(call=""), OWN_TASK, "check(double, mine)"],
        [
            task(
                call="check(\n    {},\n    Task(inputs=[3], solution=lambda secret: 2 * secret),\n)"
            )
        ],
    ],
)
def test_a_teachers_own_task_marks_and_is_hidden_wherever_it_is_defined(assigned, cells, capsys):
    path = assigned(*cells)
    assert "secret" not in released(path)
    run(path)
    assert "✓" in capsys.readouterr().out
    path.write_text(path.read_text(encoding="utf-8").replace("x + x", "x * x"), encoding="utf-8")
    with pytest.raises(AssertionError):
        run(path)


def test_a_teachers_own_problem_is_set_up_in_the_open(assigned):
    problem = 'rate = Problem("x > 0", start="x", goal="estimate")'
    text = released(assigned(answer_cell(f"{OWN_TASK}\n{problem}"), working("rate")))
    assert problem in text
    assert "secret" not in text


def test_a_variable_that_shares_its_name_with_a_problem_of_the_course_stays_behind(assigned):
    assert "secret" not in released(assigned("rate = 'secret'", working("rate")))


def test_hidden_tests_in_the_lesson_stay_hidden_and_still_run(assigned):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(4) == 'secret'\n### END HIDDEN TESTS"
    path = assigned(OWN_TASK, task(call="check({}, mine)\n" + hidden))
    assert "secret" not in released(path)
    with pytest.raises(AssertionError, match=r"^$"):
        run(path)


def test_the_files_that_a_task_needs_come_along(course, assigned, files_in, monkeypatch):
    (course / "notebooks/units.py").write_text("FACTOR = 2")
    (course / "notebooks/sketch.png").write_text("picture")
    path = assigned(
        "import units\ntable = np.loadtxt('../data/table.csv', skiprows=1)",
        "other = '../data/README.md'",
        new_markdown_cell("![](sketch.png)"),
        OWN_TASK,
        task(body="return x * table * units.FACTOR", call="check({}, mine)"),
    )
    assert set(files_in(SOURCE)) == {"lesson.ipynb", "data/table.csv", "units.py", "sketch.png"}
    monkeypatch.chdir(SOURCE)
    monkeypatch.syspath_prepend(Path.cwd())
    assert run(path.name)["table"] == 1


def test_a_solution_that_nothing_can_mark_is_pointed_out(assigned, capsys):
    assigned(task(), task("drawing", call=""))
    assert "Left out cell 3" in capsys.readouterr().out


def test_a_task_that_builds_on_another_is_pointed_out(assigned, capsys):
    assigned(task("a"), task("b", "return a(x)"))
    assert "Warning: b calls a" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cells", "names", "message"),
    [
        (["1"], [], "has no task"),
        ([task()], ["triple"], "no task triple, only double"),
        ([task(), task()], [], "cell 3: a task needs a name and a cell of its own"),
        (["def f(): pass\ncheck(f)"], [], "f has no solution markers"),
        ([task(body="return (")], [], "not valid Python"),
        ([answer_cell("two = 2"), task(body="return two * x")], [], "cell 2 holds an answer"),
        ([task("a"), task("b", "return a(x)")], ["b"], "cell 2 holds an answer"),
        ([OWN_TASK, task(body="return secret(x)", call="check({}, mine)")], [], "needs secret"),
        ([task("a"), task(call="check({}, Task(solution=a))")], [], "that students write"),
        (["from ours import mine", task(call="check({}, mine)")], [], "define the Task in a cell"),
    ],
)
def test_what_would_leak_or_not_mark_is_refused(course, lesson, refusal, cells, names, message):
    (course / "notebooks/ours.py").touch()
    assert message in refusal("assign", lesson(*cells), "homework", *names)
    assert not Path("homework").exists()


def test_an_edited_assignment_and_the_settings_are_never_overwritten(assigned, lesson, refusal):
    path = assigned(task())
    Path("homework/nbgrader_config.py").write_text("mine")
    assigned(task())
    assert Path("homework/nbgrader_config.py").read_text() == "mine"
    path.write_text("mine")
    assert "is there already" in refusal("assign", lesson(task()), "homework")
    assert path.read_text() == "mine"


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_task_of_the_course_can_be_set_and_no_answer_goes_with_it(path, tmp_path):
    main(["assign", str(path), str(tmp_path)])
    text = released(tmp_path / "source" / path.stem / path.name)
    cells = nbformat.read(path, 4).cells
    solved = [cell for cell in cells if re.search(MARKED_TASK, cell.source)]
    assert text.count("\nrequire(") == text.count("raise NotImplementedError()") == len(solved) > 0
    for cell in cells:
        assert "answer" not in cell.metadata.get("tags", []) or cell.source not in text
