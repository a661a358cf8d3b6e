"""The real window, a user's hands for it, and the fixtures that give both."""

from concurrent.futures.process import BrokenProcessPool

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit

from core.page.tab import TabOptions
from core.table.transforms import merge_columns
from core.workspace.queries import nodes as node_queries
from core.workspace.state import Activity
from gui.window.start import dispose_window, new_window
from tests.systems import IS_WINE, split_command

PATIENCE = 120_000 if IS_WINE else 20_000  # Wine takes seconds to start a process


class Planted(Exception):
    """An exception that a test raises on purpose. Any other that is logged fails the test."""


class User:
    def __init__(self, qtbot, **options):
        self.qtbot = qtbot
        self.window = new_window(TabOptions(**options))
        self.window.resize(1366, 768)
        self.session = self.window.session
        self.workspace = self.session.workspace

    def leave(self):
        self.window.close()
        dispose_window(self.window)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def wait_for(self, signal):
        return self.qtbot.waitSignal(signal, timeout=PATIENCE)

    def open(self, source):
        """Type an address, and wait until the page has been analysed and drawn on."""
        with self.qtbot.waitSignal(
            self.session.page_changed, timeout=PATIENCE, check_params_cb=lambda page: page.is_new
        ):
            self.window.navigation.address.setText(str(source))
            self.qtbot.keyClick(self.window.navigation.address, Qt.Key.Key_Return)
        self.rest()

    def rest(self):
        """Wait until the worker and the page have done all that was asked of them."""
        self.until(lambda: not self.session.worker.is_busy)
        self.in_tab(lambda tab: None)

    def in_tab(self, task):
        results = []
        self.session.in_tab(task, results.append, results.append)
        self.until(lambda: results)
        return results[0]

    def ask(self, function, *args):
        results = []
        self.session.ask(function, *args, then=results.append, channel=object())
        self.until(lambda: results)
        return results[0]

    def evaluate(self, script):
        """The value of a script in the page's own world."""
        results = []
        self.window.view.page().runJavaScript(script, 0, results.append)
        self.until(lambda: results)
        return results[0]

    def locate(self, css):
        """Where the middle of an element is in the view, once it has been scrolled to."""
        found = self.ask(node_queries.select_by_css, css)
        assert found.nodes, f"nothing matches {css}"
        self.in_tab(lambda tab: tab.show(found.handle))
        x, y = self.evaluate("scrollX"), self.evaluate("scrollY")
        box, zoom = found.box, self.window.view.zoomFactor()
        return QPoint(
            round(((box.left + box.right) / 2 - x) * zoom),
            round(((box.top + box.bottom) / 2 - y) * zoom),
        )

    def click_page(self, css):
        self.qtbot.mouseClick(
            self.window.view.focusProxy(), Qt.MouseButton.LeftButton, pos=self.locate(css)
        )

    def point_at(self, css):
        self.window.pointing.switch(True)
        with self.wait_for(self.session.pointed):
            self.click_page(css)
        self.rest()

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def choose(self, *path):
        """Trigger a menu entry by its words, as in choose("File", "Export", "Records")."""
        menu = self.window.menuBar()
        for words in path:
            entry = next(a for a in menu.actions() if a.text().replace("&", "").startswith(words))
            if menu := entry.menu():
                menu.aboutToShow.emit()
        assert entry.isEnabled()
        entry.trigger()

    def will_pick_file(self, path):
        """Type this path into the next file dialog that opens."""
        timer = QTimer(self.window, interval=10)

        def answer():
            if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                timer.stop()
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
                dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
                dialog.accept()

        timer.timeout.connect(answer)
        timer.start()

    def will_answer(self, *texts, accept=True):
        """Fill in the next dialog that opens. Gives a list that then gets the dialog's words."""
        timer, words = QTimer(self.window, interval=10), []

        def answer():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                words.extend(label.text() for label in dialog.findChildren(QLabel))
                for field, text in zip(dialog.findChildren(QLineEdit), texts, strict=False):
                    field.setText(text)
                dialog.accept() if accept else dialog.reject()

        timer.timeout.connect(answer)
        timer.start()
        return words

    def arrive(self, part):
        """Wait until the tab in front has analysed a page with that in its address."""
        self.until(lambda: self.session.page and part in self.session.page.url)
        self.rest()

    def export(self, what, path):
        self.will_pick_file(path)
        self.choose("File", "Export", what)
        self.finish_export(path)

    def finish_export(self, path):
        self.until(lambda: path.exists() or QApplication.activeModalWidget())
        if added_columns := QApplication.activeModalWidget():
            added_columns.accept()
        self.until(path.exists)

    def finish_run(self):
        """Wait for the run that has been asked for, and for the page that it leaves open."""
        self.until(lambda: self.workspace.activity is Activity.COLLECTING)
        self.until(lambda: self.workspace.activity is Activity.IDLE and self.session.page)
        self.rest()
        return self.workspace.run.receipt

    def collect(self):
        self.until(self.window.collect.collect.isEnabled)
        self.click(self.window.collect.collect_button)
        return self.finish_run()

    def copy_command(self):
        """Its words, without the program and the output file."""
        self.choose("Collect", "Copy as Command")
        return split_command(QApplication.clipboard().text())[1:-2]

    def save_recipe(self, path):
        self.will_pick_file(path)
        self.choose("File", "Save Recipe As")
        self.rest()

    def edit_column(self, edit, name, *args):
        """As in edit_column(rename_column, "title", "product")."""
        self.workspace.set_columns(edit(self.workspace.columns, self.position_of(name), *args))
        self.rest()

    def merge_columns(self, *names):
        positions = list(map(self.position_of, names))
        self.workspace.set_columns(merge_columns(self.workspace.columns, positions))

    def clean_up(self, name, *entry):
        """Choose from a column's menu. Gives the editor of steps."""
        records = self.window.records
        records.view.go_to(0, [spec.column.name for spec in records.model.specs].index(name))
        self.choose("Edit", "Column", *entry)
        return records.cleanup.editor

    def position_of(self, name):
        return [spec.column.name for spec in self.workspace.columns].index(name)

    @property
    def rows(self):
        return self.window.records.table().rows()

    @property
    def warning(self):
        banner = self.window.area.banner
        return banner.message.text() if banner.isVisible() else ""


@pytest.fixture
def start(qtbot, home, caplog):
    """`start(**options)` opens a window; the one before it is closed, as in a restart."""
    users = []

    def start(**options):
        if users:
            users.pop().leave()
        users.append(User(qtbot, **options))
        return users[0]

    yield start
    for user in users:
        user.leave()
    errors = [record.exc_info[1] for record in caplog.get_records("call") if record.exc_info]
    assert [error for error in errors if not isinstance(error, Planted | BrokenProcessPool)] == []


@pytest.fixture
def user(start):
    return start()
