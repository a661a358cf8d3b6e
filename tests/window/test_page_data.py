import json

from core.table.transforms import switch_column
from tests.jobs import sites


def test_the_data_is_offered_off_and_can_be_switched_on_after_collecting(user, serve, pagelens):
    user.open(serve(sites.data_shop()))
    user.until(lambda: "data.stock" in [spec.column.name for spec in user.workspace.columns])
    assert "data.stock" not in user.rows[0]
    assert user.collect().complete
    user.edit_column(switch_column, "data.stock", True)
    assert [row["data.stock"] for row in user.rows] == [str(n * 7) for n in range(12)]
    done = pagelens(*user.copy_command())
    assert json.loads(done.stdout)["records"] == user.rows


def test_the_inspector_shows_the_records_json_and_its_request(user, serve):
    user.open(site := serve(sites.data_shop()))
    user.until(lambda: user.workspace.table.records)
    user.point_at(".row:nth-child(2) .price")
    user.window.show_inspector()
    data = user.window.inspector.data
    user.until(data.isVisible)
    assert data.request.text() == f"GET {site}api?page=1"
    assert json.loads(data.json.toPlainText()) == {"name": sites.title(1), "n": 1, "stock": 7}
