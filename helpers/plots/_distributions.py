"""Histograms with fitted densities, and bars side by side."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ._picture import Picture
from ._slider import Control, Slider
from ._style import MLE, Array, Curve, looks, panels, side_legend, span, styled

MAX_PANELS = 16


def _histogram(axes: Axes, sample: Array, extent: Array) -> None:
    # Matplotlib's automatic bins differ between versions.
    bins = int(np.clip(2 * np.sqrt(len(sample)), 6, 45))
    heights, edges = np.histogram(sample, span(extent, 0.0137, bins + 1), density=True)
    axes.stairs(heights, edges, fill=True, color="#c4c4c4")


@styled
def histograms(
    samples: Mapping[str, Array], densities: Mapping[str, Curve], *, xlabel: str, alt: str
) -> Picture:
    """One panel per sample, under its density. A density with several columns is a mixture."""
    if len(samples) > MAX_PANELS:
        raise ValueError(
            f"{len(samples)} samples do not fit in a figure; the most is {MAX_PANELS}."
        )
    figure, grid = panels(len(samples), share=True)
    everything = np.concatenate(list(samples.values()))
    x = span(everything, 0.05)
    for axes, (name, sample) in zip(grid, samples.items(), strict=True):
        _histogram(axes, sample, everything)
        density = densities[name](x).reshape(len(x), -1)
        axes.plot(x, density.sum(axis=1), **MLE)
        if density.shape[1] > 1:
            axes.plot(x, density, color="#222222", linestyle="--", linewidth=1.5)
        axes.set(title=name, xlabel=xlabel, ylabel="probability density")
        axes.label_outer()
    return Picture(figure, alt)


@styled
def bars(
    categories: Sequence[str],
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str,
    ylabel: str,
    alt: str,
    digits: int = 1,
) -> Picture:
    """A group of bars per category. Values are written out, so that a zero can be seen."""
    figure, (axes,) = panels()
    width = 0.84 / len(series)
    hatches = cycle(["", "//", ".."])
    for place, (label, look) in enumerate(looks(series).items()):
        centres = np.arange(len(categories)) + (place + 0.5) * width - 0.42
        drawn = axes.bar(centres, series[label], width, color=look["color"], edgecolor="white")
        hatch = next(hatches)
        for bar in drawn:
            bar.set_hatch(hatch)
        if len(categories) * len(series) <= 15:
            axes.bar_label(drawn, fmt=f"%.{digits}f", fontsize=12)
    axes.set_xticks(range(len(categories)), categories, rotation=90 * (len(categories) > 8))
    axes.set(xlabel=xlabel, ylabel=ylabel, ymargin=0.12)
    side_legend(axes, dict(zip(series, axes.containers, strict=True)))
    return Picture(figure, alt)


@styled
def gaussian_slider(
    sample: Array,
    density: Callable[[Array, float, float], Array],
    log_likelihood: Callable[[Array, float, float], float | Array],
    *,
    xlabel: str,
    alt: str,
) -> Slider:
    """Move μ and σ. Both functions take (x, μ, σ)."""
    figure, (axes,) = panels()
    _histogram(axes, sample, sample)
    x = span(sample, 0.1)
    (curve,) = axes.plot(x, np.zeros_like(x), color="#222222")
    score = axes.text(0.02, 0.92, "", transform=axes.transAxes, fontsize=15)
    mean, sigma = sample.mean(), sample.std()
    top = max(1.15 * axes.get_ylim()[1], 0.85 / sigma)
    axes.set(xlabel=xlabel, ylabel="probability density", xlim=(x[0], x[-1]), ylim=(0, top))

    def update(mu: float, sigma: float) -> None:
        curve.set_ydata(density(x, mu, sigma))
        score.set_text(f"ℓ = {log_likelihood(sample, mu, sigma):,.0f}".replace("-", "−"))

    controls = [
        Control("μ", mean + sigma * np.linspace(-2, 2, 81), mean - sigma),
        Control("σ", sigma * np.linspace(0.25, 2, 71), 0.6 * sigma),
    ]
    return Slider(figure, [curve, score], update, controls, alt)
