"""The options of a crawl, as a form."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from core.jobs.crawl.options import MAX_CONCURRENCY, CrawlOptions
from gui.window.shell import Shell
from gui.window.widgets import GAP, button, label, row

_PATTERN = "A regular expression, searched for in the whole URL. Join several with |"


class OptionsDialog(QDialog):
    """Its values hold for the next crawl that is started."""

    def __init__(self, parent: QWidget, shell: Shell) -> None:
        super().__init__(parent)
        self.setWindowTitle("Crawl Options")
        self.setMinimumWidth(460)
        usual = CrawlOptions("")
        self._shell = shell
        self.subdomains = QCheckBox("Include su&bdomains")
        self.foreign = QCheckBox("&Check links to other sites")
        self.robots = QCheckBox("Obey &robots.txt and its delay")
        self.robots.setChecked(usual.robots)
        self.sample = QCheckBox("Leave out &variants that show nothing new")
        self.sample.setToolTip("Such as sorted and filtered lists, and links with a return address")
        self.sample.setChecked(usual.sample)
        self.nofollow = QCheckBox("Leave out links marked no&follow")
        self.login = QCheckBox("&Use my logins from this window")
        self.login.setToolTip("Links that seem to log out or to delete something are skipped")
        self.prefix = QLineEdit(placeholderText="such as /docs/")
        self.include = QLineEdit(placeholderText="such as /products/|/offers/")
        self.exclude = QLineEdit(placeholderText=r"such as \?sort=|\.pdf$")
        self.allow = QLineEdit(placeholderText="such as /blog/delete-a-branch")
        self.link_depth = QSpinBox(minimum=-1, maximum=999, value=-1)
        self.link_depth.setSpecialValueText("Any")
        self.limit = QSpinBox(minimum=1, maximum=10**8, value=usual.limit, singleStep=100)
        self.limit.setGroupSeparatorShown(True)
        self.concurrency = QSpinBox(minimum=1, maximum=MAX_CONCURRENCY, value=usual.concurrency)
        self.delay = QDoubleSpinBox(minimum=-0.1, maximum=3600, value=-0.1, singleStep=0.1)
        self.delay.setSuffix(" s")
        self.delay.setSpecialValueText("As the server allows")
        self.minutes = QSpinBox(maximum=10**5, singleStep=5, suffix=" min")
        self.minutes.setSpecialValueText("No limit")
        self.strings = QLineEdit(placeholderText="None", clearButtonEnabled=True)
        self.strings.setAccessibleName("String tables")
        self.strings.setToolTip("A string table, or a folder of them, to check each page against")
        self.recipe = QLineEdit(placeholderText="None", clearButtonEnabled=True)
        self.recipe.setAccessibleName("Recipe")
        self.recipe_pages = QLineEdit(placeholderText="Every page")
        for field in (self.include, self.exclude, self.allow, self.recipe_pages):
            field.setToolTip(_PATTERN)
        self._lay_out()

    def options(self, url: str, render: bool) -> CrawlOptions:
        strings = self.strings.text().strip()
        return CrawlOptions(
            url,
            subdomains=self.subdomains.isChecked(),
            prefix=self.prefix.text().strip(),
            include=_patterns(self.include),
            exclude=_patterns(self.exclude),
            allow=_patterns(self.allow),
            depth=self.link_depth.value() if self.link_depth.value() >= 0 else None,
            limit=self.limit.value(),
            check_foreign=self.foreign.isChecked(),
            robots=self.robots.isChecked(),
            login=self.login.isChecked(),
            concurrency=self.concurrency.value(),
            delay=self.delay.value() if self.delay.value() >= 0 else None,
            time_limit=self.minutes.value() * 60 or None,
            sample=self.sample.isChecked(),
            nofollow=self.nofollow.isChecked(),
            strings=(str(Path(strings).expanduser().absolute()),) if strings else (),
            render=render or bool(strings) or self.recipe_file is not None,
            recipe_pages=self.recipe_pages.text().strip(),
        )

    @property
    def recipe_file(self) -> Path | None:
        return Path(text).expanduser() if (text := self.recipe.text().strip()) else None

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setContentsMargins(*[2 * GAP] * 4)
        form.addRow(label("Scope", "heading"))
        form.addRow("Only under the &path", self.prefix)
        form.addRow("&Only pages that match", self.include)
        form.addRow("&Nothing that matches", self.exclude)
        form.addRow("Not &actions, so follow", self.allow)
        form.addRow("&Links deep", self.link_depth)
        form.addRow("URLs at &most", self.limit)
        form.addRow("&Stop after", self.minutes)
        for box in (self.subdomains, self.foreign, self.sample, self.nofollow):
            form.addRow("", box)
        form.addRow(label("Pace and access", "heading"))
        form.addRow("Requests at a &time", self.concurrency)
        form.addRow("&Delay between them", self.delay)
        form.addRow("", self.robots)
        form.addRow("", self.login)
        form.addRow(label("On each page", "heading"))
        form.addRow("Check translations in", row(self.strings, _chooser(self._browse_strings)))
        form.addRow("Apply the recipe", row(self.recipe, _chooser(self._browse)))
        form.addRow("To pa&ges that match", self.recipe_pages)
        buttons = QDialogButtonBox()
        buttons.addButton("Done", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        form.addRow(buttons)

    def _browse(self) -> None:
        for path in self._shell.ask_files("Choose a Recipe", "Recipes (*.toml);;All files (*)"):
            self.recipe.setText(str(path))

    def _browse_strings(self) -> None:
        if folder := self._shell.ask_folder("Choose a Folder of String Tables"):
            self.strings.setText(str(folder))


def _chooser(browse: Callable[[], None]) -> QWidget:
    chooser = button("Choose…", browse)
    chooser.setAutoDefault(False)
    return chooser


def _patterns(field: QLineEdit) -> tuple[str, ...]:
    return (text,) if (text := field.text().strip()) else ()
