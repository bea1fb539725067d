import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ses_ray.deadline import Deadline


def spin():
    """Never looks at a deadline. It ends by itself only so that a broken watchdog cannot hang the tests."""
    end = time.monotonic() + 20
    while time.monotonic() < end:
        with contextlib.suppress(Exception):
            sum(range(100))
    return "never interrupted"


def test_work_that_ends_in_time_gives_its_result():
    assert [Deadline(seconds).attempt(lambda: 7) for seconds in (60, None)] == [7, 7]


def test_work_is_not_started_after_the_deadline():
    assert Deadline(0).attempt(pytest.fail) is None
    assert Deadline(60, cancelled=lambda: True).attempt(pytest.fail) is None


def test_work_is_interrupted_each_time_even_if_it_catches_exceptions():
    for _ in range(3):
        assert Deadline(0.03).attempt(spin) is None
        time.sleep(0.06)  # the watchdog goes to rest, and must start again


def test_an_inner_deadline_leaves_the_outer_work_running():
    assert Deadline(60).attempt(lambda: (Deadline(0.03).attempt(spin), "went on")) == (None, "went on")


def test_an_outer_deadline_passes_through_an_inner_one():
    assert Deadline(0.03).attempt(lambda: (Deadline(60).attempt(spin), spin())) is None


def test_only_the_late_thread_is_interrupted():
    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(Deadline(0.03).attempt, spin)
        assert Deadline(60).attempt(lambda: [late.result()]) == [None]


def test_an_error_in_the_work_is_not_hidden():
    with pytest.raises(ZeroDivisionError):
        Deadline(60).attempt(lambda: 1 / 0)


def test_a_share_of_a_deadline_is_never_later():
    assert Deadline(1).within(60).left <= 1
    assert Deadline().within(2).left <= 2
