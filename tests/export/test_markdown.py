import pytest

from core.export.markdown import as_markdown
from core.structures.facts.lines import lines_of


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Tides</h2><p>High<span hidden> and dry</span>", "## Tides\n\nHigh"),
        ("<p>See <a href='https://a.test/(1)'>this</a>.", "See [this](https://a.test/%281%29)."),
        ("<p><a href='javascript:go()'>Go</a>", "Go"),
        ("<ul><li>One<ol><li>Inner</ol><li>Two</ul>", "- One\n    1. Inner\n- Two"),
        ("<blockquote><p>So it was</blockquote>", "> So it was"),
        ("<pre>if a:\n  ```b</pre>", "````\nif a:\n  ```b\n````"),
        ("<table><tr><th>A<th>B<tr><td><td>x|y</table>", "| A | B |\n| --- | --- |\n|  | x\\|y |"),
        ("<p># not *a* &lt;b&gt; [x](y)", r"\# not \*a\* \<b\> \[x\](y)"),
        ("<p>1984. A year<p>3.5 kg", "1984\\. A year\n\n3.5 kg"),
        ("<p>Look!<a href=https://a.test/>here</a>", r"Look\![here](https://a.test/)"),
    ],
)
def test_structure_becomes_markup_and_text_stays_text(read, html, markdown):
    page_text = read(html)
    assert as_markdown(page_text, lines_of(page_text)) == markdown + "\n"
