import pytest
from PySide6.QtCore import QPointF, Qt

from core.workspace.queries.nodes import select_by_css
from core.workspace.state import TEMPLATE
from resources import EXAMPLES
from tests.structures.pages import CARD, NAMES, TOWNS, each, site


@pytest.fixture
def panel(user):
    return user.window.structures


def titles(user):
    return [row["title"] for row in user.window.records.table().rows()]


def test_a_page_opens_with_its_main_list_in_the_table(user, panel):
    user.open(EXAMPLES / "search/index.html")
    assert user.session.document.structure.main and len(titles(user)) == 8
    assert panel.ranking.item(0).text().startswith("8 records, 5 columns\nHow to grow")
    rates = map(panel.details.fill_rates.topLevelItem, range(5))
    assert {item.text(0): item.text(3) for item in rates}["date"] == "62%"

    panel.details.fill_rates.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    user.until(lambda: user.window.records.model.columnCount() == 4)
    assert not user.workspace.plan.recipe.columns[1].column.enabled

    panel.details.outliers.item(0).setCheckState(Qt.CheckState.Checked)
    user.until(lambda: len(titles(user)) == 9)

    user.qtbot.keyClick(panel.ranking, Qt.Key.Key_Down)
    assert titles(user) == ["Sow", "Harvest", "Position"]


def test_the_controls_are_live(user, panel):
    user.open(EXAMPLES / "search/index.html")
    panel.details.controls.require_link.setChecked(True)
    user.until(lambda: panel.ranking.count() == 1)
    panel.details.controls.min_records.setValue(50)
    user.until(lambda: not titles(user))
    panel.details.controls.reset()
    user.until(lambda: panel.ranking.count() == 2)

    user.session.set_selection(user.ask(select_by_css, "dl"))
    panel.details.controls.within.setChecked(True)
    user.until(lambda: titles(user) == ["Sow", "Harvest", "Position"])


def test_items_like_the_one_pointed_at_are_found_and_kept_as_the_page_changes(
    user, panel, tmp_path
):
    pair = each("<p><b>{town}</b> <i>open</i> <span>{i} days</span></p>", 2)
    (tmp_path / "p.html").write_text(site(f"<aside>{pair}</aside><main>{each(CARD)}</main>"))
    user.open(tmp_path / "p.html")
    assert titles(user) == NAMES[:6]
    user.point_at("aside b")
    user.click(panel.like_button)
    user.until(lambda: titles(user) == TOWNS[:2])

    more = "<p><b>Ely</b> <i>open</i> <span>9 days</span></p>"
    user.evaluate(f"document.querySelector('aside').insertAdjacentHTML('afterbegin', '{more}')")
    user.until(lambda: titles(user) == ["Ely", *TOWNS[:2]])


def test_a_click_in_the_plot_selects_on_the_page(user, panel):
    user.open(EXAMPLES / "search/index.html")
    panel.details.setCurrentIndex(2)
    user.until(lambda: panel.details.plot.points and panel.details.plot.canvas.isVisible())
    (advert,) = [spot for spot in panel.details.plot.points if spot.is_outlier]
    canvas = panel.details.plot.canvas
    canvas.grab()  # lays the axes out
    place = canvas.getViewBox().mapViewToScene(QPointF(advert.box.left, advert.box.top))
    user.qtbot.mouseClick(
        canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.mapFromScene(place)
    )
    user.until(lambda: user.session.document.selection.nodes == advert.nodes)


def test_the_list_becomes_a_template_whose_columns_can_be_edited(user):
    user.open(EXAMPLES / "shop/index.html")
    records = user.window.records
    user.workspace.switch_column(1, False)
    detected = records.table().rows()
    user.choose("Tools", "Make Template")
    user.until(lambda: user.workspace.source is TEMPLATE and records.table().rows() == detected)
    user.choose("Edit", "Column", "Hide")
    user.until(lambda: "title" not in records.table().rows()[0])
    user.choose("Edit", "Undo Table")
    user.until(lambda: records.table().rows() == detected)


def test_a_large_page_shows_its_main_list_before_the_others(user, panel, tmp_path):
    (tmp_path / "p.html").write_text(site(f"<main>{each(CARD, 400)}</main>"))
    shown = []
    user.session.changed.connect(lambda: shown.append(len(user.session.document.lists.structures)))
    user.open(tmp_path / "p.html")
    user.until(lambda: panel.ranking.count() > 1)
    assert next(filter(None, shown)) == 1
    assert len(titles(user)) == 400


def test_the_panel_says_what_a_list_may_lack(user, panel, tmp_path):
    cards = each(CARD.replace("<h3>", "<button class=expander>+</button><h3>"))
    (tmp_path / "p.html").write_text(site(f"<main>{cards}</main><script></script>"))
    user.open(tmp_path / "p.html")
    user.until(lambda: "folded content" in panel.gaps.text())
    user.open(EXAMPLES / "shop/index.html")
    user.until(panel.gaps.isHidden)
