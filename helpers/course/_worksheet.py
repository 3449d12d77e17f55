"""The edition of a notebook without its solutions."""

import re
from difflib import get_close_matches
from pathlib import Path

from nbformat import NotebookNode

from helpers.course._files import drop_widgets
from helpers.course._material import CourseError
from helpers.course._tasks import is_working, tagged

SOLUTION, HIDDEN_TESTS = "SOLUTION", "HIDDEN TESTS"
REGIONS = (SOLUTION, HIDDEN_TESTS, "MARK SCHEME")  # nbgrader's three
CODE_STUB = "raise NotImplementedError  # replace this line with your code"
WORKING_STUB = "# Type your working here, one step on each line."
TEXT_STUB = "*Write your answer here.*"

_KINDS = "|".join(region.replace(" ", r"[\W_]*").removesuffix("S") + "S?" for region in REGIONS)
_MARKER = re.compile(rf"\W*(BEGIN|END)[\W_]*({_KINDS})\W*", re.IGNORECASE)
_SHOUTED = re.compile(rf"\b(BEGIN|END)[\W_]*({_KINDS})\b|#\s*SOLUTION\s*$|###\s*(BEGIN|END)\b")
_COMMENT = ("#", "%", "<!--")


def make_worksheet(notebook: NotebookNode, path: Path) -> None:
    drop_widgets(notebook)  # Their state may hold what a solution showed.
    for number, cell in enumerate(notebook.cells, start=1):
        source = without_solutions(cell, where=f"{path}, cell {number}")
        if tagged(cell, "answer"):
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True
        elif source == cell.source:
            continue
        cell.source = source
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        drop_unused_attachments(cell)


def without_solutions(cell: NotebookNode, where: str) -> str:
    is_code = cell.cell_type == "code"
    stub = WORKING_STUB if is_working(cell) else CODE_STUB if is_code else TEXT_STUB
    lines = marked_lines(cell.source, where, is_code=is_code)
    if cell.metadata.get("nbgrader", {}).get("solution") and SOLUTION not in dict(lines):
        # To nbgrader, a solution cell without markers is all solution.
        magic = cell.source.lstrip().partition("\n")[0]
        return f"{magic}\n{stub}" if is_working(cell) else stub
    return stubbed(lines, stub)


def stubbed(lines: list[tuple[str | None, str]], stub: str) -> str:
    kept = []
    for region, line in lines:
        if region is None:
            kept.append(line)
        elif region == SOLUTION and line.strip() == f"### BEGIN {SOLUTION}":
            kept.append(line.removesuffix(line.lstrip()) + stub)
    return "\n".join(kept)


def drop_unused_attachments(cell: NotebookNode) -> None:
    """A picture pasted into a solution is stored beside the text, and would stay behind."""
    for name in list(cell.get("attachments", {})):
        if not re.search(f"attachment:{re.escape(name)}", cell.source.replace("%20", " ")):
            del cell.attachments[name]


def marked_lines(source: str, where: str, *, is_code: bool) -> list[tuple[str | None, str]]:
    """Each line with the region that it lies in. Markers come out in nbgrader's spelling."""
    lines: list[tuple[str | None, str]] = []
    region = None
    for line in source.split("\n"):
        marker = _marker(line, where, is_code=is_code)
        if marker is None:
            lines.append((region, line))
            continue
        edge, kind = marker
        expected = ("END", region) if region else ("BEGIN", kind)
        if marker != expected:
            raise CourseError(
                f"{where}: expected the line '### {expected[0]} {expected[1]}', "
                f"not '{line.strip()}'"
            )
        lines.append((kind, f"{line.removesuffix(line.lstrip())}### {edge} {kind}"))
        region = kind if edge == "BEGIN" else None
    if region:
        raise CourseError(f"{where}: '### BEGIN {region}' has no '### END {region}'")
    return lines


def _marker(line: str, where: str, *, is_code: bool) -> tuple[str, str] | None:
    """Spacing, case and punctuation are forgiven. Anything else that comes close is refused."""
    is_comment = line.lstrip().startswith(_COMMENT)
    # In code, `end = solution` has a marker's letters and is none.
    if (is_comment or not is_code or line.isupper()) and (found := _MARKER.fullmatch(line)):
        [kind] = get_close_matches(found[2].upper(), REGIONS, n=1)
        return found[1].upper(), kind
    unquoted = line if is_code else re.sub("`[^`]*`", "", line)
    if _SHOUTED.search(unquoted) or (is_comment and _resembles_a_marker(unquoted)):
        raise CourseError(
            f"{where}: '{line.strip()}' looks like a marker but is none; "
            f"write '### BEGIN {SOLUTION}' and '### END {SOLUTION}' on lines of their own"
        )
    return None


def _resembles_a_marker(comment: str) -> bool:
    words = re.findall("[A-Z]+", comment.upper())

    def has(*wanted: str) -> bool:
        return any(get_close_matches(word, wanted, cutoff=0.8) for word in words)

    opens_like_one = words[:2] in (["BEGIN", SOLUTION], ["END", SOLUTION])
    return opens_like_one or (
        len(words) <= 3
        and has("BEGIN", "END", "START", "STOP")
        and has(SOLUTION, "ANSWER", "HIDDEN")
    )
