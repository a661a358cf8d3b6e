"""The language, proxy and user agent that sites get to see."""

import os

import pytest

from core.errors import BadInput
from core.page.settings import BrowserSettings, parse_settings
from tests.servers import locked


def mirror(request):
    told = f"{request.headers['Accept-Language']}|{request.headers['User-Agent']}"
    return f"""<title>{told}</title><h1>{told}</h1><p></p><script>document.querySelector("p").append(
        [navigator.language, (1234.5).toLocaleString(), navigator.userAgent].join("|"))</script>"""


def test_header_scripts_and_intl_agree(pagelens, serve):
    done = pagelens("text", serve({"/": mirror}), "--language", "de_de", "--user-agent", "Me/1")
    assert done.stdout.split() == ["de-DE,de;q=0.9|Me/1", "de-DE|1.234,5|Me/1"]


def test_each_tab_has_its_own_and_can_change_them(browser, drive, serve):
    site = serve({"/": mirror})

    def read(tab):
        tab.open(site)
        return tab.connection.call(
            "Runtime.evaluate", float("inf"), expression="document.body.innerText"
        )["result"]["value"]

    def job(tab):
        first = read(tab)
        browser.dispatcher.call(lambda: tab.apply_settings(BrowserSettings("en-GB")))
        return first, read(tab)

    first, second = drive(job, settings=BrowserSettings("de", user_agent="Me/1"))
    assert first.split() == ["de|Me/1", "de|1.234,5|Me/1"]
    assert second.startswith("en-GB,en;q=0.9|Mozilla") and "en-GB|1,234.5|Mozilla" in second


def test_a_recipe_keeps_the_language_that_it_was_learnt_in(pagelens, serve):
    site = serve({"/": mirror})
    german, english = ({**os.environ, "LC_ALL": name} for name in ("de_DE.UTF-8", "C"))
    given = ["--language", "de-DE"] * (os.name == "nt")  # where no variable names the language
    field = ["--field", "told=de-DE,de;q=0.9|Me", "--one", "--user-agent", "Me"]
    assert pagelens("learn", site, *field, *given, "-o", "r.toml", env=german).returncode == 0
    assert "de-DE,de" in pagelens("extract", "r.toml", env=english).stdout
    assert "fr|" in pagelens("extract", "r.toml", "--language", "fr", env=english).stdout


@pytest.mark.parametrize("command", ["text", "crawl"])
def test_the_proxy_is_used_with_its_password(pagelens, serve, command):
    attempts = []
    proxy = serve({"/": locked("ann:s3cret", mirror, attempts, proxy=True)})
    options = ["--language", "fr", "--user-agent", "Me/1"]
    done = pagelens(
        command, "http://shop.test/", "--proxy", proxy.replace("//", "//ann:s3cret@"), *options
    )
    assert "fr|Me/1" in done.stdout and "s3cret" not in done.stdout + done.stderr
    assert "http://shop.test/" in proxy.requests and not attempts


@pytest.mark.parametrize(
    "typed",
    [
        {"language": "German"},
        {"language": "de\nX: 1"},
        {"proxy": "a b:1"},
        {"proxy": "ftp://host:1"},
        {"proxy": "host:99999"},
        {"user_agent": "a\nb"},
    ],
)
def test_bad_settings_are_refused(typed):
    with pytest.raises(BadInput):
        parse_settings(**typed)
