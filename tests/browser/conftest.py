"""A browser, and JupyterLab started the way a student starts it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

COMMAND = Path(sys.executable).with_name("likelihood-lab")
PROJECTOR = {"width": 1280, "height": 720}
PATIENCE_SECONDS = 120
NOTEBOOK = "jupyterapp.shell.currentWidget.content"


class Lab:
    """One browser tab on a running JupyterLab."""

    def __init__(self, page, server):
        self.page = page
        self.server = server

    def open(self, name):
        address = f"{self.server['url']}lab/tree/notebooks/{name}"
        self.page.goto(f"{address}?reset&token={self.server['token']}")
        self.wait_for_notebook(name)

    def wait_for_notebook(self, name):
        self.page.wait_for_function(
            """name => {
                const panel = window.jupyterapp?.shell.currentWidget;
                return panel?.title.label === name
                    && panel.sessionContext.session?.kernel?.status === "idle";
            }""",
            arg=name,
        )
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **arguments):
        """Do what the menu entry does, and wait until it has ended."""
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def cells(self):
        return self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")

    def select(self, index):
        self.page.evaluate(f"index => {{ {NOTEBOOK}.activeCellIndex = index; }}", index)
        self.page.evaluate(f"index => {NOTEBOOK}.scrollToItem(index, 'start')", index)
        return self.page.locator(".jp-Notebook:visible .jp-Cell.jp-mod-active")

    def wait_for_focus(self, index):
        self.page.wait_for_function(
            f"index => {NOTEBOOK}.widgets[index].node === document.activeElement", arg=index
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        code = [cell for cell in self.cells() if cell["cell_type"] == "code"]
        errors = [out for cell in code for out in cell["outputs"] if out["output_type"] == "error"]
        assert not errors

    def slider_indices(self):
        return [
            index
            for index, cell in enumerate(self.cells())
            for output in cell.get("outputs", [])
            if "application/vnd.jupyter.widget-view+json" in output.get("data", {})
        ]

    def show_slider(self, index):
        cell = self.select(index)
        broken = cell.locator(".jupyter-widgets-error-widget")
        expect(cell.locator("img.widget-image").or_(broken).first).to_be_visible()
        assert not broken.count(), f"the widget in cell {index + 1} shows a JavaScript error"
        return cell

    def present(self):
        self.select(0)
        self.page.locator(".jp-NotebookPanel:visible [data-command='deck:toggle']").click()
        expect(self.page.locator(".jp-Deck")).to_be_visible()


@contextmanager
def chromium():
    programs = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, programs)), None)
    if found is None:
        pytest.skip(f"no browser: none of {', '.join(programs)} is on PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=found, args=["--disable-gpu", "--disable-quic", "--disable-sync"]
        )


@contextmanager
def started_course(home, *options):
    """Run `likelihood-lab start` in an empty home, with the environment not activated."""
    log = home / "log.txt"
    own = {name: value for name, value in os.environ.items() if not name.startswith(("JUP", "XDG"))}
    for_tests = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--port", "0"]
    with log.open("w") as output:
        process = subprocess.Popen(
            [COMMAND, "start", *options, *for_tests],
            cwd=home,
            env=own | {"HOME": str(home), "PATH": os.defpath, "JUPYTER_RUNTIME_DIR": str(home)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "is running at" not in log.read_text():
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        [description] = home.glob("jpserver-*.json")
        yield json.loads(description.read_text())
    finally:
        process.terminate()
        process.wait()


@contextmanager
def new_tab(browser, **options):
    with browser.new_context(viewport=PROJECTOR, **options) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield context.new_page()


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def offline_page(browser):
    with new_tab(browser, offline=True) as page:
        yield page


@pytest.fixture
def lab(request, browser, tmp_path):
    """A server for each test, since JupyterLab remembers tabs, kernels and the deck being on."""
    options = getattr(request, "param", [])
    with started_course(tmp_path, *options) as server, new_tab(browser) as page:
        yield Lab(page, server)
