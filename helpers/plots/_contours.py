"""Log-densities over two parameters."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ._picture import Picture
from ._slider import Control, Slider
from ._style import MAP, MLE, PRIOR, Array, Look, looks, mark, panels, side_legend, styled

# For a Gaussian, the rings at two standard deviations from the peak, and at one.
DROPS = np.array([2.0, 0.5])


def _rings(axes: Axes, x: Array, y: Array, log_density: Array, look: Look) -> Line2D:
    """Draws the contours, and returns a sample of their line for the legend."""
    style = {"colors": look["color"], "linestyles": [look["linestyle"]]}
    axes.contour(x, y, log_density, log_density.max() - DROPS, linewidths=[1.3, 2.4], **style)
    return Line2D([], [], **look)


@styled
def contours(
    x: Array,
    y: Array,
    surfaces: Mapping[str, Array],
    *,
    marks: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    alt: str,
) -> Picture:
    """Rings where each log-density is 0.5 and 2 below its peak. x and y are a meshgrid."""
    figure, (axes,) = panels()
    lines = {
        name: _rings(axes, x, y, surfaces[name], look) for name, look in looks(surfaces).items()
    }
    mark(axes, marks)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    side_legend(axes, lines)
    return Picture(figure, alt)


@styled
def prior_slider(
    x: Array,
    y: Array,
    log_likelihood: Array,
    estimate: Callable[[float], Array],
    *,
    xlabel: str,
    ylabel: str,
    alt: str,
) -> Slider:
    """Move the prior's width. `estimate` takes α and gives the two MAP weights."""
    figure, (axes,) = panels()
    likelihood = _rings(axes, x, y, log_likelihood, MLE)
    alphas = np.geomspace(0.1, 100, 61)
    path = np.array([estimate(alpha) for alpha in alphas])
    axes.plot(*path.T, linewidth=1, **MAP)
    mark(axes, {"MLE": estimate(1e9)})
    (ring,) = axes.plot([], [], **PRIOR)
    (point,) = axes.plot([], [], "D", color=MAP["color"], markersize=10, markeredgecolor="white")
    axes.set(xlabel=xlabel, ylabel=ylabel, title=" ")
    axes.set(xlim=(x.min(), x.max()), ylim=(y.min(), y.max()))
    side_legend(axes, {"likelihood": likelihood, "prior, at radius α": ring, "MAP": point})
    readout = axes.text(0, 1.04, "", transform=axes.transAxes)
    angle = np.linspace(0, 2 * np.pi, 120)

    def update(alpha: float) -> None:
        first, second = estimate(alpha)
        ring.set_data(alpha * np.cos(angle), alpha * np.sin(angle))
        point.set_data([first], [second])
        readout.set_text(f"MAP weights {first:z.2f} and {second:z.2f}".replace("-", "−"))

    return Slider(figure, [ring, point, readout], update, [Control("α", alphas, 4)], alt)
