"""Texts that only a few records mark up, and which are one value all the same."""

from core.structures.detect import find_structures
from core.text.page_text import PageText
from tests.structures.pages import NAMES, TOWNS, column, each, names, site, template_errors

NOTE = "It comes into force on the first of May."


def test_a_term_may_be_a_sign(render):
    terms = ["<code><span class=pre>&gt;&gt;&gt;</span></code>", "...", *NAMES[2:]]
    page_text = PageText(render(site(f"<dl>{each('<dt>{t}<dd>{blurb}', 12, t=terms.__getitem__)}")))
    table = find_structures(page_text)[0].table
    assert column(table, "title") == [">>>", "...", *NAMES[2:]]
    assert not template_errors(page_text, table)


def test_a_text_may_end_with_a_listing_or_a_note(main):
    ends = {
        2: "<div class=highlight><pre><b>import</b> this</pre></div>",
        5: f"<div class=note><p><b>Detail:</b> {NOTE}</p></div>",
    }
    entry = "<dt>{name}<dd><p>{blurb}</p>{more}{end}"
    more = lambda i: "<p>There is more to say of it.</p>" * (i % 3)  # noqa: E731
    table = main(f"<dl>{each(entry, 12, more=more, end=lambda i: ends.get(i, ''))}</dl>")
    texts = column(table, "description")
    assert texts[2].endswith("\nimport this") and texts[5].endswith(f"\nDetail: {NOTE}")


def test_a_rare_sentence_in_small_print_belongs_to_the_text(main):
    small = f' <span style="font-size:11px">({NOTE})</span>'
    entry = "<p><a href=/p/{i}>{name}</a>, {blurb}{note}</p>"
    table = main(each(entry, 12, note=lambda i: small * (i == 4)))
    assert column(table, "description")[4].endswith(f"behind. ({NOTE})")


def test_code_and_a_number_in_a_few_titles_are_no_columns(main):
    openings = {1: "<code class=mod>socket</code> — ", 7: "<span class=no>3. </span>"}
    entry = "<li><a href=/p/{i}>{opening}{name}</a><p>{blurb}"
    table = main(f"<ul>{each(entry, 14, opening=lambda i: openings.get(i, ''))}</ul>")
    assert names(table) == ["title", "url", "description"]
    assert column(table, "title")[1:8:6] == [f"socket — {NAMES[1]}", f"3. {NAMES[7]}"]


def test_a_thread_s_later_page_has_the_names_of_its_first(main):
    post = "<div class=post><h3 class=subject>{subject}</h3><p>{blurb}</p><i>{date}</i></div>"
    first = main(each(post, subject=lambda i: "Re: " * (i > 0) + "Storm damage"))
    assert names(main(each(post, 6, 6, subject=lambda _: "Re: Storm damage"))) == names(first)


def test_a_rare_label_names_its_column(main):
    card = "<div class=card><h3><a href=/p/{i}>{name}</a></h3><p>{blurb}</p>{by}</div>"
    table = main(each(card, 12, by=lambda i: f"<div>Added in: {TOWNS[i]}</div>" * (i % 6 == 0)))
    assert "added_in" in names(table)
