"""One self-contained HTML page from a notebook."""

import base64
import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, pass_context
from jinja2.runtime import Context
from nbconvert import TemplateExporter
from nbconvert.filters import DataTypeFilter, Highlight2HTML
from nbformat import NotebookNode
from pygments.formatters.html import HtmlFormatter

from ._markdown import markdown_html

SIGNATURE = '<meta name="generator" content="likelihood-lab export">'

_TEMPLATES = Path(__file__).with_name("templates")
_MATHJAX = files("mathjax") / "static/mathjax"
# JupyterLab's order, less the forms that need a kernel or a script.
_FORMS = "text/html text/markdown text/latex image/svg+xml image/png image/jpeg text/plain"


@pass_context
def _markdown(context: Context, source: str) -> str:
    attachments = context["cell"].get("attachments", {})
    return markdown_html(source, context["resources"]["folder"], attachments)


_cells = TemplateExporter(
    template_name="basic",
    template_file="cells.html.j2",
    extra_template_paths=[str(_TEMPLATES)],
    filters={
        "markdown2html": _markdown,
        "highlight_code": Highlight2HTML(),
        "filter_data_type": DataTypeFilter(display_data_priority=_FORMS.split()),
    },
    exclude_input_prompt=True,
    exclude_output_prompt=True,
    optimistic_validation=True,
)
_pages = Environment(
    loader=FileSystemLoader(_TEMPLATES), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Page:
    file_name: str
    title: str
    body: str


def page_from(notebook: NotebookNode, source: Path, file_names: Mapping[Path, str]) -> Page:
    """`file_names` maps the absolute path of each exported source to the name of its page."""
    cells, _ = _cells.from_notebook_node(notebook, {"folder": source.parent})
    body = BeautifulSoup(cells, "html.parser")
    for image in body.select(".output_subarea > img:not([alt])"):
        image["alt"] = "Figure"
    _point_links_at_pages(body, source.parent, file_names)
    title = body.h1.get_text() if body.h1 else source.stem
    return Page(file_names[source], title, str(body))


def page_html(page: Page, menu: list[Page], edition: str) -> str:
    # The build that draws its own glyphs, and so needs neither fonts nor further files.
    parts = [_TEMPLATES / "mathjax-settings.js", _MATHJAX / "es5/tex-svg-full.js"]
    script = "\n".join(part.read_text(encoding="utf-8") for part in parts)
    return _pages.get_template("page.html").render(
        page=page,
        menu=menu,
        edition=edition,
        signature=SIGNATURE,
        code_style=HtmlFormatter().get_style_defs(".highlight"),
        licence=(_MATHJAX / "LICENSE").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _point_links_at_pages(
    body: BeautifulSoup, folder: Path, file_names: Mapping[Path, str]
) -> None:
    for link in body.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if address.scheme or address.netloc or not address.path:
            continue
        target = Path(os.path.normpath(folder / unquote(address.path)))
        if target in file_names:
            link["href"] = address._replace(path=quote(file_names[target])).geturl()
        else:
            link.unwrap()  # A table or a script is not exported: keep the words, not a dead link.
