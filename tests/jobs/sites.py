"""Small sites, each with a trap for whoever pages through it. A site is (routes, titles)."""

import json
from urllib.parse import parse_qs, urlsplit

KINDS = ["Teapot", "Lantern", "Blanket", "Easel", "Kettle", "Hammock", "Compass"]
STYLE = """<style>body{font:15px sans-serif;margin:20px} .row{padding:8px;border-bottom:1px solid #ccc}
.row h3{margin:2px 0} .row p{margin:2px 0} .note{color:#777} nav{display:flex;gap:10px;margin:12px}
.icon{width:28px;height:28px;background:#ccc;cursor:pointer} td{padding:6px 30px}</style>"""
# The page's scripts draw rows exactly as `row` does.
DRAW = """const row = (n) => `<div class=row><h3><a href="/item/${n}">${TITLES[n]}</a></h3>
<p class=price>£${n + 3}.50</p></div>`;
const rows = (from, to) => TITLES.map((_, n) => n).slice(from, to).map(row).join("");"""
CAROUSEL = """<section><h2>Picks</h2><div style="display:flex;overflow:hidden;width:500px">
<p style="min-width:500px;height:70px">Summer sale</p><p style="min-width:500px">Gift cards</p></div>
<button onclick="fetch('/wrong')">‹</button><button onclick="fetch('/wrong')">›</button></section>"""


def title(number):
    return f"{KINDS[number % len(KINDS)]} no. {number}"


def titles(count):
    return [title(number) for number in range(count)]


def row(number, extra="", query=""):
    return (
        f'<div class=row><h3><a href="/item/{number}{query}">{title(number)}</a></h3>'
        f"<p class=price>£{number + 3}.50</p>{extra}</div>"
    )


def page(body, attributes="lang=en"):
    return f"<!doctype html><html {attributes}><title>Stock</title>{STYLE}<main>{body}</main>"


LOGIN = page("<form><input name=user><input type=password><button>Sign in</button></form>")


def scripted(body, script, count, attributes="lang=en"):
    data = f"const TITLES = {json.dumps(titles(count))};"
    return {"/": page(f"{body}<script>{data}{DRAW}{script}</script>", attributes)}, titles(count)


def by_number(draw):
    """A route that draws the page that ?page= asks for."""
    return lambda request: draw(int(parse_qs(urlsplit(request.path).query).get("page", [1])[0]))


def listing(rows, below="", above=""):
    return page(f"{above}<div id=list>{''.join(rows)}</div>{below}")


def next_link(number, pages):
    return f'<nav><a href="/?page={number + 1}">Next</a></nav>' if number < pages else ""


def item(number):
    return page(
        f"<h1>{title(number)}</h1><dl><dt>Maker</dt><dd class=maker>Works {number}</dd>"
        f"<dt>Weight</dt><dd class=weight>{number + 1} kg</dd>"
        f"<dt>Colour</dt><dd class=colour>Shade {number}</dd></dl>"
    )


def shop(pages, size=5, items=True):
    """Plain pages with a Next link, a claimed total and a detail page for each row."""

    def draw(number):
        rows = map(row, range((number - 1) * size, number * size))
        return listing(rows, next_link(number, pages), f"<p>{pages * size} results</p>")

    details = {f"/item/{number}": item(number) for number in range(pages * size) if items}
    return {"/": by_number(draw), **details}, titles(pages * size)


def table(pages, above=""):
    """Rows without links, given page by page."""

    def draw(number):
        lines = "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in pages[number - 1])
        grid = f"<table><tr><th>title</th><th>Gift</th></tr>{lines}</table>"
        return page(above + grid + next_link(number, len(pages)))

    return {"/": by_number(draw)}


def right_to_left_ranges():
    def draw(number):
        ranges = [
            f"<b>{n * 4 - 3}–{n * 4}</b>"
            if n == number
            else f'<a href="?page={n}">{n * 4 - 3}–{n * 4}</a>'
            for n in (1, 2, 3)
        ]
        digits = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
        bar = "".join(
            part[: part.index(">")] + part[part.index(">") :].translate(digits) for part in ranges
        )
        rows = "".join(map(row, range(number * 4 - 4, number * 4)))
        return page(f"<div>{rows}</div><nav>{bar}</nav>", "lang=ar dir=rtl")

    return {"/": by_number(draw)}, titles(12)


def last_page_has_one_row():
    draw = lambda n: listing(map(row, range(n * 5 - 5, min(n * 5, 11))), next_link(n, 3))  # noqa: E731
    return {"/": by_number(draw)}, titles(11)


def pages_overlap_and_pin_a_row():
    def draw(number):
        numbers = [0, *range(number * 4 - 3, number * 4 + 2)]
        return listing((row(n, query=f"?from={number}") for n in numbers), next_link(number, 3))

    return {"/": by_number(draw)}, titles(14)


def next_leads_from_a_short_page_back_to_the_start():
    def draw(number):
        first = (number - 1) % 3 * 4
        return listing(map(row, range(first, min(first + 4, 11))), next_link(number, 99))

    return {"/": by_number(draw)}, titles(11)


def last_page_for_ever_with_ticking_rows():
    def draw(number):
        first = min(number, 2) * 4 - 4
        rows = (
            row(n, f"<p class=note>{n * 7 + number} views</p>") for n in range(first, first + 4)
        )
        return listing(rows, next_link(number, 99))

    return {"/": by_number(draw)}, titles(8)


def empty_last_page():
    def draw(number):
        return listing(
            map(row, range(number * 4 - 4, number * 4) if number < 3 else ()), next_link(number, 3)
        )

    return {"/": by_number(draw)}, titles(8)


def bare_icons_with_skeletons_and_a_carousel():
    return scripted(
        f"<div id=list></div><nav><div class=icon id=a></div><span id=at></span><div class=icon id=b></div></nav>{CAROUSEL}",
        """let at = 0;
        const draw = () => { list.innerHTML = rows(at * 5, at * 5 + 5); window.at.textContent = `${at + 1} / 3`;
            b.style.cursor = at == 2 ? "not-allowed" : "" };
        b.onclick = () => { at++; list.innerHTML = "<div class=row><h3>Loading…</h3></div>".repeat(5); setTimeout(draw, 300) };
        a.onclick = () => fetch("/wrong"); draw();""",
        13,
    )


def rows_that_trickle_in():
    return scripted(
        "<div id=list></div><nav><button id=on>Suivant</button></nav>",
        """let at = 0; list.innerHTML = rows(0, 6);
        on.onclick = () => { const from = ++at * 6; on.disabled = at == 2; list.innerHTML = rows(from, from + 3);
            setTimeout(() => list.insertAdjacentHTML("beforeend", rows(from + 3, from + 6)), 400) };""",
        18,
        "lang=fr",
    )


def load_more_that_overlaps_beneath_a_consent_dialog():
    return scripted(
        """<div id=list></div><div id=more class=icon style="width:200px">Mehr anzeigen</div>
        <div role=dialog style="position:fixed;inset:30%;background:#fff">Wir nutzen Cookies.
        <button onclick="fetch('/wrong')">Weiter</button></div>""",
        """let at = 5; list.innerHTML = rows(0, 5);
        more.onclick = () => { list.insertAdjacentHTML("beforeend", rows(at - 1, at += 5)); if (at > 12) more.remove() };""",
        13,
        "lang=de",
    )


def load_more_that_fails_once():
    return scripted(
        "<div id=list></div><button id=more>Load more</button>",
        """let presses = 0; list.innerHTML = rows(0, 5);
        more.onclick = () => { if (presses++) { list.innerHTML = rows(0, 10); more.remove() } };""",
        10,
    )


def slow_scroll_above_a_long_footer():
    return scripted(
        "<div id=list></div><p id=end>&nbsp;</p><footer style=height:3000px></footer>",
        """let at = 20; list.innerHTML = rows(0, 20);
        new IntersectionObserver(([seen]) => seen.isIntersecting && at < 50 && setTimeout(() =>
            list.insertAdjacentHTML("beforeend", rows(at, at += 20)), at == 20 ? 2700 : 50)).observe(end);""",
        50,
    )


def scroll_and_then_pages():
    def draw(number):
        first = number * 30 - 30
        rest = json.dumps("".join(map(row, range(first + 20, first + 30))))
        script = f"""<script>addEventListener("scroll", () =>
            list.insertAdjacentHTML("beforeend", {rest}), {{once: true}})</script>"""
        return listing(map(row, range(first, first + 20)), next_link(number, 2) + script)

    return {"/": by_number(draw)}, titles(60)


def virtual_list_in_the_window():
    return scripted(
        "<div style=height:4200px><div id=list></div></div><style>.row{height:53px}</style>",
        """const draw = () => { const first = Math.max(0, Math.floor((scrollY - 20) / 70));
            list.style.transform = `translateY(${first * 70}px)`; list.innerHTML = rows(first, first + 13) };
        onscroll = draw; draw();""",
        60,
    )


def virtual_list_that_draws_a_row_again_at_rest():
    return scripted(
        "<div style=height:4200px><div id=list></div></div><style>.row{height:53px}</style>",
        """let rest;
        const draw = (spare) => { const first = Math.max(0, Math.floor((scrollY - 20) / 70) - spare);
            list.style.transform = `translateY(${first * 70}px)`; list.innerHTML = rows(first, first + 13 + spare) };
        onscroll = () => { draw(0); clearTimeout(rest); rest = setTimeout(draw, 150, 1) }; draw(0);""",
        60,
    )


def virtual_list_whose_rows_come_late():
    return scripted(
        """<div id=box style="height:350px;overflow:auto"><div id=list style="height:2100px;position:relative"></div></div>
        <style>.row{position:absolute;width:800px;height:53px}</style>""",
        """let have = 12, asked = 12;
        const draw = box.onscroll = () => { const first = box.scrollTop / 70 | 0;
            if (first + 6 > asked) { asked += 12; setTimeout(() => { have += 12; draw() }, 500) }
            list.innerHTML = rows(first, Math.min(first + 6, have));
            [...list.children].forEach((row, n) => (row.style.top = `${(first + n) * 70}px`)) };
        draw();""",
        30,
    )


def pages_in_a_drop_down():
    return scripted(
        "<div id=list></div><p>Page <select id=at><option>1<option>2<option>3</select></p>",
        "(at.onchange = () => (list.innerHTML = rows(at.selectedIndex * 4, at.selectedIndex * 4 + 4)))()",
        12,
    )


def pages_in_a_frame():
    def draw(number):
        link = next_link(number, 3).replace('"/', '"/inner')
        return listing(map(row, range(number * 4 - 4, number * 4)), link)

    outer = page("<h1>Stock</h1><iframe src=/inner width=900 height=500></iframe>")
    return {"/": outer, "/inner": by_number(draw)}, titles(12)


def numbers_in_a_shadow_root():
    return scripted(
        "<div id=host></div>",
        """const root = host.attachShadow({mode: "closed"});
        const draw = (at) => { root.innerHTML = `<div>${rows(at * 4 - 4, at * 4)}</div><p>`
            + [1, 2, 3].map((n) => `<button>${n}</button>`).join(" ") + "</p>";
            root.querySelectorAll("button").forEach((b, n) => (b.onclick = () => draw(n + 1))) };
        draw(1);""",
        12,
    )


def pages_by_posted_form():
    def draw(number):
        form = f'<form method=post action="/?page={number + 1}"><input type=submit value=Seuraava></form>'
        return listing(map(row, range(number * 4 - 4, number * 4)), form * (number < 3))

    return {"/": by_number(draw)}, titles(12)


TRAPS = [
    right_to_left_ranges,
    last_page_has_one_row,
    pages_overlap_and_pin_a_row,
    next_leads_from_a_short_page_back_to_the_start,
    last_page_for_ever_with_ticking_rows,
    empty_last_page,
    bare_icons_with_skeletons_and_a_carousel,
    rows_that_trickle_in,
    load_more_that_overlaps_beneath_a_consent_dialog,
    load_more_that_fails_once,
    slow_scroll_above_a_long_footer,
    scroll_and_then_pages,
    virtual_list_in_the_window,
    virtual_list_that_draws_a_row_again_at_rest,
    virtual_list_whose_rows_come_late,
    pages_in_a_drop_down,
    pages_in_a_frame,
    numbers_in_a_shadow_root,
    pages_by_posted_form,
]


DONORS = [[(f"Donor {p}{n}", f"£{p * 10 + n}") for n in range(4)] for p in range(1, 5)]


def data_shop():
    """Twelve rows in three batches of JSON, which has more fields than the page shows."""

    def batch(number):
        items = [
            {"name": title(n), "n": n, "stock": n * 7, "token": "s3cret"}
            for n in range(number * 4 - 4, number * 4)
        ]
        return 200, {"Content-Type": "application/json"}, json.dumps({"items": items})

    routes, _ = scripted(
        "<div id=list></div><button id=more>Load more</button>",
        """let page = 0;
        (more.onclick = async () => { const data = await (await fetch(`/api?page=${++page}`)).json();
          list.insertAdjacentHTML("beforeend", data.items.map((item) => row(item.n)).join(""));
          if (page === 3) more.remove() })()""",
        12,
    )
    return routes | {"/api": by_number(batch)}
