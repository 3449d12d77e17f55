"""A few rounded numbers that change when a figure does. nbval compares text and not pictures."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.category import StrCategoryLocator
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator


def digest(figure: Figure) -> str:
    rows = []
    for axes in figure.axes:
        if axes.get_label() == "<colorbar>":
            continue  # its range is recorded with the image, and its insides vary by version
        rows.append(f"axes {_wording(axes):08x} {_summary([*axes.get_xlim(), *axes.get_ylim()])}")
        for kind, points in _drawn(axes):
            x, y = np.asarray(points, dtype=float).reshape(-1, 2).T
            summaries = _summary(x, axes.get_xscale()), _summary(y, axes.get_yscale())
            rows.append(f"{kind} x {summaries[0]} y {summaries[1]}")
        for collection in axes.collections:
            if (shades := collection.get_array()) is not None:
                rows.append(f"shades {_summary(shades)}")
        for image in axes.images:
            frame = _summary([*image.get_extent(), *image.get_clim()])
            rows.append(f"image {_summary(image.get_array())} in {frame}")
    return "\n".join(rows)


def _drawn(axes: Axes) -> Iterator[tuple[str, Any]]:
    for line in axes.lines:
        yield "line", line.get_xydata()
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            yield "points", collection.get_offsets()
        elif isinstance(collection, QuadMesh):
            yield "mesh", collection.get_coordinates()
        else:
            outlines = [np.asarray(path.vertices) for path in collection.get_paths()]
            yield "outline", np.concatenate([np.empty((0, 2)), *outlines])
    if axes.patches:
        corners = [p.get_patch_transform().transform(p.get_path().vertices) for p in axes.patches]
        yield "bars", np.concatenate(corners)


def _wording(axes: Axes) -> int:
    """Words and colours carry no rounding noise, so a hash is safe for them."""
    words = [axes.get_title(side) for side in ("left", "center", "right")]
    words += [text.get_text() for text in axes.figure.texts]
    words += [axes.get_xlabel(), axes.get_ylabel(), axes.get_xscale(), axes.get_yscale()]
    words += [text.get_text() for text in axes.texts]
    words += [to_hex(line.get_color()) for line in axes.lines]
    if legend := axes.get_legend():
        words += [text.get_text() for text in legend.get_texts()]
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_locator(), FixedLocator | StrCategoryLocator):
            words += [text.get_text() for text in axis.get_ticklabels()]
    return zlib.crc32("\n".join(words).encode())


def _summary(values: Any, scale: str = "linear") -> str:
    """One number for the least value, one for the mean height above it.

    Later points weigh more, which catches reordered data. Square roots keep round data off
    a rounding boundary, where the last digit would depend on the machine.
    """
    values = np.asarray(values, dtype=float)
    values = np.log10(values[values > 0]) if scale == "log" else values
    values = values[np.isfinite(values)]
    if not values.size:
        return "empty"
    weights = np.sqrt(np.arange(2, values.size + 2))
    numbers = values.min() * np.sqrt(2), np.average(values - values.min(), weights=weights)
    noise = 1e-6 * np.abs(values).max()
    return "/".join(f"{number:.4g}" if abs(number) > noise else "0" for number in numbers)
