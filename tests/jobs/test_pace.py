from threading import Event

import pytest

from core.errors import Cancelled
from core.net.throttle import Pace


class Waits(Event):
    """Notes how long it is asked to wait, in place of waiting."""

    def __init__(self):
        super().__init__()
        self.asked = []

    def wait(self, timeout=None):
        self.asked.append(timeout > 0)
        return self.is_set()


def test_only_a_second_request_to_another_machine_waits():
    waits = Waits()
    pace = Pace(None, waits)
    for host in ("a.test", "b.test", "a.test", "127.0.0.1", "127.0.0.1"):
        pace.wait_for_turn(f"http://{host}/")
    assert waits.asked == [False, False, True, False, False]


def test_a_stop_ends_the_wait():
    stopping = Event()
    stopping.set()
    with pytest.raises(Cancelled):
        Pace(60, stopping).rest(60)
