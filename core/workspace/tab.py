"""What the workspace keeps for each of the window's tabs."""

from dataclasses import dataclass, field

from core.workspace.document import PageDocument
from core.workspace.run import Run
from core.workspace.start import Start


@dataclass(eq=False)
class TabState:
    document: PageDocument = field(default_factory=PageDocument)
    held: Run | None = None  # on show in place of the page's own table
    start: Start | None = None  # of the site that it shows
    is_catching_up: bool = False  # the page that a run has left in it is not analysed yet
