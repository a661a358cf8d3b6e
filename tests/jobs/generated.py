"""Lists with a random pager and a random fault, each made from a seed."""

import json
import random
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from tests.jobs import sites

ADDRESSED = ("next", "numbers", "blocks", "cursor", "box", "input")
SCRIPTED = ("more", "scroll", "swap")
ERRORS = {
    "500": (500, {}, "Oops"),
    "429": (429, {"Retry-After": 0}, "Slow down"),
    "404": (404, {}, "No"),
    "401": (401, {}, ""),
    "dropped": None,
    "login": (302, {"Location": "/login"}, ""),
}
PAGE_FAULTS = (
    *ERRORS,
    "apology",
    "foreign apology",
    "suggestions",
    "home",
    "first",
    "stale",
    "empty",
    "shift",
    "half",
)
DATA_FAULTS = (*ERRORS, "apology", "stale", "empty", "shift")
SCRIPT = """let page = 1, busy, done = %(done)s;
async function go() {
  if (busy || done) return;
  busy = true;
  try {
    const wanted = %(hasty)s ? ++page : page + 1, answer = await fetch("/api/rows?page=" + wanted);
    if (!answer.ok) return;
    const data = await answer.json(), html = data.items.map((item) => item.html).join("");
    page = wanted;
    %(swap)s ? html && (list.innerHTML = html) : list.insertAdjacentHTML("beforeend", html);
    done = "has_more" in data ? !data.has_more : data.items.length < %(size)s;
    if (done && window.onward) onward.disabled = true;
  } finally { busy = false }
}"""
WATCH = "new IntersectionObserver(([end]) => end.isIntersecting && go()).observe(foot)"


@dataclass
class Shop:
    pager: str
    count: int
    size: int
    linked: bool
    shows_total: bool
    says_more: bool  # its data has a flag for that
    hasty: bool  # its script counts a page before that has come
    start: int
    fault: str
    fault_page: int
    fault_times: int
    numbers: list = field(default_factory=list, repr=False)

    @classmethod
    def from_seed(cls, seed):
        rng = random.Random(seed)
        pager, size = rng.choice(ADDRESSED + SCRIPTED * 2), rng.randint(4, 7)
        pages = rng.randint(5, 8) if pager == "blocks" else rng.randint(2, 5)
        count = pages * size - rng.choice([0, rng.randrange(size)])
        linked, shows_total, says_more, hasty = (rng.random() < 0.5 for _ in range(4))
        start = rng.choice([1, rng.randint(1, pages - 1)]) if pager in ("numbers", "box") else 1
        fault = rng.choice(
            ["", *[rng.choice(DATA_FAULTS if pager in SCRIPTED else PAGE_FAULTS)] * 4]
        )
        at = rng.choice([page for page in range(2, pages + 1) if page != start])
        # A site that says in every way that its list has ended cannot be found out.
        tells = shows_total or (says_more if pager in SCRIPTED else pager == "numbers")
        if fault == "empty" and not (
            shows_total or (at < pages and (tells or pager in ("next", "input")))
        ):
            fault = "500"
        return cls(
            pager,
            count,
            size,
            linked,
            shows_total,
            says_more,
            hasty,
            start,
            fault,
            at,
            rng.choice([1, 999]),
            list(range(count)),
        )

    @property
    def titles(self):
        return sites.titles(self.count)

    @property
    def routes(self):
        home = sites.page("<h1>Welcome</h1><p>All that a home needs.</p>")
        rest = lambda request: (500, {}, "")  # noqa: E731
        return {
            "/list": self._answer,
            "/api/rows": self._answer,
            "/login": sites.LOGIN,
            "/": home,
            "/rest": rest,
        }

    @property
    def _pages(self):
        return -(-len(self.numbers) // self.size)

    def _answer(self, request):
        query = parse_qs(urlsplit(request.path).query)
        page = (
            int(query["after"][0][1:-2], 36) // 7919
            if "after" in query
            else int(query.get("page", [1])[0])
        )
        fault = ""
        if page == self.fault_page and self.fault_times:
            fault, self.fault_times = self.fault, self.fault_times - 1
        if fault in ERRORS:
            return ERRORS[fault]
        if fault == "shift":  # a new row at the top, where the walk has been
            self.numbers.insert(0, 900)
            self.fault_times = 0
        first = (page - 1 - (fault == "stale")) * self.size
        rows = (
            []
            if fault == "empty"
            else list(map(self._row, self.numbers[first : first + self.size]))
        )
        return (
            self._data(page, rows, fault)
            if request.path.startswith("/api")
            else self._page(page, rows, fault)
        )

    def _row(self, number):
        row = sites.row(number).replace(
            "class=row", 'class=row style="height:220px"' if self.pager == "scroll" else "class=row"
        )
        return (
            row
            if self.linked
            else row.replace(f'<a href="/item/{number}">', "").replace("</a>", "")
        )

    def _data(self, page, rows, fault):
        data = {"items": [{"html": row} for row in rows]} | (
            {"has_more": page < self._pages} if self.says_more else {}
        )
        return (
            200,
            {"Content-Type": "application/json"},
            json.dumps({"error": "timeout"} if fault == "apology" else data),
        )

    def _page(self, page, rows, fault):
        if answer := {
            "apology": sites.page("<p>Sorry, something went wrong.</p>"),
            "foreign apology": sites.page("<p>Mae'n ddrwg gennym, aeth rhywbeth o'i le.</p>"),
            "suggestions": sites.listing(
                map(self._row, range(800, 803)), above="<p>An error occurred. You may like:</p>"
            ),
            "home": (302, {"Location": "/"}, ""),
            "first": (302, {"Location": "/list"}, ""),
        }.get(fault):
            return answer
        late = "<script>fetch('/rest')</script>" * (fault == "half")
        total = f"<p>{len(self.numbers)} results</p>" * self.shows_total
        return sites.listing(rows[: 1 if late else None], self._controls(page) + late, total)

    def _controls(self, page):
        last = self._pages

        def link(to, text):
            return f'<a href="/list?page={to}">{text}</a>'

        def bar(numbers):
            return "".join(f"<b>{n}</b>" if n == page else link(n, n) for n in numbers)

        if self.pager in SCRIPTED:
            script = SCRIPT % {
                key: json.dumps(value)
                for key, value in {
                    "done": last == 1,
                    "hasty": self.hasty,
                    "swap": self.pager == "swap",
                    "size": self.size,
                }.items()
            }
            label = "Next" if self.pager == "swap" else "Load more"
            control = (
                "<p id=foot>&nbsp;</p>"
                if self.pager == "scroll"
                else f"<nav><button id=onward onclick=go()>{label}</button></nav>"
            )
            return f"{control}<script>{script};{WATCH * (self.pager == 'scroll')}</script>"
        block = (page - 1) // 3 * 3 + 1
        cursor = _base_36((page + 1) * 7919)
        return "<nav>{}</nav>".format(
            {
                "next": link(page + 1, "Next") * (page < last),
                "numbers": link(page - 1, "Previous") * (page > 1)
                + bar(range(1, last + 1))
                + link(page + 1, "Next") * (page < last),
                "blocks": bar(range(block, min(block + 2, last) + 1))
                + link(block + 3, "Next") * (block + 3 <= last),
                "cursor": f'<a href="/list?after=c{cursor}Zq">Next</a>' * (page < last),
                "box": f"<form action=/list>Page <input name=page value={page} size=2> of {last} <button>Go</button></form>",
                "input": f"<form action=/list><input type=hidden name=page value={page + 1}><input type=submit value=Next></form>"
                * (page < last),
            }[self.pager]
        )


def _base_36(number):
    return (
        _base_36(number // 36) if number >= 36 else ""
    ) + "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36]
