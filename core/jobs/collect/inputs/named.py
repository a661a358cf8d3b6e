"""The control that the user has named by its words or by a CSS selector."""

from collections.abc import Sequence

from core.errors import BadInput
from core.jobs.collect.inputs.starter import Starter
from core.jobs.collect.inputs.targets import is_same_label
from core.page.capture import Capture
from core.page.controls import PageControl
from core.page.selectors import Selectors


def find_named(starter: Starter, controls: Sequence[PageControl], name: str) -> PageControl | None:
    shown = sorted(controls, key=lambda one: not one.is_shown)
    for one in shown:
        if is_same_label(one.target.label, name) or one.target.name == name:
            return one
    handles = starter.compute(_select, starter.tab.capture(), name)
    return next((one for one in shown if one.handle in handles), None)


def _select(capture: Capture, css: str) -> set[int]:
    """The handles of those elements and of all within them."""
    page = capture.snapshot()
    try:
        return {one.handle for node in Selectors(page).select(css) for one in page.subtree(node)}
    except BadInput:  # words, then, that the page lacks
        return set()
