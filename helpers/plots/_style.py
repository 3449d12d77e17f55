"""One look for every figure: large type, the Okabe–Ito colours, and a dash to go with each."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec, TypeVar

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import NullFormatter
from numpy.typing import NDArray

from ._labels import LINE, place_of, wrapped

Array = NDArray[np.floating[Any]]
Curve = Callable[[Array], Array]
Look = dict[str, Any]

# With a few lines of code above it, a figure this size fills a 1280 × 720 slide.
WIDTH, HEIGHT, DPI = 8.8, 3.3, 100
TYPE_SIZE = 13  # points, which is 18 pixels
_BESIDE = 2.25  # inches for a curve's name

DATA: Look = {"color": "#8c8c8c"}
MLE: Look = {"color": "#0072b2", "linestyle": "-"}
MAP: Look = {"color": "#d55e00", "linestyle": "--"}
BAYES: Look = {"color": "#007f5f", "linestyle": "-."}
PRIOR: Look = {"color": "#222222", "linestyle": ":"}
_BY_FIRST_WORD = {
    "MLE": MLE,
    "likelihood": MLE,
    "MAP": MAP,
    "posterior": MAP,
    "predictive": BAYES,
    "evidence": BAYES,
    "prior": PRIOR,
    "data": DATA,
}
_OTHERS: list[Look] = [
    {"color": "#222222", "linestyle": "-"},
    {"color": "#b5508a", "linestyle": (0, (4, 1.5))},
    {"color": "#b87d00", "linestyle": (0, (1, 1))},
    {"color": "#2f93cc", "linestyle": (0, (5, 1, 1, 1))},
    {"color": "#6a4fb3", "linestyle": (0, (2, 2))},
    {"color": "#6b6b6b", "linestyle": (0, (7, 2))},
]

# For plt.style.use, and so for any figure that a reader draws.
STYLE: Look = {
    "figure.figsize": (WIDTH, HEIGHT),
    "figure.constrained_layout.use": True,
    "figure.labelsize": TYPE_SIZE,
    "font.size": TYPE_SIZE,
    "axes.titlesize": 13.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": "cycler(color=['#0072b2', '#d55e00', '#007f5f', '#b5508a', '#b87d00'])",
    "xtick.major.pad": 6,
    "lines.linewidth": 2.4,
    "legend.frameon": False,
}
_NO_MATHEMATICS = {"text.parse_math": False}  # a column named $5_a is text

P = ParamSpec("P")
R = TypeVar("R")


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Draw in the course's style, and leave the reader's own Matplotlib settings alone."""

    @wraps(draw)
    def in_style(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.style.context(STYLE | _NO_MATHEMATICS, after_reset=True):
            return draw(*args, **kwargs)

    return in_style


def rendering() -> AbstractContextManager[None]:
    """Matplotlib reads its settings again as it renders, to choose how many ticks there are."""
    return matplotlib.style.context(STYLE, after_reset=True)


def restyle(figure: Figure) -> None:
    """Give a figure that was drawn without STYLE its size, type and frame. Colours are kept."""
    places = [place_of(axes) for axes in figure.axes]
    if tuple(figure.get_size_inches()) == tuple(matplotlib.rcParamsDefault["figure.figsize"]):
        rows = [place.rowspan.stop for place in places if place]
        figure.set_size_inches(WIDTH, _height(max(rows, default=1)))
    # Constrained layout cannot take over from a colour bar that was placed without it.
    has_bar = any(axes.get_label() == "<colorbar>" for axes in figure.axes)
    if figure.get_layout_engine() is None and all(places):
        figure.set_layout_engine("tight" if has_bar else "constrained")
    for axes in figure.axes:
        if {"top", "right"} <= set(axes.spines):
            axes.spines["top"].set_visible(axes.xaxis.get_ticks_position() == "top")
            axes.spines["right"].set_visible(axes.yaxis.get_ticks_position() == "right")
    for text in figure.findobj(Text):
        text.set_fontsize(max(TYPE_SIZE, text.get_fontproperties().get_size_in_points()))


def _height(rows: int) -> float:
    return HEIGHT * (0.4 + 0.6 * rows)


def panels(count: int = 1, share: bool = False, columns: int = 4) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, _height(rows)), dpi=DPI)
    FigureCanvasAgg(figure)
    grid = figure.subplots(rows, columns, sharex=share, sharey=share, squeeze=False)
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, list(grid.flat[:count])


def looks(labels: Iterable[str]) -> dict[str, Look]:
    """A label that starts with MLE, MAP, predictive or data always gets the same look."""
    others = cycle(
        look | {"linestyle": _OTHERS[(place + turn) % len(_OTHERS)]["linestyle"]}
        for turn in range(len(_OTHERS))
        for place, look in enumerate(_OTHERS)
    )
    found: dict[str, Look] = {}
    for label in labels:
        look = _BY_FIRST_WORD.get(str(label).partition(" ")[0].rstrip(",")) or next(others)
        found[label] = look | {"linestyle": ":"} if look in found.values() else look
    return found


def log_scale(axes: Axes, which: str) -> None:
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if name in which:
            axes.set(**{f"{name}scale": "log"})
            axis.set_major_formatter("{x:g}")  # the default needs the maths parser, which is off
            axis.set_minor_formatter(NullFormatter())


def label_ends(axes: Axes, lines: Mapping[str, Line2D]) -> None:
    """Write each label where its curve ends or, if the ends crowd together, in a legend."""
    axes.get_ylim()  # settles the automatic limits
    to_axes = axes.transData + axes.transAxes.inverted()
    heights = [to_axes.transform(np.asarray(line.get_xydata())[-1])[1] for line in lines.values()]
    too_long = any("\n" in wrapped(label, _BESIDE) for label in lines)
    if too_long or np.any(np.diff(np.sort(heights)) < 0.085):
        side_legend(axes, lines)
        return
    for (label, line), height in zip(lines.items(), heights, strict=True):
        axes.text(1.01, height, label, transform=axes.transAxes, va="center", c=line.get_color())


def side_legend(axes: Axes, samples: Mapping[str, Any]) -> None:
    """A legend beside the panel. The figure grows until it has room for every entry."""
    labels = [wrapped(label, _BESIDE) for label in samples]
    axes.legend(samples.values(), labels, loc="upper left", bbox_to_anchor=(1, 1), borderpad=0)
    figure = axes.get_figure(root=True)
    assert figure is not None
    needed = 1 + LINE * sum(label.count("\n") + 1.4 for label in labels)
    figure.set_figheight(max(figure.get_figheight(), needed))


def mark(axes: Axes, points: Mapping[str, Any]) -> None:
    for label, look in looks(points).items():
        x, y = points[label]
        axes.plot(x, y, "o", color=look["color"], markersize=9, markeredgecolor="white", zorder=5)
        backing = {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 1}
        offset: Look = {"xytext": (8, 8), "textcoords": "offset points"}
        axes.annotate(label, (x, y), color=look["color"], bbox=backing, **offset)


def span(values: Any, margin: float = 0.0, points: int = 300) -> Array:
    """An even grid over the values, and a little beyond."""
    low, high = np.min(values), np.max(values)
    if low == high:
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    return np.linspace(low - margin * (high - low), high + margin * (high - low), points)
