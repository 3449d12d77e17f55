"""Markdown as HTML, with its mathematics left for MathJax."""

from pathlib import Path
from typing import Any

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath


class _Renderer(IPythonRenderer):
    def render_token(self, token: dict[str, Any], state: Any) -> str:
        # A heading names the page in menus and tabs, so "a <b> c" in it is text and not a tag.
        if token["type"] == "heading":
            for child in token["children"]:
                if child["type"] == "inline_html":
                    child["type"] = "text"
        return super().render_token(token, state)


def markdown_html(source: str, folder: Path, attachments: dict[str, Any] | None = None) -> str:
    """`folder` and `attachments` hold the images that `source` shows; they are embedded."""
    renderer = _Renderer(
        escape=False,
        embed_images=True,
        path=str(folder),
        attachments=attachments,
        anchor_link_text="",
    )
    return MarkdownWithMath(renderer=renderer).render(source)
