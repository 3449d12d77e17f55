"""Files that other people saved, against NumPy or pandas told their layout."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from helpers.datasets import read_table, samples, select

LAYOUTS = {
    "files/Howell1.csv": ((544, 4), {"sep": ";"}),
    "files/ozone.txt": ((122, 13), {"sep": " "}),
    "files/auto-mpg.data": (
        (398, 9),
        {"sep": r"\s+", "na_values": "?", "names": [f"column {i}" for i in range(1, 10)]},
    ),
    "files/populations.txt": (
        (21, 4),
        {"sep": "\t", "skiprows": 1, "names": ["year", "hare", "lynx", "carrot"]},
    ),
    "separation/endometrial.csv": ((79, 4), {}),
    "regression/q2x.dat": ((100, 1), {"names": ["column 1"]}),
    "regression/q2y.dat": ((100, 1), {"names": ["column 1"]}),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_layout_is_found_unaided(reference, name):
    shape, layout = LAYOUTS[name]
    table = read_table(reference / name)
    assert table.shape == shape
    assert_frame_equal(table, pd.read_csv(reference / name, **layout).reset_index(drop=True))


def test_the_kung_heights_have_their_known_mean_and_spread(reference):
    heights = samples(read_table(reference / "files/Howell1.csv"), "Height")["Height"]
    assert (heights.mean(), heights.std()) == pytest.approx((138.2636, 27.5771), abs=5e-5)


def test_six_cars_without_horsepower_are_counted(reference):
    cars = select(read_table(reference / "files/auto-mpg.data"), ["column 1", "column 4"])
    assert cars.report == "392 rows used; 6 left out for missing values in column 4."


def test_two_lone_columns_give_the_known_line(reference):
    x, y = (read_table(reference / f"regression/q2{axis}.dat")["column 1"] for axis in "xy")
    assert np.polyfit(x, y, 1) == pytest.approx([0.17531, 0.32768], abs=5e-6)
