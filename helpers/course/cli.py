"""The command line: its options, and one-line errors.

Each command imports its own modules. Jupyter's take seconds to load, and a Ctrl-C in that time
should end in one line too.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.course._material import CourseError, installed_course


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows is cp1252, which has no Ł and no ✗.
        sys.stdout.reconfigure(errors="backslashreplace")
    # jsonschema does without this module if it must. It takes seconds to load, and serves only
    # the format "iri", which neither a notebook nor the server has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        _run(list(sys.argv[1:] if arguments is None else arguments))
    except CourseError as error:
        sys.exit(f"likelihood-lab: {error}")
    except OSError as error:
        sys.exit(f"likelihood-lab: {error.filename or 'error'}: {error.strerror or error}")
    except KeyboardInterrupt:
        sys.exit("likelihood-lab: interrupted; no file is left half written")


def _run(arguments: list[str]) -> None:
    if arguments[:1] == ["start"]:
        _start(arguments)
        return
    options, others = _parser().parse_known_args(arguments)
    if others:
        raise CourseError(f"{options.command} does not take {' '.join(others)}")
    options.run(options)


def _start(arguments: list[str]) -> None:
    from helpers.course import _lab
    from helpers.course._copy import copy_course
    from helpers.course._record import read_record

    options, others = _parser().parse_known_args(_lab.join_values(arguments))
    _lab.check_options(others)
    record = read_record(options.folder)
    if record.course and not options.course and not record.course.is_dir():
        print(f"{options.folder} was copied from {record.course}, which is not here to compare.")
    else:
        record.course = options.course or record.course
        course = _announce(record.course or installed_course())
        copy_course(course, options.folder, record, worksheets=options.worksheets)
    if not options.no_launch:
        _lab.launch(options.folder, others)


def _update(options: argparse.Namespace) -> None:
    from helpers.course._record import read_record
    from helpers.course._update import update

    record = read_record(options.folder)
    if record.course and not options.course and not record.course.is_dir():
        raise CourseError(
            f"{options.folder} was copied from {record.course}, which is not here; "
            "name the course with --from"
        )
    record.course = options.course or record.course
    update(_announce(record.course or installed_course()), options.folder, record)


def _export(options: argparse.Namespace) -> None:
    from helpers.course._export import export

    course = options.course or (Path.cwd() if Path("notebooks").is_dir() else installed_course())
    export(_announce(course), options.folder, worksheets=options.worksheets)


def _assign(options: argparse.Namespace) -> None:
    from helpers.course._assign import assign

    print(f"Reading the lesson in {options.notebook.resolve()}")
    assign(options.notebook, options.folder, options.tasks)


def _refresh(options: argparse.Namespace) -> None:
    from helpers.course._refresh import refresh

    refresh(options.paths)


def _announce(course: Path) -> Path:
    which = "the installed course" if course == installed_course() else "the course"
    print(f"Reading {which} in {course}", flush=True)
    return course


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
    starting.add_argument("--no-launch", action="store_true", help="only copy")

    updating = command("update", "Bring the copy in DIR up to date, and keep the work in it.")
    updating.set_defaults(run=_update)

    for each in (starting, updating):
        each.add_argument(
            "folder",
            metavar="DIR",
            type=Path,
            nargs="?",
            default="my-course",
            help="default: my-course",
        )

    exporting = command("export", "Write an HTML handout per notebook, and an index, to DIR.")
    exporting.add_argument("folder", metavar="DIR", type=Path)
    exporting.set_defaults(run=_export)

    for each, default in (
        (starting, "the course that DIR was copied from"),
        (updating, "the course that DIR was copied from"),
        (exporting, "this folder if it has notebooks/"),
    ):
        each.add_argument(
            "--from",
            dest="course",
            metavar="COURSE",
            type=lambda text: Path(text).resolve(),
            help=f"a folder with notebooks/ and data/; default: {default}, else the installed one",
        )
    for each in (starting, exporting):
        each.add_argument("--worksheets", action="store_true", help="leave the solutions out")

    assigning = command("assign", "Write a notebook's tasks to DIR as an nbgrader assignment.")
    assigning.add_argument("notebook", metavar="NOTEBOOK", type=Path)
    assigning.add_argument("folder", metavar="DIR", type=Path)
    assigning.add_argument("tasks", metavar="TASK", nargs="*", default=[], help="default: all")
    assigning.set_defaults(run=_assign)

    refreshing = command("refresh", "Run notebooks and store clean outputs.")
    refreshing.add_argument(
        "paths", metavar="PATH", type=Path, nargs="+", help="a notebook, or a folder of them"
    )
    refreshing.set_defaults(run=_refresh)
    return parser
