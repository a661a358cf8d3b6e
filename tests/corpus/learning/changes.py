"""Changes that happen to a site's pages, made to a labelled page so that its labels still hold."""

import re
from random import Random
from zlib import crc32

from lxml import html

_CONTAINERS = ("div", "section", "article", "main")
_WRAPPED = (*_CONTAINERS, "p", "ul", "table", "h1", "h2", "span", "b")
_OTHER_TAGS = {
    "div": ["section", "span"],
    "span": ["div", "font"],
    "b": ["strong"],
    "h2": ["h3"],
    "h3": ["h4"],
}
_PROMOTIONS = (
    "<p>Free returns for 30 days</p>",
    "<div><b>Gift cards</b> <span>$25.00</span></div>",
    "<span>Popular</span>",
    "<div><h3>Join the club</h3><a href='#'>Sign up</a></div>",
)


def drift(page, seed=0):
    """The same texts in other markup: new names, wrappers and tags, and promotions between them."""
    root = html.document_fromstring(page)
    elements = root.xpath("//body//*[not(ancestor-or-self::svg or ancestor::p)]")
    # Seeded by what an element is, so that all the pages of a site change in the same way.
    dice = [Random(f"{seed} {_describe(each)} {_describe(each.getparent())}") for each in elements]
    for element, die in zip(elements, dice, strict=True):
        if element.tag in _WRAPPED:
            _restructure(element, die)
        if element.tag in _OTHER_TAGS and die.random() < 0.3:
            element.tag = die.choice(_OTHER_TAGS[element.tag])
    _rename(root, seed)
    return _serialise(root)


def remove_value(page, value):
    """The page without any element or text that is just this value. None if there is none."""
    root, words = html.document_fromstring(page), value.split()
    holders = [each for each in root.xpath("//body//*") if each.text_content().split() == words]
    for holder in holders:
        holder.clear(keep_tail=True)
    texts = [text for text in root.xpath("//body//text()") if text.split() == words]
    for text in texts:
        setattr(text.getparent(), "tail" if text.is_tail else "text", None)
    return _serialise(root) if holders or texts else None


def _restructure(element, die):
    parent, roll = element.getparent(), die.random()
    if roll < 0.15:
        wrapper = html.Element("span" if element.tag in ("span", "b") else "div")
        parent.replace(element, wrapper)
        wrapper.tail, element.tail = element.tail, None
        wrapper.append(element)
    elif roll < 0.3 and parent.tag in _CONTAINERS and _has_no_own_text(parent):
        element.addprevious(html.fragment_fromstring(die.choice(_PROMOTIONS)))
    elif roll > 0.75 and element.tag == "div" and len(element) == 1 and _has_no_own_text(element):
        element.drop_tag()


def _rename(root, seed):
    def rename(found):
        return f"n{crc32(f'{seed} {found[0]}'.encode()):x}"

    for attribute in ("class", "id"):
        for element in root.xpath(f"//*[@{attribute}]"):
            element.set(attribute, re.sub(r"\S+", rename, element.get(attribute)))
    for sheet in root.iter("style"):
        sheet.text = re.sub(r"(?<=[.#])[^\W\d][\w-]*(?=[^{}]{0,500}\{)", rename, sheet.text or "")


def _describe(element):
    return f"{element.tag}.{element.get('class')}"


def _has_no_own_text(element):
    return not "".join(element.xpath("text()")).strip()


def _serialise(root):
    return html.tostring(root, encoding="unicode", doctype="<!doctype html>")
