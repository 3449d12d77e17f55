"""The command line: its options, and one-line errors."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.course import _lab
from helpers.course._copy import copy_course
from helpers.course._errors import CourseError
from helpers.course._export import export
from helpers.course._material import installed_course
from helpers.course._refresh import refresh


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except CourseError as error:
        sys.exit(f"likelihood-lab: {error}")
    except OSError as error:
        sys.exit(f"likelihood-lab: {error.filename or 'error'}: {error.strerror or error}")
    except KeyboardInterrupt:
        sys.exit("likelihood-lab: interrupted; no file is left half written")


def _run(arguments: Sequence[str]) -> None:
    options, others = _parser().parse_known_args(_lab.join_values(arguments))
    if options.command == "start":
        _lab.check_options(others)
        copy_course(installed_course(), options.folder, worksheets=options.worksheets)
        if not options.no_launch:
            _lab.launch(options.folder, others)
    elif others:
        raise CourseError(f"{options.command} does not take {' '.join(others)}")
    elif options.command == "export":
        course = Path() if Path("notebooks").is_dir() else installed_course()
        export(course, options.folder, worksheets=options.worksheets)
    else:
        refresh(options.paths)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="likelihood-lab", description="Study, hand out or edit the Likelihood Lab course."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    starting = command("start", "Copy the course to DIR and open it in JupyterLab.")
    starting.epilog = (
        "No file is ever overwritten. Other options, such as --port, go to JupyterLab."
    )
    starting.add_argument(
        "folder",
        metavar="DIR",
        type=Path,
        nargs="?",
        default="my-course",
        help="default: my-course",
    )
    starting.add_argument("--no-launch", action="store_true", help="only copy")

    exporting = command("export", "Write an HTML handout per notebook, and an index, to DIR.")
    exporting.epilog = "It reads ./notebooks if there is one, else the installed course."
    exporting.add_argument("folder", metavar="DIR", type=Path)

    for each in (starting, exporting):
        each.add_argument("--worksheets", action="store_true", help="leave the solutions out")

    refreshing = command("refresh", "Run notebooks and store clean outputs.")
    refreshing.add_argument(
        "paths", metavar="PATH", type=Path, nargs="+", help="a notebook, or a folder of them"
    )
    return parser
