"""The command line: its options, and one-line errors."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.course._errors import CourseError
from helpers.course._refresh import refresh


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="likelihood-lab")
    commands = parser.add_subparsers(dest="command", required=True)
    refreshing = commands.add_parser("refresh", help="run notebooks and store clean outputs")
    refreshing.add_argument("paths", metavar="PATH", nargs="+", type=Path)
    options = parser.parse_args(arguments)
    try:
        refresh(options.paths)
    except CourseError as error:
        sys.exit(f"likelihood-lab: {error}")
    except OSError as error:
        sys.exit(f"likelihood-lab: {error.filename}: {error.strerror}")
