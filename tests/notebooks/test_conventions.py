"""What holds for every stored notebook, beyond the outputs that nbval compares."""

import json
import re
from itertools import pairwise
from pathlib import Path
from statistics import median

import nbformat
import pytest

from helpers.exercises._catalogue import course_tasks

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PAGES = [
    *ROOT.glob("*.md"),
    *(p for d in ("docs", "data", "notebooks") for p in (ROOT / d).glob("*.md")),
]


@pytest.fixture(params=NOTEBOOKS, ids=lambda path: path.stem)
def notebook(request):
    return nbformat.read(request.param, 4)


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code(notebook) for output in cell.outputs]


def tasks(notebook):
    return [cell for cell in code(notebook) if re.search(r"^check\(\w+\)", cell.source, re.M)]


def workings(notebook):
    return [cell for cell in code(notebook) if re.match(r"%%working \w", cell.source)]


def tags(cell):
    return cell.metadata.get("tags", [])


def test_every_cell_was_run_in_order(notebook):
    counts = [cell.execution_count for cell in code(notebook)]
    assert counts == list(range(1, len(counts) + 1))


def test_nothing_is_hidden_from_nbval(notebook):
    assert not re.search("nbval|raises-exception", json.dumps(notebook), re.IGNORECASE)
    for output in outputs(notebook):
        assert "..." not in output.get("data", {}).get("text/plain", ""), "a truncated table"


def test_no_error_warning_widget_state_or_machine_path_is_stored(notebook):
    assert "widgets" not in notebook.metadata
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        words = {key: value for key, value in output.get("data", {}).items() if key != "image/png"}
        stored = json.dumps([output.get("text"), words])
        assert not re.search(r"Warning|widget-view|np\.float|0x[0-9a-f]{6}|e-1\d", stored)
        assert not re.search(r"/(home|Users|root|tmp|work|usr)/|site-packages|C:\\\\", stored)


def test_every_figure_has_alt_text_and_a_digest(notebook):
    figures = [output for output in outputs(notebook) if "image/png" in output.get("data", {})]
    assert figures
    for figure in figures:
        assert len(figure.metadata["image/png"]["alt"].split()) >= 5
        assert figure.data["text/plain"].startswith("axes ")


def test_code_cells_are_short_and_each_follows_a_sentence(notebook):
    lengths = [len(cell.source.splitlines()) for cell in code(notebook)]
    assert median(lengths) <= 8
    assert max(lengths) <= 16
    kinds = [cell.cell_type for cell in notebook.cells]
    assert ("code", "code") not in pairwise(kinds)


def test_the_tasks_are_solved_and_only_their_checks_call_them(notebook):
    assert tasks(notebook)
    for task in tasks(notebook):
        name = re.match(r"def (\w+)", task.source)[1]
        assert task.source.endswith(f"\ncheck({name})")
        assert [output.text[:9] for output in task.outputs] == ["✓ Correct"]
        others = [cell.source for cell in code(notebook) if cell is not task]
        assert not re.search(rf"(?<![.\w]){name}\(", "\n".join(others))


def test_each_working_passes_and_follows_its_question(notebook):
    asked = [cell for cell in workings(notebook) if "example" not in tags(cell)]
    assert asked
    for cell in asked:
        assert "### BEGIN SOLUTION" in cell.source
        assert [output.data["text/plain"][0] for output in cell.outputs] == ["✓"]
        assert "### Your turn" in notebook.cells[notebook.cells.index(cell) - 1].source


def test_the_sections_come_in_the_same_order(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    found = re.findall(r"^## (Summary|Practice|Your own data|Further)", prose, re.MULTILINE)
    assert list(dict.fromkeys(found)) == ["Summary", "Practice", "Your own data", "Further"]
    assert sum("data" in tags(cell) for cell in notebook.cells) == 1


def test_every_check_belongs_to_a_task():
    cells = [task for path in NOTEBOOKS for task in tasks(nbformat.read(path, 4))]
    assert sorted(re.match(r"def (\w+)", cell.source)[1] for cell in cells) == sorted(
        course_tasks()
    )


def test_the_front_page_lists_every_notebook():
    front_page = (ROOT / "notebooks/README.md").read_text(encoding="utf-8")
    assert [path.name for path in NOTEBOOKS if f"({path.name})" not in front_page] == []


@pytest.mark.parametrize("path", [*NOTEBOOKS, *PAGES], ids=lambda path: str(path.relative_to(ROOT)))
def test_every_local_link_resolves(path):
    if path.suffix == ".md":
        text = path.read_text(encoding="utf-8")
    else:
        text = "\n".join(
            c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown"
        )
    text = re.sub(r"```.*?```|`.*?`", "", text, flags=re.DOTALL)
    for file, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(\S+?)\)", text)
    ):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
