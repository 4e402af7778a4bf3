"""The catalog's lists and an editor's words, on both databases."""

import pytest

from headwater.model import Kind, Method
from headwater.model.notes import CheckStatus, check_note, description_note, owner_note
from tests.support.findings import asset_ids, end, flow, say, table
from tests.support.serving import client_as


@pytest.fixture
def api(store):
    say(
        store,
        "tables",
        table("b.orders", "id total"),
        table("a.Revenue", "total spare", Kind.VIEW),
        table("loose"),
        flow("b.orders/total", "a.Revenue/total"),
        description_note(end("b.orders"), "Scanned"),
        owner_note(end("b.orders"), "Robot"),
    )
    say(store, "more", table("a.archive", "id"), connection="Cold")
    with client_as(store, "editor") as client:
        yield client


def test_lists_are_filtered_sorted_and_paged_on_the_server(api):
    def listed(path="catalog", **params):
        return " ".join(item["name"] for item in api.get(f"{path}", params=params).json()["items"])

    assert listed(connection="default") == "Revenue orders loose"
    assert listed(sort="name", descending=True) == "Revenue orders loose archive"
    assert listed(sort="connection", limit=1) == "archive"
    assert listed(sort="name", limit=2, offset=1) == "loose orders"
    assert listed(kind="view") == listed(schema="A", connection="default") == "Revenue"
    assert listed(has_lineage=False, sort="name") == "archive loose"
    assert listed(of="attributes", has_lineage=True) == "total total"
    assert listed(of="attributes", q="revenue sp") == "spare"
    assert listed(of="attributes", kind="view") == ""
    assert listed(as_of=1, sort="name") == "loose orders Revenue"
    assert listed("search", q="id", connection="Cold", schema="a", kind="column") == "id"
    assert api.get("catalog", params={"limit": 1}).json()["total"] == 4
    assert {"connection": "Cold", "schema": "a", "kind": "table", "objects": 1} in api.get(
        "catalog/places"
    ).json()


def test_an_edit_covers_what_sources_say_until_it_is_emptied(api, store):
    url = f"assets/{asset_ids(store)['b.orders']}"

    def change(**body):
        answer = api.patch(url, json=body).json()
        return answer["description"], answer["owners"], answer["edited"]

    assert change(description=" Ours ") == ("Ours", ["Robot"], ["description"])
    assert change(owners=["Ada", "Bo", "Ada "]) == ("Ours", ["Ada", "Bo"], ["description", "owners"])
    with store.read() as snapshot:
        revision = snapshot.revision
    change(description="Ours")
    with store.read() as snapshot:
        assert snapshot.revision == revision
    assert change(description="", owners=[]) == ("Scanned", ["Robot"], [])
    assert api.patch(url, json={"owner": "Ada"}).status_code == 422
    assert api.patch("assets/99999", json={"description": "x"}).status_code == 404


def test_a_check_counts_once_and_by_its_latest_result(api, store):
    def check(column, status, at):
        return check_note(
            end(f"b.orders/{column}"), "pair", name="pair", type="unique", tool="t", status=status, at=at
        )

    say(store, "new", check("id", CheckStatus.FAIL, "2026-02"), check("total", CheckStatus.FAIL, "2026-02"))
    say(store, "old", check("id", CheckStatus.PASS, "2026-01"), method=Method.OPENLINEAGE)
    url = f"assets/{asset_ids(store)['b.orders']}"
    assert api.get(url).json()["quality"] == {
        "passed": 0,
        "warned": 0,
        "failed": 1,
        "not_run": 0,
        "profiled": False,
    }
    (only,) = api.get(f"{url}/quality").json()["checks"]
    assert (only["status"], only["columns"]) == ("fail", ["id", "total"])


def test_walks_and_exports_take_a_revision(api, store):
    total = asset_ids(store)["b.orders.total"]
    say(store, "later", flow("a.Revenue/total", "board/total"))
    for as_of, count in ((1, 1), (3, 2)):

        def get(path, as_of=as_of, **params):
            return api.get(f"{path}", params={"as_of": as_of, **params})

        assert len(get(f"lineage/neighbourhood/{total}").json()["relations"]) == count
        assert len(get("lineage/overview").json()["relations"]) == count
        assert get(f"lineage/dependencies/{total}").json()["downstream"] == count
        assert len(get(f"exports/impact/{total}").text.splitlines()) == count + 1
        assert len(get("exports/attribute-relations", format="csv").text.splitlines()) == count + 1
