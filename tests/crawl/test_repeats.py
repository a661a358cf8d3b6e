"""Variants are folded and endless families sampled, but no content is lost."""

import random
from itertools import count
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import pytest

from core.jobs.crawl.sampling import PATIENCE
from tests.crawl.pages import Everywhere, moved


def to(*addresses):
    return "".join(f'<a href="{address}">More</a>' for address in addresses)


def word(number):
    return "".join(chr(97 + int(digit)) for digit in str(number)) + "ling"


def test_return_addresses_and_tracking_codes_are_folded(serve, crawl):
    def page(request):
        here = quote(request.path, safe="")
        return to("/a", "/b", f"/in?next={here}", f"/a?utm_source={request.path[1:2]}")

    found = crawl(site := serve(dict.fromkeys(("/", "/a", "/b"), page)))
    assert [path for path in site.requests if "?" in path] == ["/in?next=%2F"]
    assert found["in?next=%2Fa"]["same_as"] == f"{site}in?next=%2F"
    (places,) = found.findings.values()
    assert {place.page for place in places} == {site, f"{site}a", f"{site}b"}
    assert not crawl(site, sample=False).having("skipped")


def test_a_parameter_that_leads_elsewhere_is_no_return_address(serve, crawl):
    routes = {"/": to("go?next=/a", "go?next=/b", "c"), "/c": moved("/c?utm_id=1")}
    routes |= {"/go": "", "/c?utm_id=1": ""}
    assert not crawl(serve(routes)).having("skipped")


@pytest.mark.parametrize("seed", range(6))
def test_a_shop_with_endless_views_ends_with_all_its_items(serve, crawl, seed):
    chance, clock = random.Random(seed), count()
    facets = {word(n): chance.sample(range(9), 4) for n in range(chance.randint(3, 6))}
    facets[chance.choice(["sort", "o", "by"])] = ["name", "-name", "date"]
    item = chance.choice(["/item/{}", "/item?id={}", "/?sku=X{}0", "/item?shelf=3&box={}"])
    items = {item.format(n): n for n in range(60)}

    def answer(path):
        footer = f"<p>Made in 0.{next(clock)} s" * (seed % 2)
        if path in items:
            return f"<title>Shop</title><h1>{word(items[path])}</h1>{footer}"
        if urlsplit(path).path != "/":
            return 404, {}, ""
        query = dict(parse_qsl(urlsplit(path).query))
        number = int(query.pop("page", 0))
        shown = (
            list(items)[number * 20 :][:20]
            if not query
            else random.Random(path).sample(list(items), 9)
        )
        views = [query | {name: value} for name, values in facets.items() for value in values]
        views += [query | {"page": number + 1}] * (number < 2)
        rows = "".join(f'<li><a href="{one}">{word(items[one])}</a>' for one in shown)
        title = f"<title>Shop {' '.join(query.values())}</title>"
        return title + rows + to(*(f"/?{urlencode(view)}" for view in views)) + footer

    found = crawl(site := serve(Everywhere(answer)), time_limit=150)
    assert {path[1:] for path in items} <= found.having("ok") and found.summary.complete
    assert len(site.requests) < 1500 and "sampled" in {issue.kind for issue in found.findings}


def test_canonical_duplicates_are_sampled(serve, crawl):
    def answer(path):
        page, _, query = path.partition("?")
        if page == "/":
            return to(*(f"/item/{n}" for n in range(60)))
        own = f"<title>{word(page[6:])}</title><link rel=canonical href={page}>"
        return own + f"<p>{query} {page}" + to("?colour=red", "?colour=blue")

    site = serve(Everywhere(lambda path: (404, {}, "") if "probe" in path else answer(path)))
    found = crawl(site)
    assert found["item/0?colour=red"]["same_as"] == f"{site}item/0"
    assert len([path for path in site.requests if "?" in path]) < 2 * PATIENCE


def test_filters_in_the_path_are_sampled(serve, crawl):
    def answer(path):
        if "probe" in path:
            return 404, {}, ""
        chosen = set(path.split("/")[2:])
        return to(*("/".join(["/shop", *sorted(chosen | {name})]) for name in "abcdefghijkl"))

    found = crawl(site := serve(Everywhere(answer)))
    assert found.summary.complete and len(site.requests) < 1000  # of 4,096


def test_records_that_look_alike_are_all_checked(serve, crawl):
    pages = [
        f"/{form}{n}" for form in ("a?id=", "a?page=", "file?name=", "gone?q=") for n in range(50)
    ]
    routes = {"/": to(*pages), "/a": "Same", "/file": (200, {"Content-Type": "text/csv"}, "")}
    assert not crawl(serve(routes)).having("skipped")
