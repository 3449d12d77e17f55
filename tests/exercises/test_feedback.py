"""What a student reads under a task."""

import math

import numpy as np
import pytest
import sympy as sp
from scipy.special import expit

from helpers.exercises import check
from helpers.exercises.tasks import course_tasks

N = sp.Symbol("N")


@pytest.fixture
def feedback(capsys):
    def on(task, function):
        function.__name__ = task
        check(function)
        return capsys.readouterr().out

    return on


def ridge(X, y, penalty):
    return np.linalg.inv(X.T @ X + penalty * np.eye(X.shape[1])) @ X.T @ y


@pytest.mark.parametrize(
    ("task", "answer", "words"),
    [
        ("gaussian_mle", lambda x: (x.mean(), x.std(ddof=1)), "N − 1"),
        ("gaussian_mle", lambda x: (x.mean(), x.var()), "variance"),
        ("map_weights", lambda X, y, s, a: ridge(X, y, s / a), "λ = σ/α"),
        ("ridge_penalty", lambda s, a: s / a, "λ = σ/α"),
        (
            "logistic_log_likelihood",
            lambda X, y, w: y @ np.log(expit(X @ w)) + (1 - y) @ np.log(expit(-X @ w)),
            "±1",
        ),
        ("logistic_gradient", lambda X, y, w: X.T @ (expit(X @ w) - y), "flipped"),
        ("select_and_assess", lambda _, test: (test.argmin(), min(test)), "test set"),
        ("predictive", lambda counts, _: counts / sum(counts), "α is left out"),
    ],
)
def test_the_usual_mistake_is_named(feedback, task, answer, words):
    said = feedback(task, answer)
    assert said.startswith("✗")
    assert words in said


@pytest.mark.parametrize("name", course_tasks())
def test_the_inputs_tell_every_listed_mistake_apart(feedback, name):
    for diagnosis, mistake in course_tasks()[name].mistakes.items():
        assert feedback(name, lambda *a, mistake=mistake: mistake(*a)) == f"✗ {diagnosis}\n"


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        ("gaussian_mle", lambda x: [np.mean(x), math.sqrt(np.mean(x**2) - np.mean(x) ** 2)]),
        ("gaussian_mle", lambda x: np.array([x.mean(), x.std()])),
        ("gaussian_mle", lambda x: (sp.Float(x.mean()), sp.sqrt(sp.Float(x.var())))),
        ("gaussian_mle", lambda x: (x.sort(), (x.mean(), x.std()))[1]),
        ("least_squares", lambda X, y: np.linalg.pinv(X) @ y[:, None]),
        ("ridge_penalty", lambda s, a: (a / s) ** -2),
        ("ridge_penalty", lambda s, a: sp.exp(2 * sp.log(s) - 2 * sp.log(a))),
        ("ridge_penalty", lambda s, a: (0.5 / a**2) / (0.5 / s**2)),
        ("unbiased_variance", lambda v, n: v + v / (n - 1)),
    ],
)
def test_any_correct_form_passes(feedback, task, answer):
    assert feedback(task, answer).startswith("✓ Correct")


def test_another_wrong_answer_gets_a_small_example(feedback):
    assert feedback("gaussian_mle", lambda x: (np.median(x), 1.0)) == (
        "✗ Not yet. For gaussian_mle(x=np.array([1.0, 2.0, 6.0]))\n"
        "  expected (3, 2.160247)\n  but got  (2, 1)\n"
    )


def test_a_wrong_formula_gets_numbers_and_not_the_answer(feedback):
    assert feedback("ridge_penalty", lambda s, a: s * a) == (
        "✗ Not yet. For ridge_penalty(s=sp.Integer(3), a=sp.Integer(2))\n"
        "  expected 9/4\n  but got  6\n"
    )


def test_an_answer_that_fits_only_the_first_input_fails(feedback):
    assert feedback("gaussian_mle", lambda x: (3, math.sqrt(14 / 3))).startswith("✗")


def test_an_exception_points_at_the_students_line(feedback):
    def answer(x):
        return np.linalg.inv(x)

    said = feedback("gaussian_mle", answer)
    assert f"Line {answer.__code__.co_firstlineno + 1} of your cell raised LinAlgError" in said
    assert "> return np.linalg.inv(x)" in said


def test_a_symbol_left_over_from_a_derivation_is_pointed_out(feedback):
    said = feedback("gaussian_mle", lambda x: (x.sum() / N, x.std()))
    assert "`N` here is the SymPy symbol" in said


def test_an_open_task_says_so(feedback):
    def answer(x):
        raise NotImplementedError

    assert feedback("gaussian_mle", answer) == "○ gaussian_mle: not attempted yet.\n"


@pytest.mark.parametrize("task", ["gaussian_mle", "least_squares", "ridge_penalty"])
@pytest.mark.parametrize("value", [None, "text", {}, [[1], [2, 3]], np.nan, N, sp.Matrix([1, 2])])
def test_nothing_that_is_returned_makes_the_check_raise(feedback, task, value):
    assert feedback(task, lambda *_: value).startswith("✗")


def test_a_renamed_function_or_a_value_is_explained(feedback, capsys):
    assert "original name" in feedback("my_attempt", lambda x: x)
    check(3.5)
    assert "function itself" in capsys.readouterr().out
