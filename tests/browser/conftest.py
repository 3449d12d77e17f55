"""A browser, and JupyterLab started the way a student starts it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

COMMAND = Path(sys.executable).with_name("likelihood-lab")
PROJECTOR = {"width": 1280, "height": 720}
PATIENCE_SECONDS = 120
PANEL = "jupyterapp.shell.currentWidget"
NOTEBOOK = f"{PANEL}.content"


class Lab:
    """One browser tab on a running JupyterLab, at the page that `start` opens."""

    def __init__(self, window, home, options):
        self.window, self.home, self.options = window, home, options
        self.running = ExitStack()

    def start(self):
        self.server = self.running.enter_context(started_course(self.home, *self.options))
        self.page = self.running.enter_context(self.window.new_page())
        self.page.goto(f"{self.server['url']}?token={self.server['token']}")
        expect(self.page.locator(".jp-MarkdownViewer:visible h1")).to_be_visible()
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def restart(self):
        self.running.close()
        self.start()

    def open(self, name, notebook=None, *, kernel=True):
        """Open a notebook of the course, or the one given, with its stored outputs trusted."""
        path = f"notebooks/{name}"
        if notebook:
            notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, Path(self.server["root_dir"]) / path)
            address = f"{self.server['url']}api/contents/{path}/trust"
            assert self.page.request.post(address, params={"token": self.server["token"]}).ok
        preference = {"shouldStart": kernel, "canStart": kernel}
        self.command("docmanager:open", path=path, kernelPreference=preference)
        self.wait_for_notebook(name, kernel=kernel)

    def wait_for_notebook(self, name, *, kernel=True):
        self.page.wait_for_function(
            f"""([name, kernel]) => {PANEL}?.title.label === name && {PANEL}.isRevealed
                && (!kernel || {PANEL}.sessionContext.session?.kernel?.status === "idle")""",
            arg=[name, kernel],
        )

    def close(self):
        """Leave the slides and the notebook, unsaved, so that the next test can share this tab."""
        self.page.evaluate(
            """async () => {
                const open = [...jupyterapp.shell.widgets("main")];
                const notebooks = open.filter((each) => each.sessionContext);
                // Or the browser would lay out every cell of the ordinary view first.
                for (const panel of notebooks) panel.content.hide();
                await jupyterapp.commands.execute("deck:stop");
                for (const panel of notebooks) {
                    await panel.sessionContext.shutdown();
                    panel.dispose();
                }
            }"""
        )
        self.page.set_viewport_size(PROJECTOR)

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

    def press(self, key, index):
        """Press a key, which must lead to that cell."""
        self.page.keyboard.press(key)
        self.wait_for_focus(index)

    def wait_for_focus(self, index):
        self.page.wait_for_function(
            f"index => {NOTEBOOK}.widgets[index].node === document.activeElement", arg=index
        )

    def run(self, command="notebook:run-cell"):
        self.command(command)
        code = [cell for cell in self.cells() if cell["cell_type"] == "code"]
        errors = [out for cell in code for out in cell["outputs"] if out["output_type"] == "error"]
        assert not errors

    def move(self, handle, picture):
        """Send a slider's handle to an end, which must change the picture."""
        before, address = self.pixels(picture), picture.get_attribute("src")
        at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        handle.press("Home" if at_end else "End")
        expect(picture).not_to_have_attribute("src", address)
        expect(picture).to_be_visible()
        assert self.pixels(picture) != before

    @staticmethod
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

    def present(self, first=0):
        self.select(first)
        self.page.locator(".jp-NotebookPanel:visible [data-command='deck:toggle']").click()
        expect(self.page.locator(".jp-Deck .jp-deck-mod-visible").first).to_be_visible()


@contextmanager
def started_course(home, *options):
    """Run `likelihood-lab start` in a home of its own, with the environment not activated."""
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
        # Now and then a server that has shut down waits for ever on one of its threads.
        with suppress(subprocess.TimeoutExpired):
            process.wait(timeout=15)
        process.kill()
        process.wait()


@contextmanager
def new_window(browser, **options):
    with browser.new_context(viewport=PROJECTOR, **options) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield context


@pytest.fixture(scope="module")
def browser():
    programs = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, programs)), None)
    if found is None:
        pytest.skip(f"no browser: none of {', '.join(programs)} is on PATH")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=found, args=["--disable-gpu", "--disable-quic", "--disable-sync"]
        )


@pytest.fixture(scope="module")
def offline_window(browser):
    with new_window(browser, offline=True) as window:
        window.new_page()  # It keeps the window open, since opening one costs seconds.
        yield window


@pytest.fixture
def offline_page(offline_window):
    with offline_window.new_page() as page:
        yield page


@pytest.fixture(scope="module")
def shared_lab(request, browser, tmp_path_factory):
    options = getattr(request.module, "START_OPTIONS", [])
    with new_window(browser) as window:
        lab = Lab(window, tmp_path_factory.mktemp("home"), options)
        with lab.running:
            lab.start()
            yield lab


@pytest.fixture
def lab(shared_lab):
    """A module's tests share one server and tab, since loading JupyterLab is most of their cost."""
    yield shared_lab
    shared_lab.close()
