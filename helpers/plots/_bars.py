"""Bars side by side: upright while their names fit under them, and lying down otherwise."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from helpers import _Refusal

from ._labels import DIGIT, LETTER, LINE, most_lines, wrapped, written
from ._picture import Picture
from ._style import HEIGHT, Array, looks, panels, side_legend, styled

MAX_CATEGORIES = 40
_MOST_VALUES_WRITTEN = 24
_ROOM = 6.0  # inches between the axis and the legend


@styled
def bars(
    categories: Sequence[str],
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    alt: str,
    digits: int | None = None,
) -> Picture:
    """A group of bars per category. Values are written out, so that a zero can be seen.

    They have three significant digits, or `digits` decimals. Of more than 40 categories, those
    with the longest bars are drawn, and the title says so.
    """
    figure, (axes,) = panels()
    names, heights = [str(category) for category in categories], _table(series, len(categories))
    if len(names) > MAX_CATEGORIES:
        axes.set_title(f"The {MAX_CATEGORIES} largest of {len(names):,}")
        kept = np.sort(np.argsort(-np.abs(heights).max(axis=0), kind="stable")[:MAX_CATEGORIES])
        names, heights = [names[index] for index in kept], heights[:, kept]
    with_values = heights.size <= _MOST_VALUES_WRITTEN
    values = np.array(written(heights.ravel().tolist(), digits)).reshape(heights.shape)
    width, places = 0.84 / len(series), np.arange(len(names))

    slot = _ROOM / len(names)
    upright = _fit_under(names, slot) and not (
        with_values and DIGIT * max(map(len, values.flat)) > slot * width
    )
    if upright:
        axes.set_xticks(places, [wrapped(name, slot - LETTER) for name in names])
        axes.set(xlabel=xlabel, ylabel=ylabel, ymargin=0.12)
    else:
        names = [wrapped(name, 2.6) for name in names]
        row = LINE * (max(most_lines(names), len(series) * (1.1 if with_values else 0.4)) + 0.4)
        figure.set_figheight(max(HEIGHT, 1 + row * len(names)))
        axes.set_yticks(places, names)
        axes.set(xlabel=wrapped(ylabel, 4), ylabel=xlabel, xmargin=0.25)
        axes.set_ylim(len(names) - 0.5, -0.5)

    draw = axes.bar if upright else axes.barh
    hatches = cycle(["", "//", ".."])
    for number, look in enumerate(looks(series).values()):
        centres = places + (number + 0.5) * width - 0.42
        paint = {"color": look["color"], "edgecolor": "white", "hatch": next(hatches)}
        drawn = draw(centres, heights[number], width, **paint)
        if with_values:
            axes.bar_label(drawn, values[number], padding=2)
    side_legend(axes, dict(zip(series, axes.containers, strict=True)))
    return Picture(figure, alt)


def _table(series: Mapping[str, ArrayLike], count: int) -> Array:
    if not count or not series:
        raise _Refusal("bars needs at least one category and one series.")
    for label, values in series.items():
        if np.size(values) not in (1, count):
            raise _Refusal(f"{label} has {np.size(values)} values for {count} categories.")
    return np.array([np.broadcast_to(values, count) for values in series.values()], dtype=float)


def _fit_under(names: Sequence[str], inches: float) -> bool:
    """In two lines at most, with no word broken."""
    longest_word = max((len(word) for name in names for word in name.split()), default=0)
    lines = most_lines(wrapped(name, inches - LETTER) for name in names)
    cramped = inches < 9 * LETTER and max(map(len, names)) > longest_word
    return DIGIT * (longest_word + 1) <= inches and lines <= 2 and not cramped
