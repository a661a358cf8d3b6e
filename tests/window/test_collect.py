import json
from threading import Event

import openpyxl
import pytest
from PySide6.QtWidgets import QApplication

from core.recipes.file import save_recipe
from core.recipes.recipe import Recipe
from core.table.transforms import rename_column
from core.templates.evidence.model import TemplateSource
from core.workspace.state import COLLECTED, LIST, TEMPLATE
from tests.jobs import sites
from tests.jobs.interrupting import hold
from tests.systems import split_command


def open_list(user, site):
    user.open(site)
    user.until(user.window.collect.collect.isEnabled)
    return user.window.collect


def titles_on_show(user):
    return [row["title"] for row in user.window.records.table().rows()]


def export(user, path):
    user.will_pick_file(path)
    buttons = user.window.toolbar.findChildren(type(user.window.collect.collect_button))
    user.click(next(button for button in buttons if button.text() == "Export"))
    user.finish_export(path)


def open_details(user):
    panel = user.window.collect
    with user.wait_for(user.session.page_changed):
        user.click(panel.details_button)
    user.until(lambda: user.session.page and "/item/" in user.session.page.url)
    user.until(lambda: panel.details.sample.values)
    return panel.details


def teach(user, *selectors):
    """Of the proposed facts, keep these."""
    details = open_details(user)
    for css in {".maker", ".weight", ".colour"} - set(selectors):
        user.click_page(css)
        user.until(lambda: css[1:] not in details.sample.values)  # noqa: B023


def test_a_shop_of_twenty_pages_into_excel_in_two_clicks(user, serve, tmp_path):
    routes, titles = sites.shop(20)
    panel = open_list(user, serve(routes))
    user.click(panel.collect_button)
    assert user.finish_run().tally == "100 of 100 rows from 20 pages"
    export(user, tmp_path / "shop.xlsx")
    names, *rows = openpyxl.load_workbook(tmp_path / "shop.xlsx").active.values
    assert [row[names.index("title")] for row in rows] == titles
    assert [row[names.index("price_number")] for row in rows] == [n + 3.5 for n in range(100)]


@pytest.mark.parametrize("pages", [7, 8])
def test_pages_load_ahead_in_hidden_tabs_and_the_last_is_left_on_show(user, serve, pages):
    routes, titles = sites.shop(pages)
    draw, go_on = routes["/"], Event()
    routes["/?page=6"] = lambda request: go_on.wait(60) and draw(request)
    panel = open_list(user, site := serve(routes))
    user.click(panel.collect_button)
    user.until(lambda: "/?page=7" in site.requests)
    user.click(panel.results.stop_button)
    assert user.finish_run().ending == "stopped"
    go_on.set()
    user.click(panel.results.resume_button)
    assert user.finish_run().complete and titles_on_show(user) == titles
    user.until(lambda: user.session.page and user.session.page.url == f"{site}?page={pages}")


def test_a_register_and_its_details_in_three_clicks(user, serve, tmp_path, pagelens):
    panel = open_list(user, serve(sites.shop(2)[0]))
    assert list(open_details(user).sample.values) == ["maker", "weight", "colour"]
    user.click(panel.collect_button)
    assert user.finish_run().complete
    export(user, tmp_path / "register.json")
    found = json.loads((tmp_path / "register.json").read_bytes())
    facts = [(row["maker"], row["weight"], row["colour"]) for row in found["records"]]
    assert facts == [(f"Works {n}", f"{n + 1} kg", f"Shade {n}") for n in range(10)]
    assert found["receipt"]["detail_pages"] == 10

    user.choose("Collect", "Copy as Command")
    words = split_command(QApplication.clipboard().text())
    assert words[-2:] == ["-o", str(tmp_path / "127.0.0.1.csv")]
    assert json.loads(pagelens(*words[1:-2]).stdout)["records"] == found["records"]


def test_details_join_rows_that_are_already_collected_and_failures_are_retried(user, serve):
    routes, _ = sites.shop(2)
    missing, site = routes["/item/7"], serve(routes)
    routes["/item/7"] = (503, {"Retry-After": "0"}, "Busy")
    panel = open_list(user, site)
    user.click(panel.collect_button)
    user.finish_run()
    teach(user, ".maker")
    user.click(panel.collect_button)
    assert (
        len(user.finish_run().failures) == panel.results.receipt.failures.topLevelItemCount() == 1
    )
    routes["/item/7"] = missing
    user.click(panel.results.resume_button)
    assert user.finish_run().complete
    assert user.window.records.table().rows()[7]["maker"] == "Works 7"
    assert site.requests.count("/?page=2") == 1


def test_the_control_is_named_and_the_user_can_point_at_another(user, serve):
    def draw(number):
        links = f'<a href=/away>Next</a> <a id=on href="/?page={number * 3}">Gaa</a>' * (number < 9)
        return sites.listing(map(sites.row, range(number * 5, number * 5 + 5)), links)

    panel = open_list(user, serve({"/": sites.by_number(draw)}))
    user.until(lambda: "“Next”" in panel.paging.outlook.text())
    user.choose("Collect", "Choose Paging Control")
    user.click_page("#on")
    user.until(lambda: "“Gaa”" in panel.paging.outlook.text())
    user.click(panel.collect_button)
    assert user.finish_run().rows == 15


def test_rows_appear_live_and_a_stopped_run_goes_on_in_the_page_as_it_is(user, serve):
    routes, titles = sites.scripted(
        "<div id=list></div><button id=more>Load more</button>",
        """let at = 5; list.innerHTML = rows(0, 5);
        more.onclick = async () => { more.disabled = true; await fetch(`/batch${at}`);
            list.innerHTML = rows(0, at += 5); more.disabled = at == 15 };""",
        15,
    )
    go_on = Event()
    routes["/batch5"] = lambda request: go_on.wait(60) and "ok"
    site = serve(routes)
    panel = open_list(user, site)
    user.click(panel.collect_button)
    user.until(lambda: "/batch5" in site.requests and user.workspace.run.table.records)
    assert (user.workspace.source, titles_on_show(user)) == (COLLECTED, titles[:5])
    user.click(panel.results.stop_button)
    assert user.finish_run().ending == "stopped"
    go_on.set()
    user.click(panel.results.resume_button)
    assert user.finish_run().complete
    assert (titles_on_show(user), site.requests.count("/")) == (titles, 1)


def test_a_stopped_run_resumes_beside_the_page_that_took_its_tab(user, serve):
    routes, titles = sites.shop(4)
    site, asked = serve(routes), hold(routes, "/?page=3")
    user.click(open_list(user, site).collect_button)
    user.until(asked.is_set)
    user.choose("Collect", "Stop")
    user.until(user.window.collect.results.resume.isEnabled)
    open_list(user, serve(sites.shop(1, 3)[0]))
    user.until(lambda: user.workspace.source is LIST and titles_on_show(user) == titles[:3])
    user.choose("Collect", "Resume")
    assert user.finish_run().complete
    assert (titles_on_show(user), len(user.session.tabs.all)) == (titles, 2)


def test_a_run_that_the_window_was_closed_on_is_offered_after_a_restart(start, serve):
    routes, titles = sites.shop(4)
    site, asked, user = serve(routes), hold(routes, "/?page=3"), start()
    user.click(open_list(user, site).collect_button)
    user.until(asked.is_set)
    user = start()
    user.click(user.window.notice.button)
    assert user.finish_run().complete
    assert titles_on_show(user) == titles


def test_a_login_page_pauses_the_run_until_the_person_has_logged_in(user, serve):
    routes, titles = sites.shop(3)
    pages = routes["/"]
    routes["/?page=2"] = lambda request: (
        pages(request) if request.headers["Cookie"] else sites.LOGIN
    )
    routes["/welcome"] = (200, {"Set-Cookie": "session=1"}, "<p>Welcome</p>")
    site = serve(routes)
    panel = open_list(user, site)
    user.click(panel.collect_button)
    assert user.finish_run().ending == "login"
    user.open(f"{site}welcome")
    assert titles_on_show(user) == titles[:5]
    user.click(user.window.notice.button)
    assert user.finish_run().complete
    assert titles_on_show(user) == titles


def test_going_to_another_page_shows_its_list_and_keeps_the_rows(user, serve):
    routes, titles = sites.shop(2)
    site = serve(routes)
    user.click(open_list(user, site).collect_button)
    user.finish_run()
    user.open(site)
    user.until(lambda: user.workspace.source is LIST and titles_on_show(user))
    user.choose("Collect", "Show the Collected Rows")
    assert titles_on_show(user) == titles


def test_clearing_logins_removes_cookies_and_site_storage(user, serve):
    site = serve({"/": "<p>Hello</p>", "/other": "<p>Other</p>"})
    user.open(site)
    user.evaluate("document.cookie = 'a=1'; localStorage.token = 'b'")
    user.open(serve({"/": "<p>Elsewhere</p>"}))
    user.choose("Collect", "Clear Logins")
    buttons = QApplication.activeModalWidget().buttons()
    with user.wait_for(user.session.notified):
        user.click(next(button for button in buttons if button.text() == "Clear"))
    user.open(f"{site}other")
    assert user.evaluate("document.cookie + localStorage.length") == "0"


def test_a_recipe_is_collected_and_takes_the_detail_fields_along(user, serve, tmp_path, pagelens):
    site = serve(sites.shop(2)[0])
    save_recipe(
        Recipe(url=str(site), source=TemplateSource("div.row\n  h3\n    a{name}[link=href]\n")),
        tmp_path / "a.toml",
    )
    panel = open_list(user, tmp_path / "a.toml")
    user.until(lambda: user.workspace.source is TEMPLATE and panel.add_details.isEnabled())
    teach(user, ".maker")
    user.click(panel.collect_button)
    assert user.finish_run().complete
    rows = user.window.records.table().rows()
    assert rows[9] == {"name": sites.title(9), "link": f"{site}item/9", "maker": "Works 9"}
    assert user.workspace.template_draft.recipe.collect.link == "link"
    user.choose("Collect", "Copy as Command")
    words = split_command(QApplication.clipboard().text())
    assert json.loads(pagelens(*words[1:-2]).stdout)["records"] == rows


def test_renamed_columns_reach_the_run_and_its_command(user, serve, pagelens):
    panel = open_list(user, serve(sites.shop(2)[0]))
    records = user.window.records
    user.workspace.set_columns(rename_column(user.workspace.columns, 0, "product"))
    user.click(panel.collect_button)
    user.finish_run()
    assert [row["product"] for row in records.table().rows()] == sites.titles(10)
    user.choose("Collect", "Copy as Command")
    words = split_command(QApplication.clipboard().text())
    assert json.loads(pagelens(*words[1:-2]).stdout)["records"] == records.table().rows()


@pytest.mark.parametrize(("button", "first"), [("button", 0), ("other_button", 5)])
def test_on_a_later_page_the_window_asks_where_to_start(user, serve, button, first):
    def draw(page):
        numbers = "".join(
            f"<b>{n}</b>" if n == page else f'<a href="/?page={n}">{n}</a>' for n in (1, 2, 3)
        )
        return sites.listing(map(sites.row, range(page * 5 - 5, page * 5)), f"<nav>{numbers}</nav>")

    panel = open_list(user, f"{serve({'/': sites.by_number(draw)})}?page=2")
    user.click(panel.collect_button)
    user.until(user.window.notice.isVisible)
    user.click(getattr(user.window.notice, button))
    assert user.finish_run().complete
    assert titles_on_show(user) == sites.titles(15)[first:]
    assert "a page number" in panel.results.receipt.presses.text()
