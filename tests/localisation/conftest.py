import json

import pytest

from core.localisation.check import Check
from core.localisation.survey import survey_screen
from core.text.page_text import PageText
from core.text.pixel_check import capture_with_pixel_check
from core.text.runs import find_runs

ENTRIES = {
    "nav.home": ("Home", "Start"),
    "nav.tools": ("Tools", "Werkzeuge"),
    "nav.loans": ("Loans", ""),
    "welcome": ("Welcome,", "Willkommen,"),
    "sign_out": ("Sign out", None),
    "add": ("Add {name}", "{name} hinzufügen"),
    "member": ("member", ""),
    "due": ("Due in {days} days", "Fällig in {days} Tagen"),
    "remove": ("Remove “{name}” for good?", "„{name}“ endgültig entfernen?"),
    "state.out": ("On loan", "Verliehen"),
    "state.in": ("Available", ""),
    "settings": ("Notification settings", "Benachrichtigungseinstellungen"),
    "save": ("Save all changes now", "Alle Änderungen jetzt speichern"),
    "name": ("Name", "Name"),
    "braces": ("Type '{'x'}' here", "Tippe '{'x'}' hier"),
}


@pytest.fixture
def tables(tmp_path):
    """A folder with an English and a German table."""
    (folder := tmp_path / "locales").mkdir()
    for index, language in enumerate(("en", "de")):
        texts = {key: pair[index] for key, pair in ENTRIES.items() if pair[index] is not None}
        (folder / f"{language}.json").write_text(json.dumps(texts), "utf-8")
    return folder


@pytest.fixture
def check(tables):
    return Check([tables])


@pytest.fixture
def survey(render):
    def survey(html):
        page_text = PageText(
            render(f"<html lang=de><meta charset=utf-8>{html}", capture_with_pixel_check)
        )
        return survey_screen(page_text, find_runs(page_text))

    return survey
