"""One look for every figure: large type, the Okabe–Ito colours, and a dash to go with each."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec, TypeVar

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Curve = Callable[[Array], Array]
Look = dict[str, Any]

# With a few lines of code above it, a figure this size fills a 1280 × 720 slide.
WIDTH, HEIGHT = 8.8, 3.3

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

_SETTINGS = {
    "font.size": 13,
    "axes.titlesize": 13.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 2.4,
    "legend.frameon": False,
    "text.parse_math": False,  # a column named $5_a is text
}

P = ParamSpec("P")
R = TypeVar("R")


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Draw in the course's style, and leave the reader's own Matplotlib settings alone."""

    @wraps(draw)
    def in_style(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.style.context(_SETTINGS, after_reset=True):
            return draw(*args, **kwargs)

    return in_style


def panels(count: int = 1, share: bool = False) -> tuple[Figure, list[Axes]]:
    columns = min(count, 4)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, HEIGHT * (0.4 + 0.6 * rows)), dpi=100, layout="constrained")
    FigureCanvasAgg(figure)
    grid = figure.subplots(rows, columns, sharex=share, sharey=share, squeeze=False)
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, list(grid.flat[:count])


def looks(labels: Iterable[str]) -> dict[str, Look]:
    """A label that starts with MLE, MAP, predictive or data always gets the same look."""
    others = cycle(_OTHERS)
    found: dict[str, Look] = {}
    for label in labels:
        look = _BY_FIRST_WORD.get(label.partition(" ")[0].rstrip(",")) or next(others)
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
    if np.any(np.diff(np.sort(heights)) < 0.085):
        side_legend(axes, lines)
        return
    for (label, line), height in zip(lines.items(), heights, strict=True):
        axes.text(1.01, height, label, transform=axes.transAxes, va="center", c=line.get_color())


def side_legend(axes: Axes, samples: Mapping[str, Any]) -> None:
    axes.legend(samples.values(), samples, loc="upper left", bbox_to_anchor=(1, 1), borderpad=0)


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
    return np.linspace(low - margin * (high - low), high + margin * (high - low), points)
