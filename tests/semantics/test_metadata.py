import json

import pytest

from core.semantics.metadata import metadata_of


def json_ld(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_values_come_with_their_sources_and_nodes(read):
    offer = {"@type": "Offer", "price": 14.5}
    page = f"""<title>Mug | Shop</title><meta property="OG:title" content="A mug">
      {json_ld({"@type": "Product", "name": "Tea &amp; Mug", "offers": [offer]})}
      <p itemprop="sku">A-<b>17</b></p><i itemprop="weight" content="340">light</i>"""
    found = metadata_of(read(page))
    assert found.title_start == "Mug"
    assert [(s, v, node.tag) for s, v, node in found.meta + found.microdata + found.json_ld] == [
        ("meta og:title", "A mug", "meta"),
        ("itemprop sku", "A-17", "p"),
        ("itemprop weight", "340", "i"),
        ("json-ld Product.@type", "Product", "script"),
        ("json-ld Product.name", "Tea & Mug", "script"),
        ("json-ld Offer.@type", "Offer", "script"),
        ("json-ld Offer.price", "14.5", "script"),
    ]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (json_ld({"@graph": [{"@type": "WebSite"}, {"@type": "NewsArticle"}]}), True),
        ('<meta property="og:type" content="product.item">', True),
        (json_ld([{"@type": "Product"}] * 2), False),
        ('<script type="application/ld+json">{"@type": </script>', False),
    ],
)
def test_a_page_about_one_thing(read, head, expected):
    assert metadata_of(read(f"{head}<p>Text</p>")).is_about_one_thing == expected
