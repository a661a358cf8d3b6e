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
