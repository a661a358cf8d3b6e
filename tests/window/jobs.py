"""What a user does with saved jobs."""

from PySide6.QtWidgets import QApplication, QMessageBox


def save_job(user, name):
    user.will_answer(name)
    user.click(user.window.jobs.save_button)
    user.until(lambda: user.window.area.start_page.jobs.results.get(name, "").endswith("rows"))


def run_again(user, button):
    last = user.workspace.run
    user.until(button.isVisible)
    user.click(button)
    user.until(lambda: user.workspace.run is not last and user.workspace.run.receipt.pages)
    user.until(lambda: user.workspace.run.changes)
    user.rest()


def changes_on_show(user, name="title"):
    view = user.window.changes.view
    model, section = view.changes, list(view.changes.listing.table.columns).index(name)
    assert view.isVisible()
    return [(model.text(row, 0), model.text(row, section)) for row in range(model.rowCount())]


def answer(user, verb):
    user.until(lambda: isinstance(QApplication.activeModalWidget(), QMessageBox))
    buttons = QApplication.activeModalWidget().buttons()
    user.click(next(one for one in buttons if one.text().replace("&", "") == verb))
