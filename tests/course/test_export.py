from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell

from helpers.course.cli import main

pytestmark = pytest.mark.usefixtures("course")

OUT = Path("out")


def read_page(name):
    return BeautifulSoup((OUT / name).read_text(encoding="utf-8"), "html.parser")


@pytest.fixture
def exported(course, write_notebook):
    def export(*cells):
        write_notebook(course / "notebooks/03_third.ipynb", *cells)
        main(["export", "out"])
        return read_page("03_third.html")

    return export


def test_every_notebook_gets_a_page_that_the_index_reaches(exported, capsys):
    exported(new_markdown_cell("# Not on the front page"))
    pages = {"index", "01_first", "02_second", "03_third", "about-the-data"}
    assert {path.stem for path in OUT.iterdir()} == pages
    index = read_page("index.html")
    assert index.h1.text == "Front page"
    assert index.find("a", href="03_third.html").text == "Not on the front page"
    assert f"[4/5] {OUT / '03_third.html'}" in capsys.readouterr().out


def test_notebooks_in_the_working_folder_come_before_the_installed_ones(write_notebook):
    write_notebook(Path("notebooks/Übung #1.ipynb"), "1")
    main(["export", "out"])
    assert {path.name for path in OUT.iterdir()} == {"index.html", "Übung #1.html"}
    assert read_page("index.html").find("a", href="%C3%9Cbung%20%231.html")


@pytest.mark.parametrize(("options", "solved"), [([], True), (["--worksheets"], False)])
def test_worksheets_leave_out_solutions_and_their_feedback(options, solved):
    main(["export", "out", *options])
    text = read_page("01_first.html").main.text
    assert ("secret" in text) == ("✓ Correct" in text) == solved
    assert ("NotImplementedError" in text) != solved
    assert "42" in text


def test_a_second_export_replaces_its_own_pages_and_nothing_else():
    main(["export", "out"])
    (OUT / "notes.html").write_text("mine")
    main(["export", "out", "--worksheets"])
    assert "secret" not in read_page("01_first.html").main.text
    assert (OUT / "notes.html").read_text() == "mine"


def test_a_page_that_export_did_not_write_stops_it(refusal, files_in):
    OUT.mkdir()
    (OUT / "02_second.html").write_text("mine")
    assert "02_second.html is not an earlier handout" in refusal("export", OUT)
    assert files_in(OUT) == {"02_second.html": b"mine"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("03_third.ipynb", b"{", "03_third.ipynb is not a valid notebook"),
        ("index.ipynb", b"{}", "index.html is a page of its own"),
        ("README.md", b"Gr\xf6\xdfe", "README.md is not UTF-8"),
    ],
)
def test_a_faulty_source_is_named_and_nothing_is_written(course, refusal, name, content, message):
    (course / "notebooks" / name).write_bytes(content)
    assert message in refusal("export", OUT)
    assert not OUT.exists()


def test_an_empty_notebooks_folder_is_named(refusal):
    Path("notebooks").mkdir()
    assert "notebooks holds no notebook" in refusal("export", OUT)


def test_export_refuses_options_that_it_does_not_know(refusal):
    assert "does not take --wroksheets" in refusal("export", OUT, "--wroksheets")


def test_further_pages_beside_the_notebooks_are_exported(course):
    (course / "notebooks/help.md").write_text("# Help")
    main(["export", "out"])
    assert read_page("help.html").h1.text == "Help"


def test_export_says_when_it_replaces_or_leaves_a_page_of_the_other_edition(course, capsys):
    main(["export", "out"])
    main(["export", "out"])
    assert "other edition" not in capsys.readouterr().out
    (course / "notebooks/02_second.ipynb").unlink()
    main(["export", "out", "--worksheets"])
    printed = capsys.readouterr().out
    assert "01_first.html, in place of the other edition (with solutions)" in printed
    assert "02_second.html is left over from the other edition (with solutions)" in printed
