from headwater.ingest.scan import scan
from tests.support.findings import asset_ids
from tests.support.serving import client_as
from tests.support.shop import SHOP


def test_resources_match_objects_and_columns(store):
    scan(store, [str(SHOP / "duckdb")])
    ids = asset_ids(store)
    with client_as(store, "viewer") as api:
        listed = api.get("/dbt/resources", params={"resource_type": "source"}).json()
        assert [one["name"] for one in listed["items"]] == ["app.customers", "app.orders", "app.payments"]
        assert listed["counts"]["model"] == 9

        column = ids["shop.analytics_marts.orders.customer_id"]
        model, test = api.get("/dbt/resources", params={"asset_id": column}).json()["items"]
        assert (model["unique_id"], test["assets"][0]["id"]) == ("model.shop.fct_orders", column)
        assert api.get(f"/dbt/resources/{test['unique_id']}").json()["result"]["status"] == "pass"

        details = api.get("/dbt/resources/model.shop.fct_orders").json()
        assert "ref('stg_orders')" in details["sql"] and "__dbt__cte__" in details["compiled_sql"]
        columns = {one["name"]: one["asset_id"] for one in details["columns"]}
        assert (columns["customer_id"], columns["discount"]) == (column, None)
        assert {one["name"]: bool(one["assets"]) for one in details["parents"]} == {
            "int_order_totals": False,
            "stg_orders": True,
        }
        assert api.get("/dbt/resources/model.shop.nothing").status_code == 404
