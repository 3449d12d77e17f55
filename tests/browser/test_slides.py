"""Every slide fits a 1280 × 720 projector. Set SCREENSHOTS to a folder to keep the pictures."""

import os
import time
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

HERE = Path(__file__).parent
NOTEBOOKS = sorted(path.name for path in (HERE.parents[1] / "notebooks").glob("*.ipynb"))
FAULTS = (HERE / "slide_faults.js").read_text(encoding="utf-8")


def slide_starts(cells):
    kinds = [cell["metadata"].get("slideshow", {}).get("slide_type") for cell in cells]
    first = next(index for index, kind in enumerate(kinds) if kind != "skip")
    return [index for index, kind in enumerate(kinds) if kind == "slide" or index == first]


def settled_faults(page):
    """MathJax and widgets arrive late on a busy machine, so a fault counts only if it lasts."""
    deadline = time.monotonic() + 3
    while (faults := page.evaluate(FAULTS)) and time.monotonic() < deadline:
        pass
    return faults


def faulty_slides(lab, name, screenshots=None):
    """Run the notebook, so that its slider is live, and describe each slide that has a fault."""
    lab.open(name)
    lab.run_all()
    cells = lab.cells()
    for index in lab.slider_indices():
        lab.show_slider(index)
    lab.present()
    report = []
    for number, index in enumerate(slide_starts(cells), start=1):
        expect(lab.select(index)).to_contain_class("jp-deck-mod-visible")
        if faults := settled_faults(lab.page):
            heading = cells[index]["source"].partition("\n")[0]
            report.append(f"slide {number}, cell {index + 1}, {heading}: {'; '.join(faults)}")
        if screenshots:
            lab.page.screenshot(path=Path(screenshots) / f"{Path(name).stem}-{number:02}.png")
    return report


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_slide_is_whole(lab, name):
    report = faulty_slides(lab, name, os.environ.get("SCREENSHOTS"))
    if report:
        pytest.fail("\n".join(report), pytrace=False)


def test_the_walk_finds_each_kind_of_fault(lab):
    slides = {
        "": new_markdown_cell("# Sound\n\n$x^2$ and `$HOME`"),
        "height are cut off": new_markdown_cell("line\n\n" * 40),
        'sideways in "x+x': new_markdown_cell(f"$${'x+' * 90}x$$"),
        'sideways in "# wide': new_code_cell("#" + " wide" * 60),
        "MathJax error": new_markdown_cell(r"$x^1^2$"),
        'MathJax error in "\\nosuch': new_markdown_cell(r"$\nosuch$"),
        "raw TeX": new_markdown_cell(r"$\frac{1}{2}"),
    }
    for cell in slides.values():
        cell.metadata["slideshow"] = {"slide_type": "slide"}
    notebook = new_notebook(cells=list(slides.values()))
    notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, Path(lab.server["root_dir"]) / "notebooks/faulty.ipynb")

    report = faulty_slides(lab, "faulty.ipynb")

    for fault, line in zip(list(slides)[1:], report, strict=True):
        assert fault in line
