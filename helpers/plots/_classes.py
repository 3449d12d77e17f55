"""Two classes of points, and the boundary between them."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ._labels import LINE, most_lines, wrapped
from ._picture import Picture
from ._slider import Control, Slider
from ._style import Array, Curve, panels, span, styled

_SHADES = LinearSegmentedColormap.from_list("classes", ["#bfe0f5", "white", "#f5c26b"])
_OUTCOMES = ("y = 0", "y = 1")


def _points(
    axes: Axes, x: Array, y: Array, labels: Array, outcomes: Sequence[str] = _OUTCOMES
) -> None:
    size = 80 if len(x) < 30 else 24
    one = labels == 1
    first, second = (wrapped(name, 2.6) for name in outcomes)
    axes.scatter(x[~one], y[~one], size, "none", edgecolors="#555555", label=first)
    axes.scatter(x[one], y[one], 1.6 * size, "#222222", marker="^", linewidths=0, label=second)


@styled
def classes(
    inputs: Array,
    labels: Array,
    probability: Curve,
    *,
    names: Sequence[str],
    alt: str,
    outcomes: Sequence[str] = _OUTCOMES,
) -> Picture:
    """The points over a map of `probability`, which takes rows of inputs, with a line at 1/2.

    Inputs after the second are held at their means. A single input is drawn against the label.
    `outcomes` names the labels 0 and 1.
    """
    figure, (axes,) = panels()
    single = inputs.shape[1] == 1
    x, y = inputs[:, 0], labels if single else inputs[:, 1]
    across, up = np.meshgrid(span(x, 0.07, 120), span(y, 0.09, 120))
    rows = np.tile(inputs.mean(axis=0), (across.size, 1))
    rows[:, :2] = np.column_stack([across.ravel(), up.ravel()])[:, : inputs.shape[1]]
    chances = probability(rows).reshape(across.shape)
    frame = (across.min(), across.max(), up.min(), up.max())
    image = axes.imshow(chances, _SHADES, vmin=0, vmax=1, origin="lower", extent=frame)
    figure.colorbar(image, label=wrapped(f"P({outcomes[1]})", 2.4), pad=0.02)
    if chances.min() < 0.5 < chances.max():
        axes.contour(across, up, chances, [0.5], colors="#222222")
    _points(axes, x, y, labels, outcomes)
    held = "\nother inputs are held at their means" if inputs.shape[1] > 2 else ""
    xlabel, ylabel = wrapped(names[0], 6) + held, "y" if single else wrapped(names[1], 2.4)
    axes.set(xlabel=xlabel, ylabel=ylabel, aspect="auto")
    if single:
        axes.set_yticks([0, 1])
    extra_lines = most_lines([xlabel]) + most_lines(wrapped(name, 2.6) for name in outcomes) - 2
    figure.set_figheight(figure.get_figheight() + LINE * extra_lines)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0, borderaxespad=0.3)
    return Picture(figure, alt)


@styled
def descent_slider(
    X: Array,
    labels: Array,
    descend: Callable[[float, int], Array],
    loss: Curve,
    *,
    names: Sequence[str],
    alt: str,
) -> Slider:
    """Move the step size and the number of steps.

    X has a column of ones, then centred inputs, of which the first two are drawn. `descend`
    takes (step size, steps) and gives one row of weights per step; `loss` takes those rows.
    """
    figure, (left, right) = panels(2)
    _points(left, X[:, 1], X[:, 2] if len(names) > 1 else labels, labels)
    left.set(xlabel=names[0], ylabel=[*names, "y"][1], xlim=left.get_xlim(), ylim=left.get_ylim())
    (boundary,) = left.plot([], [], color="#b5508a")
    most = 60
    (history,) = right.plot([], [], color="#b5508a", marker="o", markevery=[-1])
    right.set(xlabel="step", ylabel="loss per row", xlim=(0, most + 1), ylim=(0, 1), title=" ")
    readout = right.text(0, 1.04, "", transform=right.transAxes)

    def update(rate: float, steps: int) -> None:
        path = descend(rate, steps)
        losses = loss(path)
        offset, normal = path[-1, 0], np.append(path[-1, 1:], 0)[:2]
        nearest, along = -offset * normal / (normal @ normal), np.array([-normal[1], normal[0]])
        ends = nearest + np.outer([-1, 1], along) * 10 * np.abs(X).max() / np.hypot(*along)
        boundary.set_data(*ends.T)
        history.set_data(np.arange(steps + 1), losses)
        readout.set_text(f"loss {losses[-1]:.3f}")

    controls = [
        Control("step size", [0.03, 0.1, 0.3, 1, 2, 3, 5, 10, 15, 20], 0.3),
        Control("steps", range(1, most + 1), 20),
    ]
    return Slider(figure, [boundary, history, readout], update, controls, alt)
