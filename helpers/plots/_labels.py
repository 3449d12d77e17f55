"""Keeping words and numbers apart, whatever a reader's names and units are.

Room is counted in characters rather than measured, so that lines break alike on every machine.
"""

import textwrap
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator, MultipleLocator

# In inches, at the course's type size. A digit is a little wider than the average letter.
LETTER, DIGIT, LINE = 0.1, 0.115, 0.22
_MARGIN = 0.6
_LONGEST = 120


def wrapped(text: object, inches: float) -> str:
    """`text` in lines of that width. A very long one loses its middle and keeps its ends."""
    words = str(text)
    if len(words) > _LONGEST:
        words = f"{words[: _LONGEST // 2]}…{words[-_LONGEST // 2 :]}"
    letter = 1.25 * LETTER if words.isupper() else LETTER
    width = max(8, int(inches / letter))
    return "\n".join(textwrap.fill(line, width) for line in words.split("\n"))


def most_lines(texts: Iterable[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=1)


def place_of(axes: Axes) -> SubplotSpec | None:
    """Its cell in the figure's grid of panels, which a colour bar may have divided further."""
    place = axes.get_subplotspec()
    return place.get_topmost_subplotspec() if place else None


def fit_labels(figure: Figure) -> None:
    """Wrap each axis label to its panel, and thin out ticks that would collide."""
    for axes in figure.axes:
        if (place := place_of(axes)) is None or axes.get_label() == "<colorbar>":
            continue
        rows, columns = place.get_gridspec().get_geometry()
        width = (figure.get_figwidth() - _MARGIN) * len(place.colspan) / columns
        height = figure.get_figheight() * len(place.rowspan) / rows - _MARGIN
        if (legend := axes.get_legend()) and not legend.get_bbox_to_anchor().width:
            width *= 0.75  # anchored at a point, it stands beside the panel
        elif columns > 1 and axes not in axes.get_shared_y_axes():
            width -= _MARGIN
        _wrap(axes.xaxis.label, width)
        _wrap(axes.yaxis.label, height)
        _fit_ticks(axes.xaxis, width)


def _wrap(label: Text, inches: float) -> None:
    text = label.get_text()
    if "\n" not in text and not (label.get_parse_math() and "$" in text):
        label.set_text(wrapped(text, inches))


def _fit_ticks(axis: XAxis, inches: float) -> None:
    locator = axis.get_major_locator()
    if not isinstance(locator, AutoLocator):
        return
    ticks = np.asarray(locator())
    labels = axis.get_major_formatter().format_ticks(list(ticks))
    if axis.get_major_formatter().get_offset():
        axis.labelpad = 72 * LINE  # the label goes under the common factor, such as 1e−5
    low, high = sorted(axis.get_view_interval())
    step = ticks[1] - ticks[0]
    gap = 0.85 * inches * step / (high - low)
    every = np.ceil(DIGIT * (max(map(len, labels)) + 1) / gap)
    if every > 1:
        axis.set_major_locator(MultipleLocator(every * step, offset=ticks[ticks >= low][0]))


def written(values: Iterable[float], decimals: int | None = None) -> list[str]:
    """The largest value to three significant digits, or all to `decimals`; none rounded to 0."""
    numbers = np.asarray(list(values), dtype=float)
    largest = np.abs(numbers[np.isfinite(numbers)]).max(initial=0) or 1.0
    places = max(0, 2 - int(np.floor(np.log10(largest)))) if decimals is None else decimals
    least = 10.0 ** (-places + (decimals is None))

    def one(number: float) -> str:
        if number == 0:
            return "0"
        if decimals is None and not 1e-3 <= largest < 1e7:
            return f"{number:.3g}"
        return f"{number:.2g}" if abs(number) < least else f"{number:,.{places}f}"

    return [one(number).replace("-", "−") for number in numbers]
