"""The course's figures and sliders, in one style.

The notebooks do the mathematics and pass in arrays or functions; this package only draws.
Each function returns a picture, which shows when it is the last line of a cell.
"""

from ._classes import classes, descent_slider
from ._contours import contours, prior_slider
from ._curves import curves, neighbors_slider, scatter
from ._distributions import bars, gaussian_slider, histograms
from ._simplex import simplex, simplex_slider

__all__ = [
    "bars",
    "classes",
    "contours",
    "curves",
    "descent_slider",
    "gaussian_slider",
    "histograms",
    "neighbors_slider",
    "prior_slider",
    "scatter",
    "simplex",
    "simplex_slider",
]
