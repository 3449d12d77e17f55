"""Histograms with fitted densities."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes

from helpers import _Refusal

from ._labels import LINE, most_lines, wrapped
from ._picture import Picture
from ._slider import Control, Slider
from ._style import MLE, WIDTH, Array, Curve, panels, span, styled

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
    if not 0 < len(samples) <= MAX_PANELS:
        raise _Refusal(
            f"{len(samples)} samples do not fit in a figure, which holds 1 to {MAX_PANELS}."
        )
    everything = np.concatenate(list(samples.values()))
    # On one scale, a narrow sample would be a spike and would flatten all the others.
    one_scale = all(np.ptp(sample) >= np.ptp(everything) / 6 for sample in samples.values())
    columns = min(len(samples), 4 if one_scale else 3)
    figure, grid = panels(len(samples), share=one_scale, columns=columns)
    room = (WIDTH - 1.2) / columns - (0.1 if one_scale else 0.6)
    titles = [wrapped(name, room) for name in samples]
    for axes, title, (name, sample) in zip(grid, titles, samples.items(), strict=True):
        extent = everything if one_scale else sample
        _histogram(axes, sample, extent)
        x = span(extent, 0.05)
        density = densities[name](x).reshape(len(x), -1)
        axes.plot(x, density.sum(axis=1), **MLE)
        if density.shape[1] > 1:
            axes.plot(x, density, color="#222222", linestyle="--", linewidth=1.5)
        axes.set_title(title)
    for axes in grid[-columns:]:
        axes.tick_params(labelbottom=True)
    rows = -(-len(grid) // columns)
    figure.set_figheight(figure.get_figheight() + rows * LINE * (most_lines(titles) - 1))
    if len(grid) == 1:
        grid[0].set(xlabel=xlabel, ylabel="probability density")
    else:
        scales = "" if one_scale else "\neach panel has its own scale"
        figure.supxlabel(wrapped(xlabel, WIDTH - 1) + scales)
        figure.supylabel("probability density")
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
