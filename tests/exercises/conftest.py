import pytest

from helpers.exercises import check


@pytest.fixture
def feedback(capsys):
    """What check prints for a function that is given a task's name."""

    def on(task, function):
        function.__name__ = task
        check(function)
        return capsys.readouterr().out

    return on
