"""Showing a figure: a PNG for the reader, a description for a screen reader, a digest for nbval."""

from html import escape
from io import BytesIO
from typing import Any

from IPython.display import publish_display_data
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from helpers import _Refusal

from ._digest import digest
from ._labels import fit_labels
from ._style import DPI, rendering, restyle

Bundle = tuple[dict[str, Any], dict[str, Any]]

# Out of sight, since a description can give away what the lesson asks the reader to predict.
_UNSEEN = "width: 1px; height: 1px; overflow: hidden; white-space: nowrap"


class Picture:
    """A figure as it was when the picture was made. To see a change to `figure`, `show` it."""

    def __init__(self, figure: Figure, alt: str) -> None:
        check_figure(figure, alt)
        self.figure, self.alt = figure, alt
        _take_from_pyplot(figure)
        buffer = BytesIO()
        with rendering():
            fit_labels(figure)
            figure.savefig(buffer, format="png", dpi=1.5 * DPI, metadata={"Software": None})
            self._png, self._digest = buffer.getvalue(), digest(figure)
        self._metadata = {"alt": alt, "width": round(DPI * figure.get_figwidth())}

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return {"image/png": self._png, "text/plain": self._digest}, {"image/png": self._metadata}

    def _ipython_display_(self) -> None:
        # JupyterLab ignores an image's alt, so the description is an output of its own.
        description = {"text/html": spoken(f"Figure: {self.alt}")}
        bundles: list[Bundle] = [self._repr_mimebundle_(), (description, {})]
        for bundle in bundles:
            publish_display_data(*bundle)  # type: ignore[no-untyped-call]


def show(figure: Figure, alt: str) -> Picture:
    """Any Matplotlib figure as one of the course's. `alt` says in a sentence what it shows."""
    check_figure(figure, alt)
    restyle(figure)
    return Picture(figure, alt)


def check_figure(figure: object, alt: object) -> None:
    if not isinstance(figure, Figure):
        raise _Refusal(
            f"figure must be a Matplotlib Figure, not {type(figure).__name__}. Pass the first"
            " result of plt.subplots(), or the .figure of an Axes or of a picture."
        )
    if not isinstance(alt, str) or not alt.strip():
        raise _Refusal("alt must say what the figure shows, for readers who cannot see it.")


def spoken(text: str, role: str = "note") -> str:
    """HTML that only a screen reader presents. MathJax skips <code>, so a $ stays a $."""
    words = f"<code>{escape(text, quote=False)}</code>"
    return f'<div class="figure-description" role="{role}" style="{_UNSEEN}">{words}</div>'


def _take_from_pyplot(figure: Figure) -> None:
    """Otherwise the notebook would show the figure once more, at the end of the cell."""
    if figure.canvas.manager is not None:
        from matplotlib import pyplot

        pyplot.close(figure)
    FigureCanvasAgg(figure)
