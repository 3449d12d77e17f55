"""Where the course's notebooks and data are."""

from pathlib import Path

FRONT_PAGE = Path("notebooks/README.md")
DATA_PAGE = Path("data/README.md")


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
    paths = (
        path.relative_to(course)
        for folder in ("notebooks", "data")
        for path in sorted((course / folder).rglob("*"))
        if path.is_file()
    )
    return [
        path.as_posix()
        for path in paths
        if not any(part.startswith((".", "__")) for part in path.parts)
    ]
