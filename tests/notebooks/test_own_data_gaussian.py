"""Notebook 1's *Your own data*, on the kinds of file that students have."""

import numpy as np
import pytest

from helpers.datasets import DataError


@pytest.fixture
def run(own_data, tmp_path):
    def on(text, column, by=None, encoding="utf-8"):
        file = tmp_path / "class.csv"
        file.write_text(text, encoding=encoding)
        return own_data(
            "01",
            {
                "../data/heights.csv": file.as_posix(),
                '"height (cm)"': repr(column),
                'by="sample"': f"by={by!r}",
            },
        )

    return on


def test_a_lone_column_with_decimal_commas_has_no_pool(run):
    lesson = run("$5_a Größe\n170,5\n182,0\nNA\n164,5\n175,0\n", "$5_a größe", encoding="cp1252")
    [fit] = lesson.variables["own_fits"].values()
    assert fit.mean == pytest.approx(173)
    assert "4 rows used; 1 left out" in lesson.printed


def test_one_sample_in_each_column(run):
    sizes = np.random.default_rng(0).normal(160, 30, size=(25, 3)).round(1)
    text = "\n".join(" ".join(map(str, row)) for row in sizes)
    fits = run(text, ["column 1", "column 2", "column 3"]).variables["own_fits"]
    assert [fit.sigma for fit in fits.values()] == pytest.approx([*sizes.std(axis=0), sizes.std()])


def test_a_group_of_one_is_named_and_skipped_but_pooled(run):
    lesson = run("length,hall\n150,X\n160,X\n155,Y\n175,Y\n190,Z\n", "length", by="hall")
    means = {name: fit.mean for name, fit in lesson.variables["own_fits"].items()}
    assert means == pytest.approx({"hall X": 155, "hall Y": 165, "pool": 166})
    assert "'hall Z'" in lesson.printed


def test_small_units_keep_their_digits(run):
    _, estimates, *_ = run("width (m)\n0.00031\n0.00034\n0.00037\n", "width (m)").values
    assert "0.00034" in repr(estimates)


def test_the_shares_count_the_ends_of_an_interval(run):
    """Two values lie exactly one standard deviation from their mean, whatever the rounding."""
    assert run("mass\n0.1\n0.7\n", "mass").variables["within"]["mass"] == [100, 100, 100]


def test_an_outlier_shows_in_the_shares(run):
    within = run("mass\n" + "1\n" * 19 + "100\n", "mass").variables["within"]
    assert within["mass"] == pytest.approx([95, 95, 95])


def test_a_sample_named_pool_is_not_replaced(run):
    fits = run("pool,lake\n1,10\n3,14\n", ["pool", "lake"]).variables["own_fits"]
    assert [fit.mean for fit in fits.values()] == pytest.approx([2, 12, 7])


def test_equal_values_are_refused(run):
    with pytest.raises(DataError, match="Every value is 5"):
        run("mass\n5\n5\n5\n", "mass")
