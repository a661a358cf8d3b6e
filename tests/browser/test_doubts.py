"""Pages that are not what their status or their file makes them seem."""

import pytest

from core.errors import ErrorKind, PageError
from core.text.page_text import PageText

TIDES = "<h1>Tides</h1>" + "<p>The water is highest in the morning, and again at night.</p>" * 5
HEAD = 'MIME-Version: 1.0\nContent-Type: multipart/related; type="text/html";\n\tboundary="b"\n'
PART = "\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\nContent-Location: https://a.test/\n\n<p>be=\nans"
PICTURE = "\n--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\nContent-Location: https://a.test/a\n\niVBOR"


def drawn(html):
    return f"<div id=app></div><script>app.innerHTML = `{html}`</script>"


def text_of(page):
    return PageText(page).text(page.nodes[0])


@pytest.mark.parametrize("status", [403, 404])
def test_an_application_behind_an_error_status_is_read_with_a_warning(render, serve, status):
    site = serve({"/": (status, {}, drawn(TIDES)), "/fine": TIDES})
    page = render(site)
    assert text_of(page).startswith("Tides") and f"HTTP {status}" in page.notes.gaps[0]
    assert render(site + "fine").notes.gaps == ()


@pytest.mark.parametrize(
    ("status", "html"),
    [
        (404, TIDES + "<script></script>"),
        (404, drawn("<h1>Page not found</h1>" + TIDES)),
        (404, drawn("<h2>Hoppla, 404!</h2>" + TIDES)),
        (404, drawn("<h1>Oops</h1>")),
        (429, drawn(TIDES)),
        (500, drawn(TIDES)),
        (503, drawn(TIDES)),
        (503, drawn("Checking your browser")),
    ],
    ids=range(8),
)
def test_a_real_error_page_keeps_its_status_and_its_wait(render, serve, status, html):
    with pytest.raises(PageError) as raised:
        render(serve({"/": (status, {"Retry-After": 7}, html)}))
    error = raised.value
    assert (error.kind, error.status, error.retry_after) == (ErrorKind.HTTP, status, 7)


def test_a_challenge_is_named(render, serve):
    with pytest.raises(PageError) as raised:
        render(serve({"/": (503, {}, drawn("Checking your browser"))}))
    assert (raised.value.kind, raised.value.status) == (ErrorKind.CHALLENGE, 503)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("ending", ["\n--b--\n", "", "\n--b\nContent-Ty", PICTURE], ids=range(4))
def test_mhtml_gives_what_it_holds_and_says_if_it_is_cut_short(render, tmp_path, line_end, ending):
    (path := tmp_path / "a b.mhtml").write_text(HEAD + PART + ending, newline=line_end)
    page = render(path)
    assert (text_of(page), bool(page.notes.gaps)) == ("beans", "--b--" not in ending)


@pytest.mark.parametrize("content", [HEAD, "<p>not MHTML at all"], ids=range(2))
def test_mhtml_without_a_page_is_refused(render, tmp_path, content):
    (path := tmp_path / "a.mhtml").write_text(content)
    with pytest.raises(PageError, match="damaged"):
        render(path)


@pytest.mark.parametrize(
    ("script", "is_told"),
    [
        ("app.innerHTML = ''; fetch('https://a.test/list')", True),
        ("fetch('https://a.test/beacon')", False),
        ("app.innerHTML = ''", False),
    ],
)
def test_a_saved_page_that_empties_itself_for_want_of_its_data(render, script, is_told):
    page = render(f"<div id=app>{TIDES}</div><script>{script}</script>")
    assert bool(page.notes.gaps) == is_told
