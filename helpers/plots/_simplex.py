"""Densities over three probabilities that sum to one, drawn on a triangle."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from ._labels import wrapped
from ._picture import Picture
from ._slider import Control, Slider
from ._style import BAYES, MLE, Array, Curve, Look, panels, styled

_TOP = np.sqrt(3) / 2
_CORNERS = np.array([[0, 0], [1, 0], [0.5, _TOP]])
_DECADES = (-2, 2)


def _pixels(count: int) -> tuple[Array, NDArray[np.bool_]]:
    """θ at the centre of each pixel inside the triangle, and which pixels those are."""
    across, up = np.meshgrid(*2 * [(np.arange(count) + 0.5) / count])
    theta = np.stack([1 - across - up / 2, across - up / 2, up], axis=-1)
    inside = theta.min(axis=-1) > 0
    return theta[inside], inside


def _shades(log_density: Curve, count: int) -> Array:
    theta, inside = _pixels(count)
    shades = np.full(inside.shape, np.nan)
    shades[inside] = np.clip(log_density(theta) / np.log(10), *_DECADES)
    return shades


def _triangle(axes: Axes, shades: Array, corners: Sequence[str]) -> AxesImage:
    image = axes.imshow(shades, "YlOrBr", origin="lower", extent=(0, 1, 0, _TOP))
    image.set(clim=_DECADES, interpolation="nearest")
    axes.plot(*_CORNERS[[0, 1, 2, 0]].T, color="#222222", linewidth=1.5)
    places = [(-0.05, -0.04, "left"), (1.05, -0.04, "right"), (0.5, _TOP + 0.05, "center")]
    for name, (x, y, side) in zip(corners, places, strict=True):
        axes.text(x, y, wrapped(name, 1.2), ha=side, va="baseline" if y > 0 else "top")
    axes.set(xlim=(-0.08, 1.08), ylim=(-0.16, _TOP + 0.16))
    axes.set_axis_off()
    return image


def _colour_bar(figure: Figure, image: AxesImage, beside: list[Axes]) -> None:
    bar = figure.colorbar(image, ax=beside, label="probability density", extend="both")
    decades = range(_DECADES[0], _DECADES[1] + 1)
    bar.set_ticks(decades, labels=[f"{10.0**decade:g}" for decade in decades])


@styled
def simplex(log_densities: Mapping[str, Curve], *, corners: Sequence[str], alt: str) -> Picture:
    """One triangle per density, on a shared scale. Each function takes rows of (θ₁, θ₂, θ₃)."""
    figure, grid = panels(len(log_densities))
    for axes, (title, log_density) in zip(grid, log_densities.items(), strict=True):
        image = _triangle(axes, _shades(log_density, 240), corners)
        axes.set_title(wrapped(title, 7 / min(len(grid), 4)), loc="center")
    _colour_bar(figure, image, grid)
    return Picture(figure, alt)


@styled
def simplex_slider(
    belief: Callable[[float, int], tuple[Curve, Array, Array]],
    most: int,
    *,
    corners: Sequence[str],
    alt: str,
) -> Slider:
    """Move the prior's strength α and the number of observations m, up to `most`.

    `belief` takes (α, m) and gives the posterior's log-density, the MLE and the predictive.
    """
    figure, (axes, key) = panels(2)
    image = _triangle(axes, np.zeros((2, 2)), corners)
    dot: Look = {"markersize": 11, "markeredgecolor": "white", "linestyle": "none"}
    (mle,) = axes.plot([], [], marker="o", color=MLE["color"], label="● MLE", **dot)
    (mean,) = axes.plot([], [], marker="s", color=BAYES["color"], label="■ predictive", **dot)
    _colour_bar(figure, image, [axes])
    key.set_axis_off()
    key.text(0.1, 0.85, ", ".join(corners))
    readouts = []
    for point, height in ((mle, 0.52), (mean, 0.2)):
        key.text(0.1, height + 0.09, str(point.get_label()), color=point.get_color(), fontsize=15)
        readouts.append(key.text(0.1, height, "", color=point.get_color(), fontsize=15))

    def update(alpha: float, m: int) -> None:
        log_density, *estimates = belief(alpha, m)
        image.set_data(_shades(log_density, 110))
        for point, readout, theta in zip((mle, mean), readouts, estimates, strict=True):
            point.set_data(*(theta @ _CORNERS)[:, None])
            readout.set_text(", ".join(f"{p:.3f}" for p in theta))

    controls = [
        Control("α", [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50], 2),
        Control("m", range(1, most + 1), 5),
    ]
    return Slider(figure, [image, *axes.lines, *readouts], update, controls, alt)
