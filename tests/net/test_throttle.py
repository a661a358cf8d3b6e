from email.utils import formatdate
from threading import Event
from time import time

import pytest

from core.errors import Cancelled, ErrorKind, PageError
from core.net.retry import http_error, retry_delay
from core.net.throttle import Throttle


@pytest.mark.parametrize(
    ("error", "delays"),
    [
        (http_error(500), [0.5, 2, None]),
        (http_error(408), [0.5, 2, None]),
        (http_error(429, "10"), [10, 10, None]),
        (http_error(503, "soon"), [0.5, 2, None]),
        (http_error(503, "301"), [None] * 3),
        (http_error(404), [None] * 3),
        (http_error(401), [None] * 3),
        (PageError("HTTP 503, in any words", ErrorKind.UNREADABLE), [None] * 3),
        (PageError("HTTP 404, in any words", ErrorKind.NETWORK), [0.5, 2, None]),
    ],
)
def test_the_policy_goes_by_kind_and_status(error, delays):
    assert [retry_delay(error, attempt) for attempt in (1, 2, 3)] == delays


def test_retry_after_may_be_a_date():
    assert 100 < http_error(429, formatdate(time() + 200, usegmt=True)).retry_after <= 200


def test_only_a_second_request_to_another_machine_waits():
    throttle = Throttle(None)
    hosts = ("a.test", "b.test", "me:secret@a.test", "127.0.0.1", "127.0.0.1")
    waits = [throttle.take_turn(f"http://{host}/") > 0 for host in hosts]
    assert waits == [False, False, True, False, False]


def test_a_busy_server_is_left_alone_by_all():
    throttle = Throttle(0)
    throttle.back_off("http://a.test/1", http_error(429, "60"), attempt=1)
    assert throttle.take_turn("http://a.test/2") > 50
    assert throttle.take_turn("http://b.test/") == 0
    throttle.back_off("http://a.test/1", http_error(429, "3600"), attempt=1)
    with pytest.raises(PageError):
        throttle.take_turn("http://a.test/2")


def test_a_stop_ends_the_wait():
    stopping = Event()
    stopping.set()
    with pytest.raises(Cancelled):
        Throttle(60, stopping).sleep(60)


def pace(throttle, url="https://a.test/"):
    """The wait that a turn taken now would impose on the next."""
    return round(throttle._host(url).delay, 2)


def test_the_pace_follows_the_server():
    throttle, url, paces = Throttle(None), "https://a.test/", []
    for seconds in [0.05] * 6 + [3.0, 0.05]:
        throttle.note_answer(url, seconds)
        paces.append(pace(throttle))
    assert paces == [0.75, 0.56, 0.42, 0.32, 0.25, 0.25, 3.0, 2.25]


def test_a_server_that_is_never_quick_keeps_its_second():
    throttle = Throttle(None)
    for _ in range(9):
        throttle.note_answer("https://a.test/", 1.5)
    assert pace(throttle) == 1


def test_a_refused_pace_and_one_that_was_asked_for_are_not_undercut():
    refused, asked, given = Throttle(None), Throttle(None), Throttle(0.6)
    asked.slow_down("https://a.test/", 0.8)
    for turn in range(20):
        for throttle in (refused, asked, given):
            throttle.note_answer("https://a.test/", 0.05)
        if turn == 8:
            refused.back_off("https://a.test/", http_error(429, ""), 1)
    assert [pace(one) for one in (refused, asked, given)] == [0.5, 0.8, 0.6]
