"""The second half of `start`: open JupyterLab on the front page."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from jupyter_server import serverapp
from jupyterlab.commands import get_user_settings_dir
from jupyterlab.labapp import LabApp

from ._files import FRONT_PAGE, CourseError

_DECK_SETTINGS = Path("@deathbeds/jupyterlab-deck/plugin.jupyterlab-settings")
# Two programs read the options of `jupyter lab`, and each has some of its own.
_FLAGS = {*LabApp.flags, *serverapp.flags}
_ALIASES = {*LabApp.aliases, *serverapp.aliases}


def split_options(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Ours, and those that JupyterLab knows. It would only warn of a mistyped --worksheets."""
    ours, its = [], list[str]()
    for previous, argument in pairwise(["", *arguments]):
        name = argument.partition("=")[0] if argument.startswith("-") else ""
        if name.endswith(("--notebook-dir", ".root_dir", ".notebook_dir")):
            raise CourseError(f"start opens JupyterLab in DIR; name the folder without {name}")
        if name == "--LabApp.default_url":
            raise CourseError(f"start opens JupyterLab on the front page; leave out {name}")
        if _awaits_value(previous) and not name:
            its[-1] += f"={argument}"
        elif _awaits_value(name) or name.lstrip("-") in _FLAGS:
            its.append(argument)
        else:
            ours.append(argument)
    return ours, its


def _awaits_value(option: str) -> bool:
    is_known = "." in option or option.removeprefix("--") in _ALIASES
    return option.startswith("--") and "=" not in option and is_known


def launch(folder: Path, options: Sequence[str]) -> None:
    # Otherwise a kernel named python3 in the user's home could stand in for this environment's.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    _leave_slides()
    root = f"--ServerApp.root_dir={folder.resolve()}"
    first_page = f"--LabApp.default_url=/lab/tree/{FRONT_PAGE}"
    LabApp.launch_instance([root, first_page, *options])  # type: ignore[no-untyped-call]


def _leave_slides() -> None:
    """The deck records in the user's settings that it is on, and so outlives a stopped server."""
    file = Path(get_user_settings_dir()) / _DECK_SETTINGS
    if file.is_file():
        # The file is JSON with comments, and may hold the user's own style presets.
        settings, changes = re.subn(rb'("active"\s*:\s*)true', rb"\1false", file.read_bytes())
        if changes:
            file.write_bytes(settings)
