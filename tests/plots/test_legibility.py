"""Figures of a student's own data: long names, many classes, and any units."""

from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text
from scipy.stats import norm

from helpers import plots

NAMES = [f"Students who paid $5 to $6 for the evening course, room {room}" for room in "ABCDEF"]
WORDS = {"xlabel": NAMES[0], "ylabel": NAMES[1], "alt": "A test."}
z = np.random.default_rng(0).normal(size=(40, 3))


def histograms(samples):
    fits = {name: norm(sample.mean(), sample.std()).pdf for name, sample in samples.items()}
    return plots.histograms(samples, fits, xlabel=NAMES[0], alt="A test.")


def bars(categories, values, **options):
    return plots.bars(categories, {"MLE": values, "predictive": values}, **WORDS, **options)


FIGURES = {
    "long group names": lambda: histograms(dict.fromkeys(NAMES[:5], 2e5 + 4e4 * z[:, 0])),
    "unlike groups": lambda: histograms(
        {name: 2e5 + 9e3 * n + 2e4 * z[:, 0] / (1 + 5 * n) for n, name in enumerate(NAMES[:4])}
    ),
    "long class names": lambda: bars(NAMES, 1e-5 * np.abs(z[:6, 0])),
    "many short classes": lambda: bars(list(map(str, range(12))), np.arange(12) * 8.3),
    "long curve names": lambda: plots.curves(range(3), dict(zip(NAMES, z, strict=False)), **WORDS),
    "huge and tiny units": lambda: plots.scatter(
        5e5 + 1e5 * z[:, 0], 1e-6 * z[:, 1], {NAMES[2]: lambda x: 1e-12 * x}, **WORDS
    ),
    "named outcomes": lambda: plots.classes(
        z, z[:, 0] > 0, lambda x: norm.cdf(x[:, 0]), names=NAMES, outcomes=NAMES[4:], alt="A test."
    ),
}


@pytest.mark.parametrize("draw", FIGURES.values(), ids=FIGURES)
def test_no_words_overprint_or_leave_the_figure(draw, monkeypatch):
    boxes, draw_text = {}, Text.draw

    def record(text, renderer):
        draw_text(text, renderer)
        if text.get_visible() and text.get_text().strip():
            box = text.get_window_extent(renderer)
            boxes[text] = box.transformed(text.get_figure(root=True).transFigure.inverted())

    monkeypatch.setattr(Text, "draw", record)
    draw()

    assert len(boxes) > 5
    for text, box in boxes.items():
        assert text.get_fontsize() >= 13
        assert min(box.min) > -0.003 and max(box.max) < 1.003, text
    for one, other in combinations(boxes, 2):
        assert not boxes[one].padded(-0.002).overlaps(boxes[other]), (one, other)


@pytest.mark.parametrize(
    ("values", "digits", "written"),
    [
        ([93.14, 3.448, 0], None, ["93.1", "3.4", "0"]),
        ([0.00125, -0.000418, 0.000001], None, ["0.00125", "−0.00042", "1e−06"]),
        ([215_000, 1_250, 3e-3], None, ["215,000", "1,250", "0.003"]),
        ([4.18e12, 1.04e9, 0], None, ["4.18e+12", "1.04e+09", "0"]),
        ([12.345, 1, 0.0004], 2, ["12.35", "1.00", "0.0004"]),
    ],
)
def test_no_bar_but_an_empty_one_is_labelled_zero(values, digits, written):
    [axes] = plots.bars(list("abc"), {"MLE": values}, digits=digits, **WORDS).figure.axes
    assert [text.get_text() for text in axes.texts] == written


def test_of_many_classes_the_largest_are_drawn_and_the_title_says_so():
    counts = np.random.default_rng(1).permutation(5000)
    [axes] = plots.bars(counts.astype(str), {"MLE": counts}, **WORDS).figure.axes
    assert axes.get_title("left") == "The 40 largest of 5,000"
    named = [int(label.get_text()) for label in axes.get_yticklabels()]
    assert named == [bar.get_width() for bar in axes.patches]
    assert sorted(named) == list(range(4960, 5000))


def test_panels_with_scales_of_their_own_say_so():
    alike, unlike = (histograms({"a": z[:, 0], "b": size * z[:, 0]}).figure for size in (2, 100))
    for figure, shared in ((alike, True), (unlike, False)):
        assert (figure.axes[0].get_xlim() == figure.axes[1].get_xlim()) == shared
        assert ("own scale" in figure.get_supxlabel()) != shared
