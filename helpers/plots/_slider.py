"""A picture with sliders. A move repaints only the artists that changed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import ipywidgets
import numpy as np
import PIL.Image
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from ._digest import digest
from ._picture import Bundle, Picture


@dataclass(frozen=True)
class Control:
    label: str
    values: Iterable[float]
    start: float

    def widget(self) -> ipywidgets.SelectionSlider:
        values = np.asarray(list(self.values))
        return ipywidgets.SelectionSlider(
            description=self.label,
            options=[(f"{value:.4g}", value) for value in values.tolist()],
            index=int(np.abs(values - self.start).argmin()),
            style={"description_width": "initial"},
            layout={"width": "420px"},
        )


class Slider(Picture):
    """Live while a kernel runs, and a still picture anywhere else.

    `update` takes one value per control and changes the `moving` artists in place.
    """

    def __init__(
        self,
        figure: Figure,
        moving: Sequence[Artist],
        update: Callable[..., None],
        controls: Sequence[Control],
        alt: str,
    ) -> None:
        self._figure, self._moving, self._update = figure, moving, update
        self._sliders = [control.widget() for control in controls]

        # A second position goes into the digest, so that nbval sees a slider that moves wrongly.
        update(*(slider.options[-1][1] for slider in self._sliders))
        far_end = digest(figure)
        update(*(slider.value for slider in self._sliders))
        super().__init__(figure, alt)
        self._digest += f"\nat the far end\n{far_end}"

        for artist in moving:
            artist.set_visible(False)
        figure.set_layout_engine("none")
        canvas: Any = figure.canvas
        canvas.draw()
        self._canvas, self._background = canvas, canvas.copy_from_bbox(figure.bbox)
        for artist in moving:
            artist.set_visible(True)

        self._image = ipywidgets.Image(format="jpeg", width=self._metadata["width"])
        self._box = ipywidgets.VBox([ipywidgets.HBox(self._sliders), self._image])
        for slider in self._sliders:
            slider.observe(self._repaint, "index")
        self._repaint()

    def _repaint(self, _: object = None) -> None:
        self._update(*(slider.options[slider.index][1] for slider in self._sliders))
        self._canvas.restore_region(self._background)
        for artist in self._moving:
            self._figure.draw_artist(artist)
        buffer = BytesIO()
        frame = PIL.Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        # Encoding a PNG would be the slowest part of a move. At this quality they look alike.
        frame.save(buffer, format="jpeg", quality=95, subsampling=0)
        self._image.value = buffer.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        data, metadata = super()._repr_mimebundle_()
        return self._box._repr_mimebundle_() | data, metadata
