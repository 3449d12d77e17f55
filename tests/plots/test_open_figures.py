"""A reader's own figures and sliders."""

from io import BytesIO

import matplotlib
import numpy as np
import PIL.Image
import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers import plots
from helpers.plots import Control, Slider


def line_figure():
    figure = Figure()
    (line,) = figure.subplots().plot([0, 1], [0, 1])
    return figure, line


def frame(slider):
    return np.asarray(PIL.Image.open(BytesIO(slider._image.value)), dtype=int)


def bundle(picture):
    return picture._repr_mimebundle_()[0]


def test_show_styles_a_plain_figure_and_takes_it_from_pyplot():
    matplotlib.use("agg")
    figure, axes = pyplot.subplots()
    axes.plot([1, 10], [1, 1000], color="red", label=r"$\mu$")
    axes.set(yscale="log", title="A title")
    axes.legend()
    twin = axes.twinx()

    picture = plots.show(figure, "A line.")

    assert picture.figure is figure
    assert not pyplot.fignum_exists(figure.number)
    assert tuple(figure.get_size_inches()) == plots.STYLE["figure.figsize"]
    assert min(text.get_fontsize() for text in figure.findobj(Text)) * 100 / 72 >= 18
    assert not axes.spines["top"].get_visible()
    assert twin.spines["right"].get_visible()
    assert axes.lines[0].get_color() == "red"
    assert bundle(plots.show(figure, "A line.")) == bundle(picture)


def test_a_picture_gives_its_figure_and_stays_as_it_was():
    picture = plots.curves([1, 2], {"MLE": [1, 2]}, xlabel="$5_a_b$", ylabel="y", alt="A line.")
    before = bundle(picture)
    assert bundle(plots.show(picture.figure, "A line."))["text/plain"] == before["text/plain"]
    picture.figure.axes[0].axhline(1.5)
    after = bundle(plots.show(picture.figure, "Two lines."))
    assert all(after[kind] != before[kind] for kind in before)
    assert bundle(picture) == before


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, v: axes.figure.colorbar(axes.pcolormesh(np.outer(v, v))),
        lambda axes, v: axes.scatter([1, 2, 3], [1, 2, 3], c=v),
        lambda axes, v: axes.bar([f"class {n}" for n in v], [1, 2, 3]),
    ],
    ids=["mesh", "colours", "categories"],
)
def test_the_digest_sees_what_only_plain_matplotlib_draws(draw):
    def digest(values):
        figure = Figure()
        draw(figure.subplots(), values)
        return bundle(plots.show(figure, "A test."))["text/plain"]

    assert digest([1, 2, 3]) != digest([3, 2, 1])


def test_the_description_is_shown_as_text(monkeypatch):
    shown, alt = [], "Costs of <b>$5</b> & $6."
    monkeypatch.setattr(plots._picture, "publish_display_data", lambda data, _: shown.append(data))
    plots.show(line_figure()[0], alt)._ipython_display_()
    image, description = shown
    assert "image/png" in image
    assert BeautifulSoup(description["text/html"], "html.parser").text == f"Figure: {alt}"


def test_repainting_what_moves_looks_like_redrawing_everything():
    frames = []
    for quick in (True, False):
        figure, line = line_figure()
        update = lambda m, line=line: line.set_ydata([0.1, m])  # noqa: E731
        slider = Slider(figure, [line] * quick, update, [Control("m", [0.2, 0.9], 0)], "A line.")
        first = frame(slider)
        slider._sliders[0].index = 1
        frames.append(frame(slider))
        assert np.abs(frames[-1] - first).max() > 100
    assert np.array_equal(*frames)


def test_a_failed_move_says_so_in_place_of_the_picture():
    figure, line = line_figure()
    control = Control("n", [1, 0, 2], 1)
    slider = Slider(figure, [line], lambda n: line.set_ydata([0, 1 / n]), [control], "A line.")
    slider._sliders[0].index = 1
    assert "n = 0. ZeroDivisionError" in slider._status.value
    assert slider._image.layout.visibility == "hidden"
    slider._sliders[0].index = 2
    assert "Error" not in slider._status.value
    assert slider._image.layout.visibility is None


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (np.arange(-0.3, 0.15, 0.1), ["-0.3", "-0.2", "-0.1", "0", "0.1"]),
        ([100_000.5, 100_001.5], ["100000.5", "100001.5"]),
        ([10_000, 20_000], ["10000", "20000"]),
        ([1e-12, 2e-12], ["1e-12", "2e-12"]),
        ((n for n in (1, 2)), ["1", "2"]),
    ],
)
def test_a_control_writes_its_values_apart(values, labels):
    assert [label for label, _ in Control("v", values, 0).widget().options] == labels


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda figure, line: plots.show(line.axes, "A line."), "not Axes"),
        (lambda figure, line: plots.show(figure, None), "alt must say"),
        (lambda figure, line: Control("k", [], 1), "k needs a list"),
        (lambda figure, line: Control("k", range(10**12), 1), "10,000"),
        (lambda figure, line: Control("k", [1, np.nan], 1), "nan is not one"),
        (lambda figure, line: Control("k", ["a"], 1), "'a' is not one"),
        (lambda figure, line: Slider(figure, [line], print, [], "A."), "a Control for each"),
        (lambda figure, line: Slider(Figure(), [line], print, [], "A."), "parts of this figure"),
    ],
)
def test_a_bad_argument_is_refused_in_one_line(call, words):
    with pytest.raises(ValueError, match=words) as refusal:
        call(*line_figure())
    assert len(refusal.value._render_traceback_()) == 1
