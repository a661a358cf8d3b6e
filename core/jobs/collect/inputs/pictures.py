"""Pictures of the pages on which steps have failed. They outlive the run's store."""

import logging
import time

from core.errors import Cancelled, PagelensError
from core.files import data_folder, write_bytes
from core.page.geometry import Box
from core.page.tab import Tab
from core.recipes.recipe import Viewport

_KEPT = 200
log = logging.getLogger(__name__)


def save_picture(tab: Tab, viewport: Viewport) -> str | None:
    """Returns its path, or None if the page cannot be drawn."""
    try:
        folder = data_folder() / "failed-steps"
        folder.mkdir(exist_ok=True)
        for old in sorted(folder.glob("*.png"))[: 1 - _KEPT]:
            old.unlink(missing_ok=True)
        path = folder / f"{time.time_ns()}.png"
        write_bytes(path, tab.picture(Box(0, 0, viewport.width, viewport.height)))
    except Cancelled:
        raise
    except (PagelensError, OSError) as error:
        log.warning("No picture of the page: %s", error)
        return None
    return str(path)
