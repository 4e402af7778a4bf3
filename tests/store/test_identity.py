from itertools import permutations

import pytest

from headwater.model import Action, Kind, Method, Rank, Usage
from headwater.store import Store
from tests.support.findings import asset_ids, edges, flow, name, reading, say, table, write


def test_a_partial_name_merges_redirects_and_parts_again(store):
    say(store, "v.sql", flow("s.t/a", "s.v/a"))
    apart, ids = edges(store), asset_ids(store)

    say(store, "one.sql", table("one.s.t", "a"))
    assert list(edges(store)) == ["one.s.t.a > s.v.a"]
    with store.read() as snapshot:
        assert snapshot.asset(ids["s.t"]).dotted == "one.s.t"
        assert snapshot.asset(ids["s.t.a"]).dotted == "one.s.t.a"

    say(store, "two.sql", table("two.s.t", "a"))
    assert edges(store) == apart
    assert ids.items() <= asset_ids(store).items()
    with store.read() as snapshot:
        [problem] = snapshot.problems()
    assert (problem.code, problem.file) == ("ambiguous-object", "v.sql")
    assert problem.message == "s.t could be any of one.s.t, two.s.t"
    assert list(edges(store, as_of=2)) == ["one.s.t.a > s.v.a"]


def test_reading_order_never_matters(tmp_path):
    readings = [
        reading("ddl.sql", table("s.orders", "id")),
        reading("job", flow("DB.S.ORDERS/ID", "db.s.out/id"), method=Method.OPENLINEAGE),
        reading("db", table("db.s.orders", "id total", rank=Rank.LIVE), method=Method.DATABASE),
        reading("v.sql", flow("orders/total", "out/total")),
    ]
    for number, order in enumerate(permutations(readings)):
        with Store(tmp_path / f"{number}.db") as store:
            for one in order:
                write(store, one)
            assert set(edges(store)) == {"db.s.orders.id > db.s.out.id", "db.s.orders.total > db.s.out.total"}
            assert len(asset_ids(store)) == 6


@pytest.mark.parametrize(
    "first, second",
    [
        ([table("s.Orders")], [table("s.orders")]),
        ([table("orders", kind=Kind.SCRIPT)], [table("s.orders")]),
        ([table("orders", kind=Kind.PROCEDURE)], [table("s.orders")]),
        ([table("orders"), flow("raw.orders", "orders")], []),
    ],
)
def test_names_known_to_differ_stay_apart(store, first, second):
    write(store, reading("a.sql", *first), reading("b.sql", *second))
    assert len(asset_ids(store)) == 2


def test_columns_that_differ_only_in_case_stay_apart_when_declared(store):
    say(store, "a.sql", table("t", "id ID"), flow("t/ID", "v/a"), flow("t/id", "v/b"))
    assert set(edges(store)) == {"t.ID > v.a", "t.id > v.b"}


def test_a_discovered_object_adopts_a_hand_made_node(store):
    say(store, "batch", table("Orders", "id"), flow("Orders/id", "board"), method=Method.MANUAL)
    ids, [relation_id] = asset_ids(store), edges(store).values()
    say(store, "a.sql", table("s.orders", "id total", Kind.VIEW))
    assert edges(store) == {"s.orders.id > board": relation_id}
    with store.read() as snapshot:
        adopted = snapshot.asset(ids["Orders"])
    assert (adopted.id, adopted.dotted, adopted.kind, adopted.manual) == (
        ids["Orders"],
        "s.orders",
        "view",
        False,
    )


def test_connections_never_merge_but_a_relation_may_join_them(store):
    say(store, "a.sql", table("s.t", "a"), connection="dw")
    say(store, "a.sql", table("s.t", "a"), connection="app")
    with store.read() as snapshot:
        source, target = sorted(snapshot.named("a"), key=lambda asset: asset.connection)
        ends = {"source": snapshot.end_of(source.id), "target": snapshot.end_of(target.id)}
    say(store, "batch", flow("x", "y")._replace(**ends), method=Method.MANUAL)
    with store.read() as snapshot:
        [relation] = snapshot.relations(connection="dw")
        assert relation[1:3] == (source.id, target.id)
        assert snapshot.count() == 4


@pytest.mark.parametrize("alias_first", [True, False])
def test_an_alias_brings_names_home_whenever_it_is_added(store, alias_first):
    def add_alias():
        with store.write("tester", "alias") as writer:
            writer.configure("dw", aliases=["host:5432"])

    def read_event():
        say(
            store,
            "job",
            flow("host:5432:s.t/a", "lake:out/a"),
            method=Method.OPENLINEAGE,
            connection="jobs",
        )

    say(store, "a.sql", table("s.t", "a"), connection="dw")
    for step in (add_alias, read_event) if alias_first else (read_event, add_alias):
        step()
    with store.read() as snapshot:
        assert [c.name for c in snapshot.connections()] == ["dw", "jobs", "lake"]
        assert snapshot.asset(snapshot.relations()[0].source_id).full_name == "dw:s.t.a"


def test_a_symlink_merges_until_it_is_withdrawn(store):
    say(store, "a", flow("lake:path/a", "out/a"), method=Method.OPENLINEAGE)
    say(store, "b", method=Method.OPENLINEAGE, same_as=[(name("lake:path"), name("s.t"))])
    assert list(edges(store)) == ["s.t.a > out.a"]
    say(store, "b", method=Method.OPENLINEAGE)
    assert list(edges(store)) == ["path.a > out.a"]


def test_related_is_one_relation_whichever_end_comes_first(store):
    say(store, "a.sql", flow("a/x", "b/x", None, "related"), flow("b/x", "a/x", None, "related"))
    with store.read() as snapshot:
        assert snapshot.relation_count() == 1


def test_a_routine_and_a_table_may_share_a_name(store):
    call = Usage(name("job"), Action.CALLS, name("s.orders"))
    say(store, "f.sql", table("s.orders", kind=Kind.FUNCTION), call, flow("s.orders", "report", None))
    with store.read() as snapshot:
        assert [asset.kind for asset in snapshot.named("orders")] == ["function"]
    say(store, "t.sql", table("s.orders", "id"))
    with store.read() as snapshot:
        assert sorted(asset.kind for asset in snapshot.named("orders")) == ["function", "table"]
        assert snapshot.asset(snapshot.usages()[0].object_id).kind == "function"
        assert snapshot.asset(snapshot.relations()[0].source_id).kind == "table"
