"""Where a course's files are, and writing one so that it is never left half written."""

import hashlib
import os
import shutil
from pathlib import Path

FRONT_PAGE = "notebooks/README.md"
DATA_PAGE = "data/README.md"


class CourseError(Exception):
    """Something the user can put right, which the command reports in one line."""


def installed_course() -> Path:
    """The folder that holds `notebooks/` and `data/`."""
    here = Path(__file__).parent
    # A wheel carries a copy. An editable install has none, and runs from the checkout.
    return here / "material" if (here / "material").is_dir() else here.parent.parent


def course_files(course: Path) -> list[str]:
    """Every file of the course, relative to it, without checkpoints and caches."""
    if not (course / "notebooks").is_dir():
        raise CourseError(f"{course} is not a course: it has no folder named notebooks")
    if not any(course.glob("notebooks/[!.]*.ipynb")):
        raise CourseError(f"{course / 'notebooks'} holds no notebook")
    paths = [*sorted(course.glob("notebooks/**/*")), *sorted(course.glob("data/**/*"))]
    names = [path.relative_to(course).as_posix() for path in paths if path.is_file()]
    return [name for name in names if "/." not in name and "/__" not in name]


def page_text(content: bytes, path: Path) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(f"{path} is not UTF-8 text") from error


def digest(content: bytes) -> str:
    """A short hash that does not depend on the platform's line endings."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def write_whole(path: Path, content: bytes) -> None:
    """Write beside `path` and rename, so that an interruption leaves `path` as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        if path.is_file():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise CourseError(f"cannot write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)
