"""What the window knows of the page in one tab."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from core.page.overlays import AnchoredShapes
from core.structures.detect import Structure
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.nodes import Selection
from core.workspace.queries.structures import Detected
from core.workspace.queries.templates import Preview


def site_of(url: str) -> str:
    return urlsplit(url).netloc


@dataclass
class PageDocument:
    page: PageInfo | None = None
    selection: Selection = field(default_factory=Selection)
    overlays: dict[str, list[AnchoredShapes]] = field(default_factory=dict)  # by layer
    hidden_texts: int | None = None
    lists: Detected = field(default_factory=Detected)
    chosen: int = 0  # among the lists
    preview: Preview = field(default_factory=Preview)  # of the template

    @property
    def site(self) -> str:
        return site_of(self.page.url) if self.page else ""

    @property
    def structure(self) -> Structure | None:
        return self.lists.structures[self.chosen] if self.lists.structures else None

    @property
    def has_current_lists(self) -> bool:
        """After the page has changed, their node ids mean nothing until they are found again."""
        return self.page is not None and self.page.number == self.lists.page_number
