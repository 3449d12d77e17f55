"""Showing a figure: a PNG for the reader, alt text for a screen reader, a digest for nbval."""

from io import BytesIO
from typing import Any

from matplotlib.figure import Figure

from ._digest import digest

Bundle = tuple[dict[str, Any], dict[str, Any]]


class Picture:
    def __init__(self, figure: Figure, alt: str) -> None:
        if not alt.strip():
            raise ValueError("alt must say what the figure shows, for readers who cannot see it.")
        buffer = BytesIO()
        figure.savefig(buffer, format="png", dpi=150, metadata={"Software": None})
        self._png = buffer.getvalue()
        self._digest = digest(figure)
        self._metadata = {"alt": alt, "width": round(100 * figure.get_figwidth())}

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return {"image/png": self._png, "text/plain": self._digest}, {"image/png": self._metadata}
