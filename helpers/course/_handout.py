"""One self-contained HTML page from a notebook."""

import base64
import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader
from nbconvert.filters.ansi import strip_ansi
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from helpers.course._markdown import markdown_html

SIGNATURE = '<meta name="generator" content="likelihood-lab export">'

_templates = Environment(
    loader=PackageLoader("helpers.course"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


@dataclass(frozen=True)
class Page:
    file_name: str
    title: str
    body: str


def page_from(notebook: NotebookNode, source: Path, file_names: Mapping[Path, str]) -> Page:
    """`file_names` maps the absolute path of each exported source to the name of its page."""
    cells = _templates.get_template("cells.html").render(
        cells=notebook.cells,
        markdown=partial(markdown_html, folder=source.parent),
        python=partial(highlight, lexer=PythonLexer(), formatter=HtmlFormatter()),
        strip_ansi=strip_ansi,
    )
    body = BeautifulSoup(cells, "html.parser")
    for empty_link in body.select("a.anchor-link"):
        empty_link.decompose()
    _point_links_at_pages(body, source.parent, file_names)
    title = body.h1.get_text() if body.h1 else source.stem
    return Page(file_names[source], title, str(body))


def page_html(page: Page, menu: list[Page]) -> str:
    script = _mathjax()
    return _templates.get_template("page.html").render(
        page=page,
        menu=menu,
        signature=SIGNATURE,
        code_style=HtmlFormatter().get_style_defs(".highlight"),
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


def _mathjax() -> str:
    """The build that draws its own glyphs, and so needs neither fonts nor further files."""
    build = files("mathjax") / "static/mathjax/es5/tex-svg-full.js"
    settings = _templates.get_template("mathjax-settings.js").render()
    return f"{settings}\n{build.read_text(encoding='utf-8')}"
