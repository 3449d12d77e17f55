"""Markdown as HTML, the way JupyterLab reads it, with its mathematics left for MathJax."""

import base64
import html
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_CODE_OR_FORMULA = re.compile(
    r"""
      (?P<code> (?<!`) (?P<ticks>```++|~~~++) (?s:.*?) (?P=ticks)
              | (?<!`) (?P<tick>``?+) (?:.|\n(?!\n))+? (?P=tick) )
    | \\\\?\$                                       # a dollar sign meant as one
    | \$\$ (?:.|\n(?!\n))+? \$\$
    | \$ (?:\\.|[^$\\\n]|\n(?![\n|]))++ \$ (?!\d)   # but not the prices in "$5 or $6"
    | \$                                            # which are text too
    """,
    re.VERBOSE,
)
_TAG_FOR_HEADINGS = re.compile(r"</?(a|br|img|span|sub|sup)\b")


class _Renderer(IPythonRenderer):
    # nbconvert's own stops at a missing attachment, and embeds nothing from ../data.
    image = HTMLRenderer.image

    def render_token(self, token: dict[str, Any], state: Any) -> str:
        # A heading names the page in menus and tabs, so "a <b> c" in it is text and not a tag.
        if token["type"] == "heading":
            for child in token["children"]:
                if child["type"] == "inline_html" and not _TAG_FOR_HEADINGS.match(child["raw"]):
                    child["type"] = "text"
        return super().render_token(token, state)


def markdown_html(source: str, folder: Path, attachments: dict[str, dict[str, str]]) -> str:
    """`folder` and `attachments` hold the images that `source` shows; they are embedded."""
    formulas: list[str] = []

    # Markdown must not see the formulas: the bars of $|x|$ would end a table's cell.
    def set_aside(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        line_before = source[source.rfind("\n", 0, match.start()) + 1 : match.start()]
        quoted = line_before.lstrip().startswith(">")
        formulas.append(re.sub(r"\n[ >]*", "\n", match[0]) if quoted else match[0])
        return f"formula{len(formulas) - 1}setaside"

    def put_back(match: re.Match[str]) -> str:
        formula = formulas[int(match[1])]
        if formula.lstrip("\\") != "$":
            return html.escape(formula)
        in_tag = rendered.rfind("<", 0, match.start()) > rendered.rfind(">", 0, match.start())
        return "$" if in_tag else "<span>$</span>"  # MathJax pairs no signs across elements

    markdown = MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True))
    rendered = markdown.render(_CODE_OR_FORMULA.sub(set_aside, source))
    soup = BeautifulSoup(re.sub(r"formula(\d+)setaside", put_back, rendered), "html.parser")
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        heading.attrs.setdefault("id", heading.get_text().replace(" ", "-"))
    for image in soup.select("img[src]"):
        image["src"] = _embedded(str(image["src"]), folder, attachments)
    return str(soup)


def _embedded(address: str, folder: Path, attachments: dict[str, dict[str, str]]) -> str:
    """An image that is not at hand keeps its address, and the reader gets its alt text."""
    name = unquote(address)
    for kind, content in attachments.get(name.removeprefix("attachment:"), {}).items():
        return f"data:{kind};base64,{content}"
    kind = mimetypes.guess_type(name)[0] or ""
    if ":" not in name and kind.startswith("image/") and (folder / name).is_file():
        return f"data:{kind};base64,{base64.b64encode((folder / name).read_bytes()).decode()}"
    return address
