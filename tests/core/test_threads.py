import threading

import pytest

from core.support.threads import mapped


@pytest.mark.parametrize("threads", [1, 3])
def test_results_come_in_order(threads):
    assert list(mapped(str, range(50), threads)) == list(map(str, range(50)))


def test_leaving_early_starts_little_more_and_leaves_no_thread():
    before, started = set(threading.enumerate()), []
    for _ in mapped(started.append, range(1000), 2):
        break
    assert 1 <= len(started) <= 4
    assert set(threading.enumerate()) <= before
