"""Changing only the path and the names in the data cell runs a whole notebook on another file."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from helpers.models.logistic import SeparationError


def test_a_lone_column_of_heights_with_decimal_commas(run_lesson, tmp_path):
    file = tmp_path / "class.csv"
    file.write_text("$5_a Größe\n170,5\n182,0\nNA\n164,5\n175,0\n", encoding="cp1252")
    edits = {
        "../data/heights.csv": file.as_posix(),
        "height (cm)": "$5_a größe",
        '"sample"': "None",
    }
    lesson = run_lesson("01", edits)
    assert lesson.variables["fits"]["pool"].mean == pytest.approx(173)
    assert "4 rows used; 1 left out" in lesson.printed


def test_one_sample_per_column(run_lesson, tmp_path):
    sizes = np.random.default_rng(0).normal(160, 30, size=(25, 3)).round(1)
    np.savetxt(tmp_path / "body_sizes.txt", sizes, "%.1f")
    edits = {
        "../data/heights.csv": (tmp_path / "body_sizes.txt").as_posix(),
        'column, by="sample"': '["column 1", "column 2", "column 3"]',
    }
    fits = run_lesson("01", edits).variables["fits"]
    assert [fit.sigma for fit in fits.values()] == pytest.approx([*sizes.std(axis=0), sizes.std()])


def test_heights_in_two_groups(run_lesson, reference):
    path = (reference / "files/Howell1.csv").as_posix()
    edits = {"../data/heights.csv": path, "height (cm)": "Height", '"sample"': '"male"'}
    pool = run_lesson("01", edits).variables["fits"]["pool"]
    assert (pool.mean, pool.sigma) == pytest.approx((138.2636, 27.5771), abs=5e-5)


def test_a_line_through_data_with_missing_values(run_lesson, reference):
    path = reference / "files/auto-mpg.data"
    edits = {
        "../data/waist_weight.csv": path.as_posix(),
        "waist (cm)": "column 4",
        "weight (kg)": "column 1",
    }
    lesson = run_lesson("02", edits)
    cars = pd.read_csv(path, sep=r"\s+", header=None, na_values="?").dropna()
    assert lesson.variables["mle"].weights == pytest.approx(np.polyfit(cars[3], cars[0], 1)[::-1])
    assert "6 left out" in lesson.printed


@pytest.mark.parametrize("inputs", [["T12"], ["T12", "Ne9", "Vx9"]])
def test_logistic_regression_with_one_input_or_three(run_lesson, reference, inputs):
    path = reference / "files/ozone.txt"
    edits = {
        "../data/diabetes.csv": path.as_posix(),
        '["HbA1c (%)", "age (years)"], "diabetes"': f'{inputs}, "Occ_pluie"',
    }
    days = pd.read_csv(path, sep=" ")[[*inputs, "Occ_pluie"]].dropna()
    oracle = sm.Logit(days["Occ_pluie"], sm.add_constant(days[inputs])).fit(disp=0)
    assert run_lesson("03", edits).variables["mle"].weights == pytest.approx(oracle.params.values)


def test_separated_patients_stop_the_notebook_with_the_reason(run_lesson, reference):
    edits = {
        "../data/diabetes.csv": (reference / "separation/endometrial.csv").as_posix(),
        '["HbA1c (%)", "age (years)"], "diabetes"': '["NV", "PI", "EH"], "HG"',
    }
    with pytest.raises(SeparationError, match="no maximum"):
        run_lesson("03", edits)


def test_neighbours_win_on_the_sheets_own_data(run_lesson, reference, tmp_path):
    x, y = (np.loadtxt(reference / f"regression/q2{name}.dat") for name in "xy")
    pd.DataFrame({"x": x, "y": y}).to_csv(tmp_path / "q2.csv", index=False)
    edits = {
        "../data/growth.csv": (tmp_path / "q2.csv").as_posix(),
        "age (years)": "x",
        "height (cm)": "y",
    }
    lesson = run_lesson("04", edits)
    assert lesson.variables["helper"].weights == pytest.approx([0.32768, 0.17531], abs=5e-6)
    assert lesson.variables["winner"] > 0


def test_model_selection_on_a_table_of_classroom_size(run_lesson, reference):
    path = (reference / "files/populations.txt").as_posix()
    lesson = run_lesson(
        "04", {"../data/growth.csv": path, "age (years)": "year", "height (cm)": "lynx"}
    )
    assert "10 rows train, 5 select, 6 assess" in lesson.printed


def test_four_classes_without_groups(run_lesson, reference):
    path = reference / "files/ozone.txt"
    edits = {"../data/penguins.csv": path.as_posix(), '"species", "island"': '"vent", None'}
    counts = pd.read_csv(path, sep=" ")["vent"].value_counts().sort_index().to_numpy()
    forecast = run_lesson("05", edits).variables["closed"]
    assert forecast == pytest.approx((counts + 1) / (counts.sum() + 4))
