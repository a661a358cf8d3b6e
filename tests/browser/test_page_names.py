"""A page's ids and names replace globals and a form's properties, in our own world too."""

import re

import resources
from core.page.geometry import Box
from core.page.tab import PixelProbe
from core.text.page_text import PageText
from gui.browser.worlds import Worlds

SCRIPTS = ("page", "sweep", "overlay", "reveal")
NAMES = sorted({word for one in SCRIPTS for word in re.findall(r"\w+", resources.script(one))})


def hostile_page(action=""):
    """Every word of the page scripts names a control of the form, an element and a picture."""
    controls = "".join(f"<input type=hidden name={name}>" for name in NAMES)
    others = "".join(f"<img hidden name={name} id={name}>" for name in NAMES)
    return f"""<!doctype html><style>@keyframes blink {{ to {{ color: red }} }}</style>{others}
        <form action="{action}" class=outer style="height: 60px; overflow: auto; position: fixed;
          content-visibility: auto; animation: blink 1s infinite">{controls}
          <p style="height: 200px">first</p><p style="opacity: 0">ghost</p><button>go</button></form>
        <p style="height: 3000px"></p><form style="opacity: 0">{controls}faded</form>
        <form style="display: contents">{controls}</form><iframe name=pagelens></iframe><script></script>"""


def test_every_page_script_works(drive, serve):
    site = serve({"/": hostile_page("/done"), "/done": "arrived"})

    def job(tab):
        tab.worlds = worlds = Worlds(tab.connection, SCRIPTS)
        tab.open(site)
        tab.sweep(thorough=True)
        page = tab.capture().snapshot()
        assert "first" in PageText(page).text(page.nodes[0])
        forms = [node for node in page.nodes if node.tag == "form"]
        assert tab.scroll(forms[0].handle, 1)
        assert tab.capture().snapshot().nodes[forms[0].id].port.scroll_y == 60
        tab.everywhere("drawText", False)
        assert tab.everywhere("countText")[0] == len("firstghostgofaded")
        assert tab.ink([PixelProbe(Box(0, 0, 50, 50), covered=True)]) != [None]
        with tab.step() as deadline:
            for node in page.nodes:
                if node in forms or (node.tag == "p" and node.parent == forms[0].id):
                    tab.show(node.handle)
                    worlds.call_on(node.handle, "draw", deadline, "layer", [[True, []]])
                    for role in ("hidden", "cause", "cover"):
                        worlds.call_on(node.handle, "reveal", deadline, role)
                    tab.everywhere("conceal")
        for form in forms:
            tab.click(form.handle)
        tab.click(next(node.handle for node in page.nodes if node.tag == "button"))
        tab.settle()
        return tab.capture().snapshot().url

    assert drive(job, timeout=120).startswith(f"{site}done")
