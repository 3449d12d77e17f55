"""The second half of `start`: open JupyterLab on the front page."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from jupyter_server import serverapp
from jupyterlab.commands import get_user_settings_dir
from jupyterlab.labapp import LabApp

from helpers.course._material import FRONT_PAGE, CourseError

_DECK_SETTINGS = Path("@deathbeds/jupyterlab-deck/plugin.jupyterlab-settings")


def join_values(arguments: Sequence[str]) -> list[str]:
    """Write JupyterLab's `--port 9000` as `--port=9000`, lest 9000 be taken for the folder."""
    joined: list[str] = []
    for argument in arguments:
        if joined and _awaits_value(joined[-1]) and not argument.startswith("-"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def check_options(options: Sequence[str]) -> None:
    """JupyterLab only warns of an unknown option, so a mistyped --worksheets would slip by."""
    for option in options:
        name = option.partition("=")[0]
        if name.endswith(("--notebook-dir", ".root_dir", ".notebook_dir")):
            raise CourseError(f"start opens JupyterLab in DIR; name the folder without {name}")
        if name == "--LabApp.default_url":
            raise CourseError(f"start opens JupyterLab on the front page; leave out {name}")
        # Two programs read the options of `jupyter lab`, and each has some of its own.
        is_flag = name.startswith("-") and name.lstrip("-") in {*LabApp.flags, *serverapp.flags}
        if not is_flag and not _awaits_value(name):
            raise CourseError(f"neither start nor JupyterLab takes {option}")


def launch(folder: Path, options: Sequence[str]) -> None:
    # Otherwise a kernel named python3 in the user's home could stand in for this environment's.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    _leave_slides()
    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--LabApp.default_url=/lab/tree/{FRONT_PAGE.as_posix()}",
            *options,
        ]
    )


def _leave_slides() -> None:
    """The deck records in the user's settings that it is on, and so outlives a stopped server."""
    file = Path(get_user_settings_dir()) / _DECK_SETTINGS
    if file.is_file():
        # The file is JSON with comments, and may hold the user's own style presets.
        settings, changes = re.subn(rb'("active"\s*:\s*)true', rb"\1false", file.read_bytes())
        if changes:
            file.write_bytes(settings)


def _awaits_value(argument: str) -> bool:
    name = argument.removeprefix("--")
    is_known = "." in name or name in {*LabApp.aliases, *serverapp.aliases}
    return name != argument and "=" not in name and is_known
