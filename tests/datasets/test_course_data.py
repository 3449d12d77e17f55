"""The shipped files hold what the notebooks and data/README.md say they hold."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from helpers.datasets import read_table, samples

DATA = Path(__file__).parents[2] / "data"
ROWS = {
    "heights.csv": 8016,
    "growth.csv": 201,
    "waist_weight.csv": 208,
    "body_fat.csv": 304,
    "diabetes.csv": 460,
    "blood_sugar.csv": 10,
    "penguins.csv": 344,
    "rodents.csv": 381,
}


@pytest.mark.parametrize("name", ROWS)
def test_each_file_is_complete_and_reads_as_plain_csv(name):
    table = read_table(DATA / name)
    assert len(table) == ROWS[name]
    assert table.notna().all(axis=None)
    assert_frame_equal(table, pd.read_csv(DATA / name))


@pytest.mark.parametrize("name", ROWS)
def test_the_readme_gives_each_file_with_its_rows_and_columns(name):
    lines = (DATA / "README.md").read_text(encoding="utf-8").splitlines()
    entry = next(line for line in lines if line.startswith(f"| `{name}` | {ROWS[name]} |"))
    assert [column for column in read_table(DATA / name) if f"`{column}`" not in entry] == []


def test_the_three_samples_of_heights():
    heights = samples(read_table(DATA / "heights.csv"), "height (cm)", by="sample")
    assert {key: (len(x), x.mean().round(4), x.std().round(4)) for key, x in heights.items()} == {
        "sample 0": (2675, 157.0148, 21.9017),
        "sample 1": (2674, 156.1058, 22.6785),
        "sample 2": (2667, 156.6596, 22.1727),
    }


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("growth.csv", [135.527307, 0.555439]),
        ("waist_weight.csv", [-32.060045, 1.139694]),
        ("body_fat.csv", [5.728024, -0.211987, 0.02264, 0.491004, 0.326624, 0.013884, -11.659837]),
        ("blood_sugar.csv", [1.537187, -0.172605, -0.158156]),
    ],
)
def test_least_squares_for_the_last_column(name, weights):
    values = read_table(DATA / name).to_numpy(dtype=float)
    X = np.column_stack([np.ones(len(values)), values[:, :-1]])
    assert np.linalg.lstsq(X, values[:, -1], rcond=None)[0] == pytest.approx(weights, abs=5e-7)


def test_seventy_patients_have_diabetes():
    assert read_table(DATA / "diabetes.csv")["diabetes"].value_counts().to_dict() == {0: 390, 1: 70}


def test_penguins_by_island_and_species():
    penguins = read_table(DATA / "penguins.csv")
    counts = pd.crosstab(penguins["island"], penguins["species"])
    assert counts.to_numpy().tolist() == [[44, 0, 124], [56, 68, 0], [52, 0, 0]]


def test_two_of_24_rodent_species_first_appear_in_1978():
    rodents = read_table(DATA / "rodents.csv")
    first, second = (rodents[rodents["year"] == year] for year in (1977, 1978))
    assert rodents["species_id"].nunique() == 24
    assert [(len(year), year["count"].sum()) for year in (first, second)] == [(12, 480), (14, 989)]
    assert set(second["species_id"]) - set(first["species_id"]) == {"AH", "PM"}
