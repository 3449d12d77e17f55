import numpy as np
import pytest
from scipy.stats import sem
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor

from helpers.models import selection


@pytest.mark.parametrize(("n", "sizes"), [(4, [2, 1, 1]), (7, [3, 1, 3]), (201, [100, 50, 51])])
def test_split_cuts_the_seeded_permutation_into_a_half_and_two_quarters(n, sizes):
    parts = selection.split(n, 3)
    assert [len(part) for part in parts] == sizes
    assert np.array_equal(np.concatenate(parts), np.random.default_rng(3).permutation(n))


@pytest.mark.parametrize(("n", "count"), [(2, 2), (23, 5), (6, 6)])
def test_folds_match_scikit_learn_on_the_shuffled_rows(n, count):
    order = np.random.default_rng(3).permutation(n)
    expected = [[order[part].tolist() for part in fold] for fold in KFold(count).split(order)]
    assert [[part.tolist() for part in fold] for fold in selection.folds(n, count, 3)] == expected


def test_a_generator_moves_on_between_splits(rng):
    first, second = selection.split(40, rng)[0], selection.split(40, rng)[0]
    assert first.tolist() == selection.split(40, 0)[0].tolist() != second.tolist()


@pytest.mark.parametrize(("curve", "line_wins"), [(np.sin, False), (np.negative, True)])
def test_compare_selects_and_assesses_as_other_libraries_do(rng, curve, line_wins):
    x = rng.uniform(0, 9, 60)
    y = curve(x) + rng.normal(0, 0.1, 60)
    train, validation, test = selection.split(60, 1)
    guesses = {"the line": np.polyval(np.polyfit(x[train], y[train], 1), x)} | {
        f"k = {k}": KNeighborsRegressor(k).fit(x[train, None], y[train]).predict(x[:, None])
        for k in range(1, 31)
    }
    errors = {name: np.mean((y - guess)[validation] ** 2) for name, guess in guesses.items()}
    found = selection.compare(x, y, 1)
    assert [found.line_error, *found.neighbor_errors] == pytest.approx(list(errors.values()))
    assert found.winner == min(errors, key=errors.get)
    assert (found.winner == "the line") == line_wins
    squares = (y - guesses[found.winner])[test] ** 2
    assert (found.test_error, found.standard_error) == pytest.approx((squares.mean(), sem(squares)))


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("seed", range(5))
def test_with_two_inputs_the_line_ties_with_few_neighbours_and_wins(rng, seed, noise):
    x = np.tile([0.1, 0.7], 20)
    found = selection.compare(x, 30 * x + rng.normal(0, noise, 40), seed)
    assert found.line_error == pytest.approx(found.neighbor_errors[0])
    assert found.winner == "the line"


def test_of_tied_neighbour_counts_the_largest_wins(rng):
    x = np.tile([1.0, 2.0, 3.0], 20)
    found = selection.compare(x, 50 * (x == 2) + rng.normal(size=60), 0)
    assert found.winner == f"k = {np.unique(x[found.train], return_counts=True)[1].min()}"


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 2, 3, 4], [1, 5, 2, 3], "at least 5 rows, not 4"),
        ([3] * 6, range(6), "input is 3 in every row"),
        (range(6), [0.5] * 6, "output is 0.5 in every row"),
        (range(6), range(7), "6 values and y has 7"),
    ],
)
def test_compare_says_why_there_is_nothing_to_select(x, y, cause):
    with pytest.raises(ValueError, match=cause):
        selection.compare(x, y, 0)
