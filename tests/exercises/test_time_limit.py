"""Code that does not end is stopped, and code that is only kept waiting is not."""

import sys
import threading
import time

import pytest

from helpers.exercises import _feedback, require
from helpers.exercises._time_limit import GaveUp, within_time


def spins():
    while True:
        pass


def sleeps():
    while True:
        time.sleep(0.001)


def catches_exceptions():
    while True:
        try:  # noqa: SIM105
            spins()
        except Exception:
            pass


def catches_everything():
    while True:
        try:
            while True:
                pass
        except:  # noqa: E722
            continue


def catches_twice():
    while True:
        try:
            catches_everything()
        except BaseException:
            continue


@pytest.mark.parametrize(
    "loop", [spins, sleeps, catches_exceptions, catches_everything, catches_twice]
)
def test_an_endless_loop_is_stopped_and_not_left_running(loop):
    before = set(threading.enumerate())
    with pytest.raises(GaveUp):
        within_time(loop, seconds=0.03)
    assert set(threading.enumerate()) <= before


def test_a_stopped_function_cleans_up():
    lock = threading.Lock()

    def holds_the_lock():
        with lock:
            spins()

    with pytest.raises(GaveUp):
        within_time(holds_the_lock, seconds=0.03)
    assert not lock.locked()


def test_the_result_or_the_error_is_passed_on():
    assert within_time(lambda: 42) == 42
    with pytest.raises(ZeroDivisionError):
        within_time(lambda: 1 / 0)


def test_time_without_the_processor_counts_for_less():
    assert within_time(lambda: time.sleep(0.4), seconds=0.3) is None


def test_a_slow_import_is_not_counted(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\ntime.sleep(0.5)\n", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert within_time(lambda: __import__("slow_library"), 0.05) is sys.modules.pop("slow_library")


def test_a_loop_that_prints_gets_a_short_cross_and_costs_no_other_task(feedback, monkeypatch):
    def gaussian_mle(x):
        while True:
            print("step", x)

    with monkeypatch.context() as patch:
        patch.setattr(_feedback, "within_time", lambda f, seconds=0.1: within_time(f, seconds))
        said = feedback("gaussian_mle", gaussian_mle)
        with pytest.raises(AssertionError, match="never ends"):
            require(gaussian_mle)
    assert said.startswith("✗ Your function was still running")
    assert "step [1. 2. 6.]" in said
    assert len(said.splitlines()) < 20
    assert feedback("gaussian_mle", lambda x: (x.mean(), x.std())).startswith("✓")
