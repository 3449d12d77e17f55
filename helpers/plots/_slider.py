"""A picture with sliders. A move repaints only the artists that changed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO
from numbers import Real
from typing import Any

import ipywidgets
import numpy as np
import PIL.Image
from matplotlib.artist import Artist
from matplotlib.cbook import flatten
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers import _Refusal

from ._digest import digest
from ._picture import Bundle, Picture, check_figure, spoken
from ._style import DPI, Array, rendering, restyle

MAX_POSITIONS = 10_000


@dataclass(frozen=True)
class Control:
    """One slider: its name, the values it stops at, and the one nearest to which it starts."""

    label: str
    values: Iterable[float]
    start: float

    def __post_init__(self) -> None:
        given = self.values if isinstance(self.values, Iterable) else ()
        values = tuple(value for value, _ in zip(given, range(MAX_POSITIONS + 1), strict=False))
        if not 0 < len(values) <= MAX_POSITIONS:
            raise _Refusal(f"{self.label} needs a list of 1 to {MAX_POSITIONS:,} values.")
        for value in (*values, self.start):
            if not isinstance(value, Real) or not np.isfinite(float(value)):
                raise _Refusal(f"{self.label} takes finite numbers, and {value!r} is not one.")
        object.__setattr__(self, "values", values)

    def widget(self) -> ipywidgets.SelectionSlider:
        values = np.asarray(self.values)
        numbers = values.astype(float)
        return ipywidgets.SelectionSlider(
            description=self.label,
            options=list(zip(_readouts(numbers), values.tolist(), strict=True)),
            index=int(np.abs(numbers - self.start).argmin()),
            style={"description_width": "initial"},
            layout={"width": "27em", "max_width": "100%"},
        )


def _readouts(numbers: Array) -> list[str]:
    """Four significant digits, or as many as it takes to tell neighbours apart."""
    step = np.diff(np.unique(numbers)).min(initial=np.abs(numbers).max() or 1)

    def readout(number: float) -> str:
        if abs(number) < 1e-6 * step:
            return "0"  # np.arange makes 2e-16 of it
        roundings = (float(f"{number:.{digits}g}") for digits in range(4, 18))
        return f"{next(r for r in roundings if abs(r - number) <= step / 4):.15g}"

    return [readout(number) for number in numbers]


class Slider(Picture):
    """Live while a kernel runs, and a still picture anywhere else.

    `update` takes one value per control and changes the `moving` artists in place.
    With no `moving` artists it may change anything, and each move redraws the whole figure.
    """

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        update: Callable[..., object],
        controls: Sequence[Control],
        alt: str,
    ) -> None:
        check_figure(figure, alt)
        self._moving, self._update = _artists(moving, figure), update
        if not isinstance(controls, Sequence) or {type(each) for each in controls} != {Control}:
            raise _Refusal("controls must be a list with a Control for each argument of update.")
        self._sliders = [control.widget() for control in controls]

        # A second position goes into the digest, so that nbval sees a slider that moves wrongly.
        update(*(slider.options[-1][1] for slider in self._sliders))
        far_end = digest(figure)
        update(*(slider.value for slider in self._sliders))
        restyle(figure)
        super().__init__(figure, alt)
        self._digest += f"\nat the far end\n{far_end}"

        figure.set_dpi(DPI)
        figure.set_layout_engine("none")
        self._canvas: Any = figure.canvas
        self._background = self._draw_background()
        self._image = ipywidgets.Image(format="jpeg", width=self._metadata["width"])
        self._status = ipywidgets.HTML(layout={"margin": "0", "height": "auto"})
        row = ipywidgets.HBox(self._sliders, layout={"flex_flow": "row wrap"})
        self._box = ipywidgets.VBox([row, self._status, self._image]).add_class("figure-slider")
        for slider in self._sliders:
            slider.observe(self._move, "index")
        self._repaint()

    def _draw_background(self) -> Any:
        shown = [artist.get_visible() for artist in self._moving]
        for artist in self._moving:
            artist.set_visible(False)
        with rendering():
            self._canvas.draw()
        for artist, visible in zip(self._moving, shown, strict=True):
            artist.set_visible(visible)
        return self._canvas.copy_from_bbox(self.figure.bbox)

    def _move(self, _: object) -> None:
        position = ", ".join(f"{s.description} = {s.options[s.index][0]}" for s in self._sliders)
        try:
            self._update(*(slider.options[slider.index][1] for slider in self._sliders))
            self._repaint()
        except Exception as error:
            # JupyterLab would only log it, and leave the old picture under the new values.
            failure = escape(f"No picture for {position}. {type(error).__name__}: {error}")
            self._status.value = f'<code role="alert">{failure}</code>'
            self._image.layout.visibility = "hidden"
            return
        # A handle tells a screen reader neither its name nor its value, only its position.
        readouts = [artist.get_text() for artist in self._moving if isinstance(artist, Text)]
        self._status.value = spoken("; ".join([position, *readouts]), role="alert")
        self._image.layout.visibility = None

    def _repaint(self) -> None:
        if self._moving:
            self._canvas.restore_region(self._background)
            for artist in self._moving:
                self.figure.draw_artist(artist)
        else:
            restyle(self.figure)
            with rendering():
                self._canvas.draw()
        buffer = BytesIO()
        frame = PIL.Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        # Encoding a PNG would be the slowest part of a move. At this quality they look alike.
        frame.save(buffer, format="jpeg", quality=95, subsampling=0)
        self._image.value = buffer.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        data, metadata = super()._repr_mimebundle_()
        return self._box._repr_mimebundle_() | data, metadata


def _artists(moving: object, figure: Figure) -> list[Artist]:
    """Matplotlib returns lines in a list and bars in a tuple, and both may be passed whole."""
    artists = list(flatten([moving]))
    for artist in artists:
        if not isinstance(artist, Artist) or artist.get_figure(root=True) is not figure:
            raise _Refusal(
                "moving must list parts of this figure, such as what axes.plot returned;"
                f" it holds a {type(artist).__name__} that is not one."
            )
    return artists
