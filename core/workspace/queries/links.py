"""The list of links that the user points at, each of which leads to a list of its own."""

from core.errors import PagelensError
from core.semantics.labels import label_key
from core.workspace.queries.analysis import PageAnalysis


def describe_links(analysis: PageAnalysis, number: int) -> tuple[str, list[str]]:
    """The text or selector by which that link is found again, and the words of all in its list."""
    from core.jobs.collect.inputs.choices import list_links, read_link_list  # slow to load

    page, text_of = analysis.page, analysis.page_text.text
    around = [page.nodes[number], *page.ancestors(page.nodes[number])]
    link = next((one for one in around if one.tag == "a" and "href" in one.attrs), None)
    if not (link and (found := read_link_list(analysis.page_text, link))):
        raise PagelensError("That is not a link in a list of links.")
    links, table = found
    words = text_of(link)
    namesakes = [
        one for one in page.nodes if one.tag == "a" and label_key(text_of(one)) == label_key(words)
    ]
    name = words if 0 < len(words) < 60 and namesakes == [link] else analysis.selectors.css(link)
    return name, [one.value for one in list_links(links, (one.values for one in table.records))]
