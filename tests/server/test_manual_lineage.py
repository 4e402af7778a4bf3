"""Nodes and edges made by hand, through the API, beside what scans find."""

import pytest

import headwater
from tests.support.serving import client_as

SQL = """
CREATE TABLE orders (id int, amount int, note text);
CREATE VIEW revenue AS SELECT sum(amount) AS total FROM orders WHERE id > 0;
"""


class Graph:
    def __init__(self, api, store, folder):
        self.api, self.store, self.folder = api, store, folder

    def scan(self, sql):
        (self.folder / "q.sql").write_text(sql)
        headwater.scan(self.store, self.folder / "q.sql", dialect="postgres")

    def read(self, **query):
        return self.api.get("/lineage/graph", params=query).raise_for_status().json()

    def id_of(self, name):
        (found,) = (node["id"] for node in self.read()["nodes"] if node["name"] == name)
        return found

    def edges(self):
        return {edge["id"]: edge for edge in self.read()["edges"]}

    def post_node(self, name, type="table", **more):
        return self.api.post("/lineage/nodes", json={"name": name, "type": type, **more})

    def node(self, *given, **more):
        return self.post_node(*given, **more).raise_for_status().json()["id"]

    def post_edge(self, source, target, *mappings, type="derived_from", **more):
        body = {"source_id": source, "target_id": target, "type": type, "column_mappings": pairs(*mappings)}
        return self.api.post("/lineage/edges", json=body | more)

    def edge(self, *given, **more):
        return self.post_edge(*given, **more).raise_for_status().json()["id"]

    def reached(self, name):
        nodes = headwater.impact(self.store, name)["nodes"]
        return {".".join(filter(None, (n["object"], n["column"]))): n["reason"] for n in nodes}


def pairs(*mappings):
    return [dict(zip(("source", "target"), mapping.split(">"), strict=True)) for mapping in mappings]


@pytest.fixture
def graph(store, tmp_path):
    with client_as(store, "admin", edit_rate=1000) as api:
        made = Graph(api, store, tmp_path)
        made.scan(SQL)
        yield made


def test_a_drawn_edge_is_walked_and_outlives_scans(graph):
    created = graph.post_node("Sales v1.2", "dashboard", connection="bi")
    board = created.json()["id"]
    assert (created.status_code, created.json()["name"], created.json()["detected_by"]) == (
        201,
        "Sales v1.2",
        "manual",
    )
    edge = graph.edge(graph.id_of("revenue"), board, description="Weekly")
    graph.scan(SQL + "CREATE TABLE other (a int);")

    assert (graph.edges()[edge]["detected_by"], graph.edges()[edge]["description"]) == ("manual", "Weekly")
    assert graph.reached("orders.amount")['"Sales v1.2"'] == "possible"
    assert {node["name"] for node in graph.read(connection="bi")["nodes"]} == {"Sales v1.2", "revenue"}
    assert board not in {node["id"] for node in graph.read(as_of=1)["nodes"]}
    with graph.store.read() as snapshot:
        assert [revision.author for revision in snapshot.history()[1:3]] == ["admin", "admin"]


def test_the_rules_for_nodes_and_edges(graph):
    orders, sheet = graph.id_of("orders"), graph.node("Budget.xlsx", "file")
    graph.edge(orders, sheet)
    before = graph.read()
    refusals = [
        (409, graph.post_node("Budget.xlsx", "file")),
        (409, graph.post_node("ORDERS")),
        (409, graph.post_node("shop.public.orders", "view")),
        (409, graph.post_edge(orders, sheet)),
        (409, graph.api.patch(f"/lineage/nodes/{sheet}", json={"name": "orders", "type": "table"})),
        (422, graph.post_node("  ")),
        (422, graph.post_node("x", "column")),
        (422, graph.post_edge(sheet, sheet)),
        (422, graph.post_edge(sheet, orders, "new>missing")),
        (422, graph.api.patch(f"/lineage/nodes/{orders}", json={"name": "mine"})),
        (422, graph.api.delete(f"/lineage/nodes/{orders}")),
        (404, graph.post_edge(orders, 999_999)),
        (404, graph.api.delete("/lineage/edges/999999")),
        (404, graph.api.get("/lineage/graph?connection=nowhere")),
    ]
    assert [answer.status_code for _, answer in refusals] == [status for status, _ in refusals]
    assert graph.read() == before


def test_mappings_create_columns_on_a_manual_node_and_carry_only_their_own(graph):
    edge = graph.edge(graph.id_of("orders"), graph.node("mart.export"), "AMOUNT>Total")
    assert graph.edges()[edge]["column_mappings"] == pairs("amount>Total")
    assert graph.reached("orders.amount")["mart.export.Total"] == "value"
    assert graph.reached("orders.note") == {}

    change = {"type": "copied_from", "column_mappings": pairs("note>remark")}
    assert graph.api.patch(f"/lineage/edges/{edge}", json=change).json()["id"] == edge
    assert change.items() <= graph.edges()[edge].items()
    assert graph.reached("orders.note")["mart.export.remark"] == "value"
    assert graph.reached("export.Total") == {}


@pytest.mark.parametrize(
    "change", [{"name": "New"}, {"name": "OLD"}, {"type": "pipeline"}, {"connection": "crm"}]
)
def test_a_changed_node_keeps_its_id_and_edges(graph, change):
    node = graph.node("old")
    graph.edge(graph.id_of("orders"), node, "id>key", description="Kept")
    edges = graph.edges()
    changed = graph.api.patch(f"/lineage/nodes/{node}", json=change).json()
    assert (change | {"id": node}).items() <= changed.items()
    assert graph.edges() == edges
    assert len(graph.read()["nodes"]) == 3

    graph.store.undo(graph.read()["revision"], "tester")
    assert (graph.id_of("old"), graph.edges()) == (node, edges)


def test_a_renamed_node_frees_its_old_name_and_is_adopted_by_its_new_one(graph):
    node = graph.node("draft")
    graph.api.patch(f"/lineage/nodes/{node}", json={"name": "customers"})
    assert graph.node("draft") != node
    edge = graph.edge(node, graph.id_of("orders"), "id>id", type="foreign_key")

    graph.scan(
        SQL
        + "CREATE TABLE customers (id int);"
        + "ALTER TABLE orders ADD FOREIGN KEY (id) REFERENCES customers (id);"
    )
    assert graph.id_of("customers") == node
    both = graph.edges()[edge]
    assert (both["detected_by"], both["origins"], both["column_mappings"]) == (
        "manual",
        ["auto", "manual"],
        pairs("id>id"),
    )


def test_deleting_a_node_takes_its_edges_and_can_be_undone(graph):
    before, node = graph.read(), graph.node("job", "pipeline")
    graph.edge(graph.id_of("orders"), node, "id>id")
    graph.edge(node, graph.id_of("revenue"), type="related")
    drawn = graph.read()
    assert len(drawn["edges"]) == len(before["edges"]) + 2

    assert graph.api.delete(f"/lineage/nodes/{node}").status_code == 204
    assert graph.read() | {"revision": 1} == before
    assert graph.api.delete(f"/lineage/nodes/{node}").status_code == 404
    graph.store.undo(graph.read()["revision"], "tester")
    assert graph.read()["edges"] == drawn["edges"]


def test_an_automatic_edge_takes_a_description_and_stays_deleted(graph):
    ((edge, found),) = graph.edges().items()
    assert (found["detected_by"], found["column_mappings"]) == ("auto", pairs("amount>total"))
    assert graph.api.patch(f"/lineage/edges/{edge}", json={"type": "copied_from"}).status_code == 422
    assert graph.api.patch(f"/lineage/edges/{edge}", json={"column_mappings": []}).status_code == 422
    graph.api.patch(f"/lineage/edges/{edge}", json={"description": "Nightly"}).raise_for_status()
    graph.scan("-- moved\n" + SQL)
    assert graph.edges() == {edge: found | {"description": "Nightly"}}

    assert graph.api.delete(f"/lineage/edges/{edge}").status_code == 204
    graph.scan(SQL.replace(" FROM", "\n  FROM"))
    assert graph.edges() == {}
    assert graph.reached("orders.amount") == {}


def test_drawing_over_an_automatic_edge_backs_it_twice(graph):
    (automatic,) = graph.edges()
    edge = graph.edge(graph.id_of("orders"), graph.id_of("revenue"), "amount>total")
    assert [(found["id"], found["origins"]) for found in graph.edges().values()] == [
        (edge, ["auto", "manual"])
    ]
    assert graph.api.get(f"/lineage/edges/{automatic}").json()["id"] == edge

    graph.scan("CREATE TABLE orders (amount int); CREATE TABLE revenue (total int);")
    assert graph.edges()[edge]["origins"] == ["manual"]


def test_a_refusal_is_a_sentence_that_keeps_the_case_of_a_leading_name(graph):
    orders = graph.id_of("orders")
    assert graph.api.delete(f"/lineage/nodes/{orders}").json()["detail"].startswith("default:public.orders ")
    assert graph.post_edge(orders, orders).json()["detail"].startswith("A node ")
