"""Notebook 5's *Your own data*, on the tables that students have."""

import math

import nbformat
import pytest

FIRST_RELEASE_CELL = """
class_name, group_name = "bird", "site"
data = select(table, labels=[class_name, group_name] if group_name else class_name)
groups = data[group_name] if group_name else np.full(len(data[class_name]), "all")
tally = pd.crosstab(groups, data[class_name], rownames=[group_name], colnames=[class_name])
classes, counts = list(tally.columns), tally.iloc[0].to_numpy()
"""
BIRDS = "site,bird\nmoor,jay\nmoor,jay\nmoor,tit\nwood,owl\nwood,tit\n"


@pytest.fixture
def run(own_data, tmp_path):
    def run(text, names, **settings):
        path = tmp_path / "mine.csv"
        path.write_text(text, encoding="utf-8")
        edits = {"../data/penguins.csv": path.as_posix(), '"species", "island"': names}
        edits |= {f"{name} = None": f"{name} = {value!r}" for name, value in settings.items()}
        return own_data("05", edits)

    return run


def forecast(lesson):
    return dict(
        zip(
            lesson.variables["own"].index,
            lesson.variables["own_estimates"]["predictive"],
            strict=True,
        )
    )


def test_classes_that_are_numbers_come_in_their_order(run):
    lesson = run("throw\n2\n7\n7\n10\n12\n7\n", '"throw", None')
    assert list(forecast(lesson)) == ["2", "7", "10", "12"]
    assert list(forecast(lesson).values()) == pytest.approx([0.2, 0.4, 0.2, 0.2])


@pytest.mark.parametrize(
    ("text", "names", "settings"),
    [
        ("face,times\na,3\nb,9\nc,0\n", '"face", None', {"count_name": "times"}),
        ("a,b,c\n1,4,0\n2,5,0\n", '["a", "b", "c"], None', {}),
    ],
)
def test_a_table_of_counts_is_taken_as_counts(run, text, names, settings):
    lesson = run(text, names, **settings)
    assert forecast(lesson) == pytest.approx({"a": 4 / 15, "b": 10 / 15, "c": 1 / 15})


def test_the_chosen_group_is_forecast_named_and_scored(run):
    lesson = run(BIRDS, '"bird", "site"', chosen_group="moor")
    assert forecast(lesson) == pytest.approx({"jay": 3 / 6, "owl": 1 / 6, "tit": 2 / 6})
    assert "site 'moor'" in lesson.printed
    # A jay is forecast from a jay and a tit, and the tit from two jays.
    predictive = 2 * math.log(2 / 5) + math.log(1 / 5)
    assert lesson.variables["own_scores"] == pytest.approx(
        {"MLE": -math.inf, "predictive": predictive, "equal": 3 * math.log(1 / 3)}
    )


def test_a_single_draw_gets_no_score_for_the_mle(run):
    lesson = run("face,times\na,1\nb,0\n", '"face", None', count_name="times")
    half = math.log(1 / 2)
    assert lesson.variables["own_scores"] == pytest.approx({"predictive": half, "equal": half})


def test_many_classes_are_all_forecast(run):
    lesson = run("word\n" + "".join(f"w{n}\n" for n in range(300)), '"word", None')
    assert list(forecast(lesson).values()) == pytest.approx([1 / 300] * 300)


def test_an_edited_data_cell_of_the_first_release_still_chooses_the_counts(run):
    lesson = run(BIRDS, '"bird", "site"')
    lesson.cells = [nbformat.v4.new_code_cell(FIRST_RELEASE_CELL), *lesson.cells[2:]]
    lesson.run_all()
    assert forecast(lesson) == pytest.approx({"jay": 3 / 6, "owl": 1 / 6, "tit": 2 / 6})
    assert "'moor'" in lesson.printed
    assert "'wood'" not in lesson.printed
