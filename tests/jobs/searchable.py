"""Small sites with a search, each in one of the ways that real ones have."""

import json
from html import escape
from urllib.parse import parse_qs, urlencode, urlsplit

LOOKS = ["Amber", "Brass", "Copper", "Dusky", "Enamel", "Folding"]
THINGS = ["kettle", "lantern", "trowel", "basket"]
NAMES = [f"{look} {thing}" for thing in THINGS for look in LOOKS]
NAMES += ["Teak easel", "Oak easel", "Zinc whistle", "Crème & 100% <b> #1?", "東京の鉄瓶"]
ROOMS = ["Garden", "Kitchen", "Attic"]
ITEMS = [
    {"id": n, "name": name, "room": ROOMS[2 if n == 5 else n % 2], "price": f"${7 * n + 3}.50"}
    for n, name in enumerate(NAMES)
]
PER_PAGE = 10
BOX = '<form action="/find"><input name="q" aria-label="Search"></form>'


def shorten_waits(monkeypatch):
    for module in ("stepper", "starter"):  # no site here needs luck
        monkeypatch.setattr(f"core.jobs.collect.inputs.{module}.GRACE", 0.1)
    for grace in ("GRACE_AFTER_PRESS", "GRACE_AFTER_SCROLL"):
        monkeypatch.setattr(f"core.jobs.collect.navigator.{grace}", 0.1)
    monkeypatch.setattr("core.net.retry.FIRST_BACK_OFF", 0.01)


def matching(term):
    return [item for item in ITEMS if term.lower() in item["name"].lower()]


def expected(*terms):
    return [(term, item["name"]) for term in terms for item in matching(term)]


def asked(request, name, default=""):
    query = urlsplit(request.path).query
    if request.command == "POST" and not hasattr(request, "form"):
        request.form = request.rfile.read(int(request.headers["Content-Length"])).decode()
    return parse_qs(getattr(request, "form", query)).get(name, [default])[0]


def page(content, header=BOX):
    return f"""<!doctype html><meta charset=utf-8><title>Depot</title>
    <header><a href="/">Depot</a>{header}</header><main>{content}</main>
    <footer>Depot is a site for tests.</footer>"""


def cards(items):
    rows = "".join(
        f"""<li class=item><h3><a href="/item/{one["id"]}">{escape(one["name"])}</a></h3>
        <p class=room>Kept in the {one["room"]}</p><p class=price>{one["price"]}</p></li>"""
        for one in items
    )
    return f"<ul class=items>{rows}</ul>"


def paged(items, request, nothing="<p>No results.</p>", **query):
    number = int(asked(request, "page", "1"))
    shown = items[(number - 1) * PER_PAGE : number * PER_PAGE]
    following = f'<a rel=next href="?{urlencode(query | {"page": number + 1})}">Next</a>'
    return cards(shown) + following * (number * PER_PAGE < len(items)) if items else nothing


def results(request, nothing="<p>No results.</p>"):
    term = asked(request, "q")
    heading = f"<h1>You asked for {escape(term)}</h1>"
    return page(heading + paged(matching(term), request, nothing, q=term))


def catalogue(header=BOX, before=""):
    return lambda request: page(f"<h1>Stock</h1>{before}{paged(ITEMS, request)}", header)


def shop(**routes):
    """`/` lists everything, and its box leads to `/find`."""
    return {"/": catalogue(), "/find": results} | {f"/{k}": v for k, v in routes.items()}


def grid(controls, script, wrap="{}"):
    """A table that a script draws. `draw(items)` fills it, and `find(term)` gives the items."""
    table = f"""{controls}<table><thead><tr><th>Name<th>Room<th>Price</thead><tbody></tbody></table>
    <p id=note></p>"""
    return page(
        f"""<h1>Stock</h1>{wrap.format(table)}<script>
        const ITEMS = {json.dumps(ITEMS)}, $ = (css) => document.querySelector(css);
        const find = (term) => ITEMS.filter((one) => one.name.toLowerCase().includes(term.toLowerCase()));
        function draw(items) {{
          $("tbody").replaceChildren();
          for (const one of items) {{
            const row = $("tbody").insertRow();
            for (const text of [one.name, one.room, one.price]) row.insertCell().textContent = text;
          }}
        }}
        draw(ITEMS); {script}</script>""",
        header="",
    )


def answer_json(request):
    return 200, {"Content-Type": "application/json"}, json.dumps(matching(asked(request, "q")))
