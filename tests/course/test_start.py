import errno
import io
import shutil
import sys
from pathlib import Path

import nbformat
import pytest

from helpers.course import _lab
from helpers.course.cli import main

pytestmark = pytest.mark.usefixtures("course")

COPY = Path("my-course")
FIRST = COPY / "notebooks/01_first.ipynb"
EDITIONS = [[], ["--worksheets"]]


def start(*arguments):
    main(["start", "--no-launch", *arguments])


@pytest.mark.parametrize("folder", ["plain", "Mein Kurs/Übung é"])
def test_the_copy_is_the_course_without_its_litter(course, files_in, folder):
    expected = files_in(course)
    for litter in ("notebooks/.ipynb_checkpoints/01_first.ipynb", "data/__pycache__/rebuild.pyc"):
        (course / litter).parent.mkdir()
        (course / litter).touch()
    start(folder)
    assert files_in(Path(folder)) == expected


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_second_start_keeps_edits_restores_deletions_and_says_so(course, capsys, edition):
    start(*edition)
    FIRST.write_text(FIRST.read_text().replace("print(42)", "mine"))
    (COPY / "data/table.csv").unlink()
    capsys.readouterr()

    start(*edition)

    assert "mine" in FIRST.read_text()
    assert (COPY / "data/table.csv").read_text() == (course / "data/table.csv").read_text()
    source, summary, *details = capsys.readouterr().out.splitlines()
    assert source == f"Reading the installed course in {course}"
    assert "1 copied, 4 kept" in summary
    assert details == [
        "  copied data/table.csv, which was missing",
        "  kept notebooks/01_first.ipynb, which differs from the course's",
    ]


def test_a_link_in_the_copy_is_kept_even_when_its_target_is_away():
    start()
    table = COPY / "data/table.csv"
    table.unlink()
    table.symlink_to("on-a-memory-stick.csv")
    start()
    assert table.readlink() == Path("on-a-memory-stick.csv")


def test_a_worksheet_differs_only_in_its_tasks(course):
    start("--worksheets")
    expected = nbformat.read(course / "notebooks/01_first.ipynb", as_version=4)
    expected.cells[1].update(
        source='def double(x):\n    """Twice x."""\n'
        "    raise NotImplementedError  # replace this line with your code\n\n\ncheck(double)",
        outputs=[],
        execution_count=None,
    )
    assert nbformat.read(FIRST, as_version=4) == expected


@pytest.mark.parametrize(
    ("held", "asked", "advice"),
    [([], ["--worksheets"], "leave out --worksheets"), (["--worksheets"], [], "add --worksheets")],
)
def test_a_folder_with_the_other_edition_is_refused(refusal, files_in, held, asked, advice):
    start(*held)
    FIRST.unlink()
    before = files_in(COPY)
    assert advice in refusal("start", "--no-launch", *asked)
    assert files_in(COPY) == before


@pytest.mark.parametrize("edition", EDITIONS)
@pytest.mark.parametrize("text", ["", "### BEGIN SOLUTION"])
def test_one_mangled_notebook_does_not_lock_the_student_out(edition, text):
    start(*edition)
    FIRST.write_text(text)
    start(*edition)
    assert FIRST.read_text() == text


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (KeyboardInterrupt(), "interrupted"),
        (OSError(errno.ENOSPC, "No space left on device"), "02_second.ipynb: No space left"),
    ],
)
def test_a_copy_cut_short_leaves_whole_files_and_can_be_finished(
    course, monkeypatch, refusal, files_in, mishap, message
):
    write_bytes = Path.write_bytes

    def write_half(path, content):
        if "02_second" not in path.name:
            return write_bytes(path, content)
        write_bytes(path, content[:100])
        raise mishap

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        assert message in refusal("start", "--no-launch")
    assert list(files_in(COPY)) == ["notebooks/01_first.ipynb"]
    start()
    assert files_in(COPY) == files_in(course)


def test_a_folder_that_cannot_be_made_is_named(refusal):
    Path("taken").write_text("a file")
    assert "taken" in refusal("start", "taken", "--no-launch")
    assert Path("taken").read_text() == "a file"


@pytest.mark.parametrize(
    ("arguments", "folder", "passed_on"),
    [
        (["--port", "9000"], "my-course", ["--port=9000"]),
        (["--no-browser", "here"], "here", ["--no-browser"]),
        (["--ServerApp.port", "9", "here", "--worksheets"], "here", ["--ServerApp.port=9"]),
        (["--preferred-dir", "notebooks"], "my-course", ["--preferred-dir=notebooks"]),
        (["here", "--port=9000", "-y"], "here", ["--port=9000", "-y"]),
    ],
)
def test_other_options_go_to_jupyterlab(monkeypatch, arguments, folder, passed_on):
    launches = []
    monkeypatch.setattr(_lab, "launch", lambda *given: launches.append(given))
    main(["start", *arguments])
    assert launches == [(Path(folder), passed_on)]
    assert Path(folder, "notebooks/README.md").is_file()


@pytest.mark.parametrize("stray", ["--wroksheets", "second-folder", "y"])
def test_a_mistyped_option_hands_out_no_solutions(refusal, stray):
    assert refusal("start", "here", "--no-launch", stray).endswith(stray)
    assert not Path("here").exists()


@pytest.mark.parametrize("option", ["--notebook-dir", "--ServerApp.root_dir"])
def test_an_option_that_start_sets_itself_is_refused(refusal, option):
    assert refusal("start", f"{option}=x").endswith(f"without {option}")


def test_a_teachers_folder_is_read_named_and_remembered(course, write_notebook, capsys):
    ours = shutil.copytree(course, course.with_name("ours"))
    write_notebook(ours / "notebooks/03_third.ipynb", "1")
    start("--from", "../ours")
    (COPY / "notebooks/03_third.ipynb").unlink()
    start()
    assert (COPY / "notebooks/03_third.ipynb").is_file()
    assert capsys.readouterr().out.count(f"Reading the course in {ours}\n") == 2


def test_a_copy_opens_where_its_course_is_out_of_reach(course, files_in, capsys):
    ours = shutil.copytree(course, course.with_name("ours"))
    (ours / "data/table.csv").unlink()
    start("--from", str(ours))
    before = files_in(COPY)
    shutil.rmtree(ours)
    start()
    assert files_in(COPY) == before
    assert "not here" in capsys.readouterr().out


@pytest.mark.parametrize("command", [["start", "--no-launch"], ["export", "out"]])
def test_a_folder_that_is_no_course_is_named(refusal, command):
    assert "typo is not a course" in refusal(*command, "--from", "typo")
    assert not list(Path().iterdir())


def test_start_says_when_the_course_has_changed_and_overwrites_nothing(course, files_in, capsys):
    start()
    before = files_in(COPY)
    (course / "data/table.csv").write_text("x\n2\n")
    start()
    assert 'likelihood-lab update "my-course"' in capsys.readouterr().out
    assert files_in(COPY) == before


def test_a_name_that_the_terminal_cannot_spell_is_still_copied_to(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    start("Łódź")
    assert Path("Łódź/notebooks/README.md").is_file()
