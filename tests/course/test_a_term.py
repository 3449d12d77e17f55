"""The walk of docs/teaching.md, from the wheel and outside the checkout."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

LESSON = "06_poisson.ipynb"
DERIVATION = "d ell / d lambda = sum_i x_i / lambda - N = 0\n=> lambda = sum_i x_i / N"
SLIP = "d ell / d lambda = sum_i x_i / lambda - N = 0\n=> lambda = N / sum_i x_i"
FUNCTION = "return np.sum(counts) / len(counts)"
CELLS = [
    new_markdown_cell("# 6 · Poisson counts"),
    "import numpy as np\n\nfrom helpers.exercises import Problem, Task, check",
    'goals = np.loadtxt("../data/goals.csv", skiprows=1)',
    new_code_cell(
        "rate_task = Task(inputs=[[1, 2, 6], goals], solution=lambda counts: counts.mean())",
        metadata={"tags": ["answer"]},
    ),
    new_markdown_cell("### Your turn: estimate the rate\n\nReturn the median count."),
    f"def rate_mle(counts):\n    ### BEGIN SOLUTION\n    {FUNCTION}\n    ### END SOLUTION\n\n\n"
    "check(rate_mle, rate_task)",
    'count_rate = Problem(\n    "lambda > 0; i = 1..N; x_i >= 0; '
    'ell := sum_i (x_i log lambda - lambda)",\n'
    '    start="d ell / d lambda = 0", goal="estimate", unknown="lambda",\n)',
    new_markdown_cell("### Your turn: derive it\n\nSet the slope of $\\ell$ to zero."),
    f"%%working count_rate\n### BEGIN SOLUTION\n{DERIVATION}\n### END SOLUTION",
]
SUBMISSIONS = {
    "right": (FUNCTION, DERIVATION),
    "blank": None,
    "partly_wrong": (FUNCTION, SLIP),
    "looping": ("while True: pass", DERIVATION),
}


def answer(path, function, working):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        first_line = cell.source.partition("\n")[0]
        if first_line.startswith("def rate_mle"):
            cell.source = cell.source.replace("raise NotImplementedError", f"{function}  #")
        elif first_line.startswith("%%working"):
            cell.source = f"{first_line}\n{working}"
    nbformat.write(notebook, path)


def text_of(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)


def test_a_teacher_adapts_hands_out_corrects_sets_homework_and_marks(
    wheel, quick_start, tmp_path, write_notebook
):
    # As in an activated environment: nbgrader looks for its own tools on the PATH.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    imports = os.pathsep.join([str(wheel), str(quick_start)])

    def run(line, cwd=tmp_path):
        program, *arguments = line.split()
        done = subprocess.run(
            [shutil.which(program, path=Path(sys.executable).parent), *arguments],
            cwd=cwd,
            env=os.environ | {"PATH": path, "PYTHONPATH": imports, "PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert str(wheel) in run("likelihood-lab start ours --no-launch")
    for shipped in tmp_path.glob("ours/notebooks/*.ipynb"):
        shipped.unlink()
    lesson = write_notebook(tmp_path / "ours/notebooks" / LESSON, *CELLS)
    (tmp_path / "ours/data/goals.csv").write_text("goals\n0\n3\n1\n1\n4\n")

    run("likelihood-lab start student --from ours --worksheets --no-launch")
    worksheet = tmp_path / "student/notebooks" / LESSON
    assert FUNCTION not in text_of(worksheet) and DERIVATION not in text_of(worksheet)
    answer(worksheet, FUNCTION, SLIP)

    lesson.write_bytes(lesson.read_bytes().replace(b"the median count", b"the MLE"))
    assert "changed cell '### Your turn: estimate" in run("likelihood-lab update student")
    assert all(text in text_of(worksheet) for text in ("the MLE", FUNCTION, SLIP))

    run(f"likelihood-lab assign ours/notebooks/{LESSON} homework")
    homework = tmp_path / "homework"
    run("nbgrader generate_assignment 06_poisson", homework)
    released = homework / "release/06_poisson"
    for secret in (FUNCTION, DERIVATION, "counts.mean()"):
        assert secret not in text_of(released / LESSON)
    for student, answers in SUBMISSIONS.items():
        folder = shutil.copytree(released, homework / "submitted" / student / "06_poisson")
        if answers:
            answer(folder / LESSON, *answers)
    stray = nbformat.read(path := homework / "submitted/right/06_poisson" / LESSON, 4)
    stray.cells.insert(2, new_code_cell("exit()"))  # It must not end the marking.
    nbformat.write(stray, path)

    run("nbgrader autograde 06_poisson", homework)
    run("nbgrader generate_feedback 06_poisson --student partly_wrong", homework)
    run("nbgrader export", homework)
    with (homework / "grades.csv").open(encoding="utf-8") as grades:
        scores = {row["student_id"]: float(row["score"]) for row in csv.DictReader(grades)}
    assert scores == {"right": 2, "blank": 0, "partly_wrong": 1, "looping": 1}
    page = (homework / "feedback/partly_wrong/06_poisson/06_poisson.html").read_bytes()
    marks = BeautifulSoup(page, "html.parser").select_one("div.working").text
    assert marks.index("✓") < marks.index("✗")
