"""`assign`: a lesson's tasks as the source of an nbgrader assignment. nbgrader does the rest."""

import ast
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ._files import CourseError, write_whole
from ._notebook import KERNEL, notebook_bytes, parse_notebook
from ._statements import Statement, needed_for, source_of, statements, unbound
from ._tasks import find_tasks, is_working, tagged
from ._worksheet import (
    HIDDEN_TESTS,
    SOLUTION,
    TEXT_STUB,
    Lines,
    drop_unused_attachments,
    marked_lines,
    without_solutions,
)

CONFIG = "nbgrader_config.py"
INTRODUCTION = """# Homework: {title}

Each task is one point. Run the cells from the top, and write each answer in place of \
`YOUR CODE HERE` and the line below it. Import what else you need in the same cell. \
Keep the name of this file, and delete no cell."""
PRELUDE = """from helpers.exercises import require
from sys import exit, exit as quit  # Jupyter's own would end the kernel, and cost every task."""
_QUOTED = re.compile(r"""(?<=["'`(])[^"'`()\n]*[./][^"'`()\n]*(?=["'`)])""")


@dataclass
class _Exercise:
    name: str
    question: list[NotebookNode]
    answer: str
    test: str
    set_up: list[Statement]


def assign(path: Path, folder: Path, names: Sequence[str]) -> None:
    lesson = _Lesson(path)
    tasks = lesson.tasks
    if not tasks:
        raise CourseError(f"{path} has no task: no check(function), and no %%working NAME")
    if unknown := [name for name in names if name not in tasks]:
        raise CourseError(f"{path} has no task {unknown[0]}, only {', '.join(tasks)}")
    chosen = [name for name in tasks if name in names or not names]
    exercises = [lesson.exercise(name, others=set(chosen) - {name}) for name in chosen]
    notebook = _homework(lesson, exercises)
    files = _take_files_along(notebook, path.resolve().parent)
    files[Path(path.name)] = notebook_bytes(notebook)

    source = folder / "source" / path.stem
    for name, content in files.items():
        if os.path.lexists(source / name) and (source / name).read_bytes() != content:
            raise CourseError(f"{source / name} is there already; delete it to write it afresh")
    for name, content in files.items():
        write_whole(source / name, content)
    if not os.path.lexists(folder / CONFIG):
        course_id = re.sub(r"\W", "_", folder.resolve().name)
        config = f"c = get_config()\nc.CourseDirectory.course_id = {course_id!a}\n"
        write_whole(folder / CONFIG, config.encode())

    print(f"Wrote {source}, with one point for each task:")
    for exercise in exercises:
        print(f"  {exercise.name}{' (hidden test)' * (HIDDEN_TESTS in exercise.test)}")
    for number, cell in enumerate(lesson.cells, start=1):
        if not names and f"BEGIN {SOLUTION}" in cell.source and cell not in tasks.values():
            print(f"Left out cell {number}, which has a solution but nothing that marks it.")
    print(f"Next, in {folder}: nbgrader generate_assignment {shlex.quote(path.stem)}")


class _Lesson:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.cells = parse_notebook(path.read_bytes(), path).cells
        self.code = statements(self.cells)
        self.tasks: dict[str, NotebookNode] = {}
        for name, cell in find_tasks(self.cells):
            if name in self.tasks or cell in self.tasks.values():
                raise CourseError(f"{self._where(cell)}: a task needs a name and a cell of its own")
            self.tasks[name] = cell

    def exercise(self, name: str, others: set[str]) -> _Exercise:
        """`others` are the tasks that are set with it."""
        cell = self.tasks[name]
        lines = marked_lines(cell.source, self._where(cell), is_code=True)
        if SOLUTION not in dict(lines):
            raise CourseError(f"{self._where(cell)}: the task {name} has no solution markers")
        answer = "\n".join(line for region, line in lines if region != HIDDEN_TESTS)
        above = self.cells[: self.cells.index(cell)]
        earlier = [each for each in self.code if each.cell in above]
        if is_working(cell):
            test, wanted = f'require("{name}")', {name} if _is_own_problem(name, earlier) else set()
        else:
            answer, test = self._answer_and_test(name, answer, lines)
            wanted = _names_read(answer)
        for other in wanted & others:
            print(f"Warning: {name} calls {other}, so one wrong answer may cost both points.")

        question = self._question(above)
        # The student's way need not be the solution's, so NumPy and SymPy come along, and so
        # does whatever else the question suggests.
        spans = re.findall("`[^`]*`", " ".join(each.source for each in question))
        suggested = {"np", "sp", *re.findall(r"\w+", " ".join(spans))} - {"check"}
        imports = [each for each in earlier if each.is_import]
        wanted |= {bound for each in imports for bound in each.binds & suggested}
        set_up = needed_for(wanted, earlier, given=others)
        set_up += [each for each in imports if each.source.endswith("*")]
        for statement in set_up:
            self._refuse_a_leak(statement, name, test)
        return _Exercise(name, question, answer, test, set_up)

    def _answer_and_test(self, name: str, answer: str, lines: Lines) -> tuple[str, str]:
        """`check` leaves the answer cell. A teacher's own Task moves into the hidden tests."""
        cell = self.tasks[name]
        calls = [(each, found) for each in self.code if (found := _checked(each, name))]
        if not calls or not statements([cell]):
            raise CourseError(f"{self._where(cell)}: the task {name} is not valid Python")
        call, arguments = calls[0]
        hidden = [f"require({', '.join(arguments)})"] if arguments[1:] else []
        hidden += [line for region, line in lines if region == HIDDEN_TESTS and "### " not in line]
        before_call = self.code[: self.code.index(call)]
        secret = needed_for(_names_read("\n".join(hidden)) - {name}, before_call)
        for statement in secret:
            if statement.binds & self.tasks.keys() and statement.cell in self.tasks.values():
                raise CourseError(
                    f"{self._where(call.cell)}: the Task for {name} calls a function that "
                    "students write; give it a solution of its own"
                )
            if statement.is_import and any(_local_modules(statement.source, self.path.parent)):
                raise CourseError(
                    f"the Task for {name} needs '{statement.source}', and nbgrader would hand "
                    "that file to the students; define the Task in a cell"
                )

        # What the cell holds only for the sake of its check would give the Task away.
        used = needed_for({name}, [each for each in before_call if each.cell is cell])
        for statement in [*(each for each, _ in calls), *secret]:
            if statement.cell is cell and statement not in used and not statement.is_import:
                answer = re.sub(rf"(?m)^{re.escape(statement.source)}.*\n?", "", answer)

        test = [] if arguments[1:] else [f"require({name})"]
        if hidden:
            test += ["# Hidden tests will mark this task.", f"### BEGIN {HIDDEN_TESTS}"]
            test += [source_of(secret), *hidden, f"### END {HIDDEN_TESTS}"]
        return answer.strip(), "\n".join(filter(None, test))

    def _question(self, above: list[NotebookNode]) -> list[NotebookNode]:
        """The text from the task's *Your turn* heading on, or else the last text before it."""
        texts: list[NotebookNode] = []
        for cell in reversed(above):
            if cell in self.tasks.values():
                break
            if cell.cell_type == "markdown" and not tagged(cell, "answer"):
                text = deepcopy(cell)
                text.source = without_solutions(cell, self._where(cell)).replace(TEXT_STUB, "")
                texts.insert(0, text)
                if headings := list(re.finditer(r"(?im)^#+ .*your turn", text.source)):
                    text.source = text.source[headings[-1].start() :]
                    return texts
        return texts[-1:]

    def _refuse_a_leak(self, statement: Statement, name: str, test: str) -> None:
        cell = statement.cell
        is_problem = bool(re.match(r"\w+ = (\w+\.)*Problem\(", statement.source))
        is_secret = tagged(cell, "answer") and not is_problem
        is_secret |= without_solutions(cell, self._where(cell)) != cell.source
        is_secret |= bool(statement.binds & set(re.findall(r"solution\s*=\s*(\w+)\s*[,)]", test)))
        if is_secret and not statement.is_import:
            raise CourseError(
                f"{self._where(cell)} holds an answer, and the task {name} needs "
                f"{', '.join(sorted(statement.binds | statement.changes))} from it; "
                "make the task stand alone, or name the other tasks"
            )

    def _where(self, cell: NotebookNode) -> str:
        return f"{self.path}, cell {self.cells.index(cell) + 1}"


def _names_read(source: str) -> set[str]:
    return unbound(statements([new_code_cell(source)]))


def _is_own_problem(name: str, earlier: list[Statement]) -> bool:
    """One of the course's problems needs no set-up, even if a variable shares its name."""
    return any(
        "Problem" in each.source or (each.is_import and name in each.binds)
        for each in needed_for({name}, earlier)
    )


def _checked(statement: Statement, name: str) -> list[str]:
    """The arguments, if the statement gives the named function to `check`."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(attr="check"), given, named)):
            values = [ast.unparse(value) for value in (*given, *(each.value for each in named))]
            return values if values[:1] == [name] else []
    return []


def _homework(lesson: _Lesson, exercises: list[_Exercise]) -> NotebookNode:
    texts = "\n".join(cell.source for cell in lesson.cells[:1] if cell.cell_type == "markdown")
    title = re.search("(?m)^# (.*)", texts)
    introduction = INTRODUCTION.format(title=title[1] if title else lesson.path.stem)
    cells = [_graded(new_markdown_cell(introduction), "introduction")]

    needed = [each for each in lesson.code if any(each in e.set_up for e in exercises)]
    imports = source_of(each for each in needed if each.is_import)
    cells.append(_graded(new_code_cell(f"{imports}\n{PRELUDE}".strip()), "imports"))
    for exercise in exercises:
        name = exercise.name.encode("ascii", "backslashreplace").decode().replace("\\", "-")
        for number, text in enumerate(exercise.question, start=1):
            drop_unused_attachments(text)
            cells.append(_graded(text, f"question{number}-{name}"))
        # Beside its task and not at the top, because a lesson may bind one name twice.
        if set_up := [each for each in exercise.set_up if not each.is_import]:
            cells.append(_graded(new_code_cell(source_of(set_up)), f"set-up-{name}"))
        cells.append(_graded(new_code_cell(exercise.answer), f"answer-{name}", solution=True))
        cells.append(_graded(new_code_cell(exercise.test), f"test-{name}", grade=True))
    notebook: NotebookNode = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return notebook


def _graded(
    cell: NotebookNode, id: str, *, solution: bool = False, grade: bool = False
) -> NotebookNode:
    about = {"schema_version": 3, "grade_id": id, "solution": solution, "grade": grade}
    about |= {"locked": not solution, "task": False} | ({"points": 1} if grade else {})
    cell.update(id=id[:64], metadata={"nbgrader": about})
    return cell


def _take_files_along(notebook: NotebookNode, beside: Path) -> dict[Path, bytes]:
    """nbgrader copies only the assignment's own folder, so `../data/x` becomes `data/x`."""
    files = {}

    def move(quoted: re.Match[str]) -> str:
        path = Path(os.path.normpath(beside / quoted[0]))
        is_in_course = path.is_relative_to(beside.parent) and not beside.is_relative_to(path)
        if not is_in_course or not os.path.exists(path) or path.suffix in (".ipynb", ".md"):  # noqa: PTH110
            return quoted[0]
        root = beside if path.is_relative_to(beside) else beside.parent
        for file in [path] if path.is_file() else path.rglob("[!.]*"):
            if file.is_file() and file.suffix != ".ipynb":
                files[file.relative_to(root)] = file.read_bytes()
        return path.relative_to(root).as_posix() + "/" * quoted[0].endswith("/")

    for cell in notebook.cells:
        cell.source = _QUOTED.sub(move, cell.source)
        for module in _local_modules(cell.source, beside):
            files[module.relative_to(beside)] = module.read_bytes()
    return files


def _local_modules(source: str, beside: Path) -> Iterator[Path]:
    for name in re.findall(r"(?m)^\s*(?:from|import) (\w+)", source):
        yield from beside.glob(f"{name}.py")
        yield from beside.glob(f"{name}/**/*.py")
