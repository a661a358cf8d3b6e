"""A field that a redesign no longer shows, but keeps in its structured data or folded away."""

from msgspec.structs import replace

from core.semantics.metadata import metadata_of
from core.table.table import Record
from core.table.values import kind_of
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.features import features_of
from core.templates.evidence.locate import FieldMatch, locate_on_page
from core.templates.evidence.locator import FieldLocator
from core.templates.evidence.words import Topic
from core.templates.matching.search import Search
from core.templates.matching.tabulate import record_of
from core.templates.syntax.ast import Template
from core.text.visibility.concealment import Category


def locate_unseen(field: FieldLocator) -> FieldMatch | None:
    """On a page as it was, a value that does not show is one that the site has withdrawn."""
    is_text = field.line.text and not field.line.attribute_of(field.name)
    if not is_text or field.line.hidden or not field.is_redesigned:
        return None
    return _locate_declared(field) or _locate_folded(field)


def _locate_declared(field: FieldLocator) -> FieldMatch | None:
    """Under a name that declared the old value, and not by chance."""
    page_text, topic = field.features.page_text, Topic(field.name, field.known.label)
    metadata, sources = metadata_of(page_text), {*filter(topic.is_in, field.known.agrees)}
    # As when it was learned, only a source's first value is the page's own.
    own = (each for each in metadata.json_ld + metadata.microdata if each.source in sources)
    if field.listed or not (found := next(own, None)) or page_text.text(found.node):
        return None
    text = " ".join(found.value.split())
    candidate = Candidate(found.node, found.node, *field.features.texts.span(found.node), text)
    is_alike = kind_of(text) == kind_of(field.known.example)  # data has 14.0 for £14.00
    return FieldMatch([candidate], 0, by_template=False, is_confirmed=is_alike) if text else None


def _locate_folded(field: FieldLocator) -> FieldMatch | None:
    """Behind a tab or a disclosure. It may be the value of another choice, so it is suspect."""
    page_text, line = field.features.page_text, replace(field.line, hidden=True)
    field = replace(field, line=line, features=features_of(page_text, True))
    own = Search(Template((line,)), page_text).best() if line.is_anchored else []
    record = record_of(own[0]) if own else Record((), {}, {})
    found = locate_on_page(field, record, firm=bool(own) and line.strict)
    if not found or not found.is_confirmed:
        return None
    first = found.items[0]
    pieces = page_text.visibility.pieces.get(field.features.texts.ids[first.first], ())
    categories = {piece.hidden and piece.hidden.category for piece in pieces}
    if categories != {Category.INTERFACE} or not field.confirms(field.features.describe(first)):
        return None
    return replace(found, by_template=False, is_confirmed=False)
