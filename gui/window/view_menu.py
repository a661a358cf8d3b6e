"""The View menu's entries for overlays, zoom, page width and theme."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from core.page.tab import VIEWPORTS
from core.recipes.recipe import Viewport
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.theme import icon
from gui.window.viewport import PageViewport
from gui.window.widgets import action

T = TypeVar("T")
LAYERS = {
    "structures": "&Structures",
    "fields": "&Fields",
    "hidden": "&Hidden Nodes",
    "matches": "&Template Matches",
}
THEMES = {"Follow the System": "system", "Light": "light", "Dark": "dark"}
_Key = QKeySequence.StandardKey


def add_view_entries(session: Session, shell: Shell, viewport: PageViewport) -> None:
    def choose_theme(choice: str) -> None:
        shell.settings.setValue("theme", choice)
        shell.theme.choose(choice)

    view, workspace, zoom = shell.menu("View"), session.workspace, viewport.step_zoom
    _add_overlay_switches(session, shell)
    view.addSeparator()
    view.addAction(action(view, "Zoom &In", partial(zoom, 1), keys=_Key.ZoomIn))
    view.addAction(action(view, "Zoom O&ut", partial(zoom, -1), keys=_Key.ZoomOut))
    view.addAction(action(view, "&Fit to Window", partial(zoom, 0), keys="Ctrl+0"))
    sizes = {f"{name.title()} ({size[0]} px)": Viewport(*size) for name, size in VIEWPORTS.items()}
    _offer(view.addMenu("Page &Width"), sizes, lambda: workspace.viewport, workspace.set_viewport)
    session.watch(lambda it: it.viewport, lambda: viewport.set_size(workspace.viewport))
    _offer(view.addMenu("&Theme"), THEMES, lambda: shell.theme.choice, choose_theme)
    view.addSeparator()


def _add_overlay_switches(session: Session, shell: Shell) -> None:
    def switch(layer: str) -> None:
        shell.settings.setValue(f"overlays/{layer}", layer in session.workspace.hidden_layers)
        session.workspace.switch_layer(layer)

    menu = shell.menu("View").addMenu(icon("stack"), "&Overlays")
    menu.menuAction().setToolTip("Choose what is drawn over the page")
    shell.add_tool(menu.menuAction())
    for number, (layer, text) in enumerate(LAYERS.items(), 1):
        if not (shown := bool(shell.settings.value(f"overlays/{layer}", True, bool))):
            session.workspace.switch_layer(layer)
        flip = partial(switch, layer)
        menu.addAction(action(menu, text, flip, keys=f"Alt+{number}", checked=shown))


def _offer(
    menu: QMenu, values: dict[str, T], current: Callable[[], T], choose: Callable[[T], None]
) -> None:
    group = QActionGroup(menu)
    for text, value in values.items():
        entry = group.addAction(action(menu, text, partial(choose, value), checked=False))
        menu.addAction(entry)
        menu.aboutToShow.connect(lambda e=entry, v=value: e.setChecked(v == current()))
