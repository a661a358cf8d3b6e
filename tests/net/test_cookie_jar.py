import pytest

from core.net.cookie_jar import CookieJar
from core.net.cookies import Cookie

WWW = "http://www.shop.test/a/b"
SESSION = Cookie("id", "old", ".shop.test", "/", secure=False)


@pytest.mark.parametrize(
    ("answer", "asked", "sent"),
    [
        ("id=new; Domain=shop.test; Path=/", WWW, "id=new"),
        ("id=; Domain=.SHOP.test; Path=/; Max-Age=0", WWW, ""),
        ("id=; Domain=shop.test; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT", WWW, ""),
        ('q="x y"', WWW, 'q="x y"; id=old'),
        ("q=é€", WWW, "q=é€; id=old"),
        ("nameless; Expires=never", WWW, "nameless; id=old"),
        ("q=1", "http://www.shop.test/ab", "id=old"),
        ("q=1; Path=/", "http://shop.test/", "id=old"),
        ("q=1; Secure", WWW, "id=old"),
        ("q=1; Secure", "https://www.shop.test/a", "q=1; id=old"),
        ("q=1; Domain=test; Path=/", "http://other.test/", ""),
        ("q=1; Domain=other.test; Path=/", "http://other.test/", ""),
        ("q=1", "http://evilshop.test/a", ""),
    ],
)
def test_what_is_sent_after_an_answer(answer, asked, sent):
    jar = CookieJar([SESSION])
    jar.take(WWW, [(b"set-COOKIE", answer.encode()), (b"Other", b"x=1")])
    assert jar.header_for(asked) == sent


def test_this_machine_counts_as_secure():
    jar = CookieJar([Cookie("a", "1", "127.0.0.1", "/", secure=True)])
    assert jar.header_for("http://127.0.0.1:81/") == "a=1"
