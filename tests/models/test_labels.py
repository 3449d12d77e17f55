import numpy as np
import pandas as pd
import pytest

from helpers.models.logistic import positive_label, zero_one


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, pd.array])
@pytest.mark.parametrize(
    ("labels", "positive", "name"),
    [
        ([0, 1, 0], None, "1"),
        ([-1.0, 1.0, -1.0], None, "1"),
        (["-1", "+1", "-1"], None, "+1"),
        ([False, True, False], None, "True"),
        (["FALSE", "TRUE", "false"], None, "TRUE"),
        (["No", "Yes", "no "], None, "Yes"),
        (["Yes", "No", "Yes"], "no", "No"),
        ([1, 0, 1], 0, "0"),
        ([True, False, True], False, "False"),
        ([1.0, 2.0, 1.0], 2, "2"),
        ([1, 2, 1], "2", "2"),
        (["2", "1", "2"], 1.0, "1"),
        ([2**60, 2**60 + 1, 2**60], 2**60 + 1, str(2**60 + 1)),
        (["a", "A", "a"], "A", "A"),
        (["v1.0", "v2.0", "v1.0"], "v2.0", "v2.0"),
    ],
)
def test_any_two_values_become_zero_and_one(form, labels, positive, name):
    coded = zero_one(form(labels), positive)
    assert (type(coded), coded.dtype, coded.tolist()) == (np.ndarray, float, [0, 1, 0])
    assert positive_label(form(labels), positive) == name


@pytest.mark.parametrize(("label", "code"), [(0, 0), (-1, 0), (1, 1), ("no", 0), ("Yes", 1)])
def test_a_batch_may_hold_one_usual_label_only(label, code):
    assert zero_one([label] * 2).tolist() == [code] * 2


@pytest.mark.parametrize(
    ("labels", "positive", "cause"),
    [
        ([1, 2], None, "not 1, 2.*positive='2'"),
        (["ill", "well"], None, "not ill, well.*positive="),
        (["ill", "well"], "Ill", "'Ill', but the labels are ill, well"),
        (["yes", "no", "maybe"], "yes", r"3 classes \(maybe, no, yes\)"),
        (range(50), None, "50 classes.*…"),
        (["yes", np.nan], "yes", "NaN"),
        (["yes", None], "yes", "missing"),
        (["yes", " "], "yes", "missing"),
        (pd.array(["yes", None]), "yes", "missing"),
        (np.ma.masked_equal([0, 1], 0), None, "missing"),
        ([1, np.nan], 1, "NaN"),
        ([1, np.inf], 1, "infinite"),
        ([1, 1j], 1, "complex"),
        ([], None, "empty"),
        ([[1, 2], [3]], None, "different lengths"),
        ([[0], [1]], None, "1-D"),
        ([["no"], ["yes"]], None, "1-D"),
    ],
)
def test_doubtful_labels_are_refused_with_the_cause(labels, positive, cause):
    with pytest.raises(ValueError, match=cause):
        zero_one(labels, positive)
