import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import BadInput
from core.jobs.crawl.links import read_css, read_html
from core.jobs.crawl.sitemaps import read_sitemap, unpack
from core.net.urls import resolve, resolver, start_url, without_session

SITE = "http://a.example/"
PAGE = f"{SITE}d/page?q=1"


def found(document):
    return {link.url.removeprefix(SITE) for link in document.links}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<A HREF=' x#top '>", {"d/x"}),
        ("<a href='?p=2&amp;r=3&copy=4'>", {"d/page?p=2&r=3&copy=4"}),
        ("<a href='..\\y\n/z é'>", {"y/z%20%C3%A9"}),
        ("<a href=#top></a><a href=''></a><a href='javascript:go()'></a><a name=x>", set()),
        ("<a href=x></a><base href=/b/><base href=/c/>", {"b/x"}),
        ("<a href='HTTP://me:secret@A.example:80/x'>", {"x"}),
        ("<map><area href=m></map><iframe src=i></iframe>", {"d/m", "d/i"}),
        ("<frameset><frame src=f></frameset>", {"d/f"}),
        ("<iframe srcdoc='<a href=inner>'></iframe>", {"d/inner"}),
        (
            "<img src=s srcset='a,b.png 1x,c.png 2x, e.png, f'>",
            {"d/s", "d/a,b.png", "d/c.png", "d/e.png", "d/f"},
        ),
        ("<img srcset='data:image/gif;base64,AA 1x, g 2x'>", {"d/g"}),
        ("<video poster=p><source src=v><track src=t></video>", {"d/p", "d/v", "d/t"}),
        ("<script src=j>'<a href=no>'</script><!-- <a href=no> -->", {"d/j"}),
        ("<link rel=stylesheet href=c><link rel=preconnect href=//b.example>", {"d/c"}),
        ("<style>p{background:url(b)}</style><p style='background: url(\"c\")'>", {"d/b", "d/c"}),
        ("<meta http-equiv=Refresh content=\"5; URL='next'\">", {"d/next"}),
        ("<meta http-equiv=refresh content=30>", set()),
        ("<svg><a xlink:href=v></a><use href=s#i /><use href=#j /></svg>", {"d/v", "d/s"}),
        ("<html><body></body></html><a href=late>", {"d/late"}),
        pytest.param("<div><font>" * 3000 + "<a href=deep>", {"d/deep"}, id="deep"),
        ("<table background=t><tr><td background=c>", {"d/t", "d/c"}),
        ("<link rel='dns-prefetch preconnect' href=/cdn>", set()),
        ("<template><template></template><a href={{x}}></a></template><a href=y>", {"d/y"}),
        ("<template shadowrootmode=open><a href=x></a></template>", {"d/x"}),
        ("""<p title='<a href="no">' data-x="a>b"><textarea><a href=no></textarea>""", set()),
        ("<script>'</scripts><a href=no>'</SCRIPT ><!--><a href=x>", {"d/x"}),
        ("<svg><title/><style/></svg><a href=x>", {"d/x"}),
        ("", set()),
    ],
)
def test_links_resolve_as_in_a_browser(html, expected):
    assert found(read_html(PAGE, "text/html", html.encode())) == expected


@pytest.mark.parametrize(
    ("content_type", "head", "encoding", "query"),
    [
        ("text/html", "", "utf-8", "%C3%A9"),
        ("text/html", "", "utf-8-sig", "%C3%A9"),
        ("text/html", "", "utf-16", "%C3%A9"),
        ("text/html; charset=ISO-8859-1", "", "cp1252", "%E9"),
        ("text/html", "<meta charset=windows-1252>", "cp1252", "%E9"),
    ],
)
def test_encodings(content_type, head, encoding, query):
    html = f"{head}<title> Café\n noir </title><a href='é?é'>Thé</a>"
    document = read_html(SITE, content_type, html.encode(encoding))
    assert document.title == "Café noir"
    assert [(link.url, link.text) for link in document.links] == [(f"{SITE}%C3%A9?{query}", "Thé")]


def test_a_link_is_named_by_its_first_text_or_its_picture():
    html = b"""<a href=a></a><a href=a>Read <b>this</b></a><a href=a>Again</a>
        <a href=b><img alt=Logo></a><a href=c aria-label=Menu></a>"""
    assert [link.text for link in read_html(SITE, "", html).links] == ["Read this", "Logo", "Menu"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("""<button onclick="location.href='x'">Go</button>""", {"d/x": "link"}),
        ("""<tr onclick='window.location = "/x"'><li data-href=/y>""", {"x": "link", "y": "link"}),
        ("""<a href="javascript:window.open('x')">Help</a>""", {"d/x": "link"}),
        ("""<p onclick="goTo('/x'); track('/y')">""", {"x": "link"}),
        (
            """<p onclick="f('x')"><script>function f(u) { location = u }</script>""",
            {"d/x": "link"},
        ),
        (
            """<p onclick=f()><script>const f = () => { location.assign('x') }</script>""",
            {"d/x": "link"},
        ),
        (
            """<b id=b>Go</b><script>document.getElementById('b').addEventListener('click',
            () => { location.href = 'x' }); location.href = 'no'</script>""",
            {"d/x": "link"},
        ),
        ("<select onchange='location=this.value'><option value=/x><option value=2>", {"x": "link"}),
        ("""<p onclick="location.href = '/item/' + id; this.location = 'Paris'">""", {}),
        ("""<p onclick="fetch('/a', {method: 'PUT'}); location = '/b'">""", {}),
        ("""<p onclick="if (confirm('Sure?')) location = 'x'">""", {"d/x": "action"}),
        ("""<input type=button value="Sign out" onclick="location = 'x'">""", {"d/x": "action"}),
        (
            """<b class=b>Log out</b><script>$('.b').click(function () { location = 'x' })</script>""",
            {"d/x": "action"},
        ),
    ],
)
def test_the_addresses_that_handlers_name(html, expected):
    links = read_html(PAGE, "text/html", html.encode()).links
    assert {link.url.removeprefix(SITE): link.via for link in links} == expected


def test_a_pages_text_is_read_block_by_block():
    html = b"""<title>T</title><nav>Menu</nav><p>One <b>bo</b>ld<!-- no --> &amp; plain<br>Two
        <script>no</script><template><p>no</p></template><p><a href=x>Link</a></html>Late"""
    read = read_html(SITE, "text/html", html).read_source_lines
    assert read() == ["Menu", "One bold & plain", "Two", "Link", "Late"]
    assert read(is_main=True) == ["One bold & plain", "Two", "Late"]


def test_a_style_sheet_names_its_encoding():
    css = '@charset "windows-1251"; p { background: url(ф) }'.encode("cp1251")
    assert found(read_css(SITE, "text/css", css)) == {"%D1%84"}


def test_a_letter_that_the_pages_encoding_lacks_is_sent_as_a_reference():
    assert resolve(SITE, "?a[]=é|x#é", "shift_jis") == f"{SITE}?a[]=%26%23233%3B|x"


def test_feeds_are_sitemaps_and_a_bare_ampersand_spoils_nothing():
    feed = b"""<feed><link href='/no'/><item><link>/a?x&y</link></item>
        <entry><link rel='edit' href='/no'/><link href='/b?x&amp;y'/></entry></feed>"""
    assert [link.url for link in read_sitemap(SITE, feed, True)] == [f"{SITE}a?x&y", f"{SITE}b?x&y"]


def test_style_sheets():
    css = rb"""@import "i.css"; @import url(j.css); /* url(no) */ @namespace url(http://no);
        a { content: "url(no)"; background: URL( 'b c.png' ), url(data:x), url(#shape), url() }
        b { background: image-set("one.png" 1x, "two.png" 2x); src: url(f\(1\).woff?#x) }"""
    expected = {"i.css", "j.css", "b%20c.png", "one.png", "two.png", "f(1).woff?"}
    assert found(read_css(SITE, "text/css", css)) == expected


def test_sitemaps():
    xml = b"""\xef\xbb\xbf\n<?xml version="1.0"?><urlset xmlns="s" xmlns:i="i">
        <url><loc> http://a.example/a?x&amp;y </loc><i:image><i:loc>/p.png</i:loc></i:image></url>
        <url><loc><![CDATA[http://a.example/b]]></loc></url><url><lo"""
    assert [link[:2] for link in read_sitemap(SITE, unpack(gzip.compress(xml)))] == [
        (f"{SITE}a?x&y", "listed"),
        (f"{SITE}p.png", "resource"),
        (f"{SITE}b", "listed"),
    ]
    assert len(read_sitemap(SITE, b"http://a.example/a\r\n\r\nhttp://a.example/b")) == 2


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("p;jsessionid=1F?x=1&PHPSESSID=9c", "p?x=1"),
        ("(S(lit3py55t21z5v55vlm25s55))/p", "p"),
        ("p?sid=0123456789abcdef0123456789abcdef", "p"),
        ("p?sid=7&session=spring&s=lamp", "p?sid=7&session=spring&s=lamp"),
    ],
)
def test_session_ids_are_removed(url, expected):
    assert without_session(SITE + url) == SITE + expected


def test_the_start_is_a_web_address():
    assert start_url(" A.example/x ") == "https://a.example/x"
    for typed in ("", "ftp://a.example", __file__, "http://"):
        with pytest.raises(BadInput):
            start_url(typed)


PARTS = ["http:", "https:", "/", "..", "?", "#", "x", " ", "\t", "\\", "@", ":", "[", "é"]


@given(st.lists(st.sampled_from(PARTS), max_size=5).map("".join))
def test_remembered_addresses_equal_resolved_ones(address):
    for page in (PAGE, f"{SITE}d/other?a/b"):
        assert resolver(page, "utf-8", False)(address) == resolve(page, address)


@given(
    st.lists(
        st.sampled_from(
            [
                b"<a href=",
                b"<style>",
                b"url(",
                b"\\",
                b"\0",
                b"\xff",
                b">",
                b"<loc>",
                b"d800",
                b"<base href=",
                b"//[",
            ]
        )
    ).map(b"".join)
)
def test_any_bytes_give_links_that_can_be_stored(body):
    links = read_html(PAGE, "", body).links + read_css(PAGE, "", body).links
    assert all(link.url.encode() for link in links + read_sitemap(PAGE, body))
