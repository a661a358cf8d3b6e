"""What must not leave the window: passwords, and formulas on the clipboard."""

from PySide6.QtGui import QGuiApplication

from tests.cli.test_passwords import LOGIN, listing
from tests.servers import locked
from tests.systems import read_files


def test_a_password_in_the_address_is_used_and_kept_nowhere(user, serve, home):
    attempts = []
    pages = {"/": listing(1, "<a rel=next href=/2>Next</a>"), "/2": listing(7)}
    site = serve({path: locked(LOGIN, page, attempts) for path, page in pages.items()})
    user.open(site.replace("//", f"//{LOGIN}@"))
    user.collect()
    assert len(user.rows) == 12 and user.window.navigation.address.text().startswith(site)
    shown = str([user.rows, user.copy_command(), user.window.navigation.recent.entries])
    panel = user.window.site
    panel.address.setText(site)  # the run has left its last page on show
    panel.form.delay.setValue(0)
    user.choose("Tools", "Crawl the Site")
    user.until(lambda: panel.summary and panel.start.isEnabled())
    assert panel.summary.pages == 2 and not attempts and "hunter2" not in shown
    assert not any(b"hunter2" in data for data in read_files(home))


def test_a_prompt_without_a_password_is_explained(user, serve):
    attempts = []
    user.will_answer(accept=False)
    user.window.open(serve({"/": locked(LOGIN, "", attempts)}))
    user.until(lambda: "needs a valid password" in user.warning)
    assert not attempts


def test_copied_strings_are_no_formulas(user, serve):
    user.open(serve({"/": "<p>=1+1</p><p>a;@b</p>"}))
    panel = user.window.text
    user.window.panels.setCurrentWidget(panel)
    user.until(lambda: panel.model.rowCount() == 2)
    panel.copy.trigger()
    assert QGuiApplication.clipboard().text() == "'=1+1\na;'@b"
