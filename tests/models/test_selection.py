import numpy as np
import pytest
from sklearn.model_selection import KFold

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
