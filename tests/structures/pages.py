"""Building blocks of the pages that the tests of detection are run on."""

from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.tables import differences, template_for
from core.templates.syntax.printer import print_template

NAMES = [
    "Amber Lamp",
    "Birch Stool",
    "Cedar Chest",
    "Delft Bowl",
    "Elm Table",
    "Fern Stand",
    "Granite Mortar",
    "Hazel Basket",
    "Indigo Throw",
    "Juniper Box",
    "Kelp Candle",
    "Linen Apron",
]
TOWNS = [
    "Ashby",
    "Brill",
    "Corfe",
    "Deal",
    "Ely",
    "Frome",
    "Goole",
    "Hythe",
    "Ilkley",
    "Jarrow",
    "Kelso",
    "Looe",
]
MENU = [
    "Home",
    "Furniture",
    "Lighting",
    "Kitchen",
    "Garden",
    "Gifts",
    "Sale",
    "About us",
    "Contact",
    "Delivery",
]


def each(template, count=6, start=0, **more):
    """The template filled in for each item; a keyword is a function of the item's number."""
    return "".join(
        template.format(
            i=i,
            name=NAMES[i % 12] + (f" {i // 12 + 1}" if i >= 12 else ""),
            town=TOWNS[i % 12],
            price=f"£{10 + 7 * i}.50",
            date=f"{i % 28 + 1} May 2026",
            blurb=f"Made by hand in {TOWNS[i % 12]} from what the last winter's storms left behind.",
            **{key: make(i) for key, make in more.items()},
        )
        for i in range(start, start + count)
    )


CARD = (
    '<div class="card"><img src="/i/{i}.jpg" width=90 height=60><h3><a href="/p/{i}">{name}</a></h3>'
    '<span class="price">{price}</span> <button>Add to basket</button></div>'
)


def site(content, style=""):
    """The content between a menu and a footer, which are lists too."""
    links = "".join(f'<li><a href="/{at}">{text}</a></li>' for at, text in enumerate(MENU))
    return (
        f"<meta charset=utf-8><base href='https://shop.example/'><style>{style}</style>"
        f"<div><ul>{links}</ul></div><h1>Catalogue</h1>{content}"
        f"<div><ul>{links.replace('/a>', ' page</a>')}</ul></div>"
    )


def column(table, name):
    return [row[name] for row in table.rows()]


def names(table):
    return [column.name for column in table.enabled_columns]


def has_column(table, values):
    return list(values) in [column(table, name) for name in names(table)]


def remarked(has_remark, count=12, start=0, groups=False, remark="{blurb}"):
    """A table in which a row that spans it follows some records, and heads every fourth."""
    heading = "<tr><td colspan=3><b>Floor {}</b> <span class=badge>4</span>"
    rows = each(
        "{heading}<tr><td><a href=/p/{i}>{name}</a><td>{town}<td>{price}{remark}",
        count,
        start,
        heading=lambda i: heading.format(i // 4) if groups and i % 4 == 0 else "",
        remark=lambda i: each(f"<tr><td colspan=3>{remark}", 1, i) if has_remark(i) else "",
    )
    return f"<table width=900><tr><th>Item<th>Place<th>Cost{rows}</table>"


def template_errors(page_text, table):
    """The cells in which a template that is made from the table differs from it."""
    source = TemplateSource(print_template(template_for(page_text, table)))
    return differences(table, apply_template(source, page_text).table)
