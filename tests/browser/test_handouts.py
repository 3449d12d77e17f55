"""The exported course, opened from disk with the network off."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course.cli import main

CHECKOUT = Path(__file__).parents[2]
NOTEBOOKS = sorted((CHECKOUT / "notebooks").glob("*.ipynb"))
PRINTABLE_A4_WIDTH = 657  # CSS pixels between margins of 18 mm


@pytest.fixture(scope="module")
def handouts(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(CHECKOUT)
        main(["export", str(folder)])
    return folder


def show(page, path):
    page.goto(path.as_uri())
    page.evaluate("async () => { await MathJax.startup.promise; }")


@pytest.mark.parametrize("source", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_handout_shows_its_mathematics_and_figures(offline_page, handouts, source):
    page, handout = offline_page, handouts / f"{source.stem}.html"
    cells = nbformat.read(source, as_version=4).cells
    bundles = [out.get("data", {}) for cell in cells for out in cell.get("outputs", [])]
    figures = [bundle for bundle in bundles if "image/png" in bundle]
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("console", lambda message: complaints.append(message.text))

    show(page, handout)

    assert handout.stat().st_size < 6e6
    assert requests == [handout.as_uri()]
    assert complaints == []
    derivations = sum("text/latex" in bundle for bundle in bundles)
    assert page.locator(".output:has(mjx-container > svg)").count() >= derivations > 0
    assert page.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]").count() == 0
    pictures = page.locator("img.figure").all()
    assert len(pictures) == len(figures) > 0
    assert all(picture.evaluate("image => image.naturalWidth > 0") for picture in pictures)
    outputs = "\n".join(page.locator(".output").all_inner_texts())
    assert not [figure for figure in figures if figure["text/plain"] in outputs]
    prose = page.evaluate(
        """() => {
            const main = document.querySelector("main").cloneNode(true);
            main.querySelectorAll("pre, code, style, mjx-container").forEach(e => e.remove());
            return main.textContent;
        }"""
    )
    assert "$" not in prose

    page.emulate_media(media="print")
    page.set_viewport_size({"width": PRINTABLE_A4_WIDTH, "height": 900})
    assert page.evaluate("document.documentElement.scrollWidth") <= PRINTABLE_A4_WIDTH


def test_every_link_between_pages_arrives(offline_page, handouts):
    page, anchors, links = offline_page, {}, set()
    for path in handouts.iterdir():
        page.goto(path.as_uri())
        anchors[path.name] = page.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)")
        links.update(page.evaluate("[...document.querySelectorAll('main a')].map(a => a.href)"))
    local = [urlsplit(link) for link in links if link.startswith("file:")]

    assert {Path(link.path).name for link in local} == set(anchors)
    for link in local:
        known = anchors[Path(link.path).name]
        assert not link.fragment or unquote(link.fragment) in map(unquote, known), link


def test_a_script_in_a_cell_does_not_run(offline_page, tmp_path, monkeypatch):
    cell = new_markdown_cell("# Mine\n\n<script>document.title = 'changed'</script>\n\n$x$")
    (tmp_path / "notebooks").mkdir()
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "notebooks/01_mine.ipynb")
    monkeypatch.chdir(tmp_path)
    main(["export", "out"])

    show(offline_page, tmp_path / "out/01_mine.html")

    assert offline_page.title() == "Mine"
    assert offline_page.locator("mjx-container").count() == 1
