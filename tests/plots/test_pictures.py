"""The digest that lets nbval see a figure, and the sliders."""

from io import BytesIO

import matplotlib
import numpy as np
import PIL.Image
import pytest

from helpers import plots
from helpers.plots import Slider

x = np.linspace(1, 5, 40)
y = np.sin(x) + 3
WORDS = {"xlabel": "x (cm)", "ylabel": "y (kg)", "alt": "A test."}
ACROSS, UP = np.meshgrid(x, x)

# One figure of each kind, as a function of the numbers that it draws.
FIGURES = {
    "line": lambda v: plots.curves(x, {"MLE": v}, **WORDS),
    "log line": lambda v: plots.curves(x, {"MLE": 10.0 ** (-3 * v)}, log="y", **WORDS),
    "points": lambda v: plots.scatter(x, v, {"MLE": np.sqrt}, **WORDS),
    "band": lambda v: plots.scatter(
        x, y, {"MLE": np.sqrt}, bands={"MLE": lambda g: np.interp(g, x, v)}, **WORDS
    ),
    "bars": lambda v: plots.bars(list("abcd"), {"MLE": v[:4]}, digits=0, **WORDS),
    "histogram": lambda v: plots.histograms({"a": x * v}, {"a": np.sqrt}, xlabel="x", alt="A."),
    "contours": lambda v: plots.contours(
        ACROSS, UP, {"MLE": -((ACROSS - v[0]) ** 2) - UP}, marks={}, **WORDS
    ),
    "image": lambda v: plots.simplex({"a": lambda theta: theta @ v[:3]}, corners="abc", alt="A."),
}


def digest(picture):
    return picture._repr_mimebundle_()[0]["text/plain"]


@pytest.mark.parametrize("draw", FIGURES.values(), ids=FIGURES)
def test_the_digest_sees_wrong_data_and_ignores_rounding(draw):
    original = digest(draw(y))
    for wrong in (1.01 * y, y[::-1], y + 0.02):
        assert digest(draw(wrong)) != original
    assert digest(draw(y * (1 + 1e-13 * np.cos(7 * x)))) == original


def test_the_digest_sees_swapped_labels():
    one, other = ({a: y, b: 2 * y} for a, b in (("MLE", "MAP"), ("MAP", "MLE")))
    assert digest(plots.curves(x, one, **WORDS)) != digest(plots.curves(x, other, **WORDS))


def test_a_label_with_dollar_signs_draws_as_text():
    # As mathematics, this label is a syntax error.
    picture = plots.bars(["$5_a_b$"], {"$\\x$": [1]}, xlabel="$^$", ylabel="$5_a", alt="A.")
    assert picture._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")


def test_a_figure_needs_alt_text():
    with pytest.raises(ValueError, match="alt"):
        plots.curves(x, {"MLE": y}, xlabel="x", ylabel="y", alt=" ")


def test_too_many_samples_are_refused():
    many = dict.fromkeys(map(str, range(17)), y)
    with pytest.raises(ValueError, match="17 samples"):
        plots.histograms(many, dict.fromkeys(many, np.sqrt), xlabel="x", alt="A.")


def test_the_readers_matplotlib_settings_are_left_alone():
    with matplotlib.rc_context({"font.size": 3}):
        FIGURES["line"](y)
        assert matplotlib.rcParams["font.size"] == 3


def test_each_slider_moves_its_picture_within_fixed_axes(lessons):
    def pixels(slider):
        return np.asarray(PIL.Image.open(BytesIO(slider._image.value)))

    def limits(slider):
        return [(axes.get_xlim(), axes.get_ylim()) for axes in slider.figure.axes]

    for lesson in lessons.values():
        [slider] = [value for value in lesson.values if isinstance(value, Slider)]
        first, frame = pixels(slider), limits(slider)
        for control in slider._sliders:
            start = control.index
            for end in {0, len(control.options) - 1} - {start}:
                control.index = end
                assert not np.array_equal(pixels(slider), first)
                assert limits(slider) == frame
            control.index = start
            assert np.array_equal(pixels(slider), first), "a move left a trace"
