"""The course in JupyterLab, as a student and a teacher meet it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

FIRST = "01_gaussian_mle.ipynb"


def move_slider_and_see_the_picture_change(cell):
    picture = cell.locator("img.widget-image")
    before = pixels(picture)
    address = picture.get_attribute("src")
    track = cell.locator(".noUi-base").first
    track.scroll_into_view_if_needed()
    bar, handle = track.bounding_box(), cell.get_by_role("slider").first.bounding_box()
    far_end = 0.05 if handle["x"] > bar["x"] + bar["width"] / 2 else 0.95
    track.click(position={"x": bar["width"] * far_end, "y": bar["height"] / 2})
    expect(picture).not_to_have_attribute("src", address)
    assert pixels(picture) != before


def pixels(picture):
    return picture.evaluate(
        """async image => {
            await image.decode();
            const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
            const context = canvas.getContext("2d");
            context.drawImage(image, 0, 0);
            const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
            return [...new Uint8Array(await crypto.subtle.digest("SHA-1", data))];
        }"""
    )


def test_start_opens_the_front_page_and_its_links_lead_on(lab):
    page, server = lab.page, lab.server
    assert server["hostname"] == "localhost"
    assert page.request.get(f"{server['url']}api/contents").status == 403

    page.goto(f"{server['url']}?token={server['token']}")
    document = page.locator(".jp-MarkdownViewer:visible")
    expect(document.locator("h1")).to_be_visible()
    document.locator("a[href*='data/README.md']").first.click()
    expect(document).to_contain_text("heights.csv")

    page.get_by_role("tab", name="README.md", selected=False).click()
    document.locator(f"a[href*='{FIRST}']").first.click()
    lab.wait_for_notebook(FIRST)


def test_the_slider_is_live_in_the_notebook_and_in_the_slides(lab):
    lab.open(FIRST)
    lab.run_all()
    [index] = lab.slider_indices()
    move_slider_and_see_the_picture_change(lab.show_slider(index))

    lab.present()
    title = lab.page.locator(".jp-Deck h1")
    expect(title).to_be_visible()
    cell = lab.show_slider(index)
    expect(title).to_be_hidden()
    move_slider_and_see_the_picture_change(cell)


@pytest.mark.parametrize("lab", [["Übung 1", "--worksheets"]], indirect=True)
def test_a_task_is_open_then_wrong_then_right(lab):
    assert Path(lab.server["root_dir"]).name == "Übung 1"
    lab.open(FIRST)
    lab.run_all()
    [index] = [n for n, cell in enumerate(lab.cells()) if "def gaussian_mle(" in cell["source"]]
    task = lab.select(index)
    feedback = task.locator(".jp-OutputArea")
    expect(feedback).to_contain_text("not attempted yet")

    def answer(old_line, new_line):
        lab.select(index).locator(".cm-line", has_text=old_line).click()
        for key in ("End", "Shift+Home"):
            lab.page.keyboard.press(key)
        lab.page.keyboard.insert_text(new_line)
        lab.page.keyboard.press("Control+Enter")

    answer("NotImplementedError", "return x.mean(), x.std(ddof=1)")
    expect(feedback).to_contain_text("N − 1")
    expect(feedback).to_contain_text("✗")
    answer("ddof=1", "return x.mean(), x.std()")
    expect(feedback).to_contain_text("✓ Correct")


def test_arrow_keys_leaf_through_the_slides_without_folding_them(lab):
    lab.open(FIRST)
    kinds = [cell["metadata"].get("slideshow", {}).get("slide_type") for cell in lab.cells()]
    route = [index for index, kind in enumerate(kinds) if kind != "skip"][:8]
    lab.present()
    lab.wait_for_focus(route[0])
    for key, stops in (("ArrowRight", route[1:]), ("ArrowLeft", route[-2::-1])):
        for index in stops:
            lab.page.keyboard.press(key)
            lab.wait_for_focus(index)
