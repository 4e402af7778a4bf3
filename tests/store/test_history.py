import pytest

from headwater.model import Kind, Method, Statement
from headwater.store import NotFoundError, UndoRefusedError
from tests.support.findings import edges, flow, say, table, write


def test_diff_goes_either_way(store):
    say(store, "a.sql", flow("t/a", "v/a"), flow("t/b", "v/b"))
    say(store, "a.sql", flow("t/a", "v/a", "aggregation"), flow("t/c", "v/c"))
    with store.read(1) as old, store.read(2) as new:
        forward, backward = new.difference_from(old), old.difference_from(new)
    assert [r.id for r in forward.added] == [r.id for r in backward.retired] == [edges(store)["t.c > v.c"]]
    assert [r.id for r in forward.retired] == [edges(store, 1)["t.b > v.b"]]
    assert [r.subtype for r in forward.changed] == ["aggregation"]
    assert {a.dotted for a in forward.assets_retired} == {"t.b", "v.b"}


def test_undo_is_a_new_revision_that_restores_the_digest(store):
    say(store, "a.sql", flow("t/a", "v/a"), digest="one")
    say(store, "a.sql", flow("t/b", "v/b"), digest="two")
    say(store, "b.sql", flow("t/a", "w/a"))
    assert store.undo(2, "tester")[3:5] == ("undo revision 2", 2)
    assert set(edges(store)) == {"t.a > v.a", "t.a > w.a"}
    assert list(edges(store, 2)) == ["t.b > v.b"]
    with store.read() as snapshot:
        assert snapshot.origins()[0].digest == "one"


def test_undo_names_the_later_change_and_works_once_that_is_undone(store):
    say(store, "a.sql", flow("t/a", "v/a"))
    say(store, "a.sql", flow("t/b", "v/b"))
    with pytest.raises(UndoRefusedError, match=r"revision 2 \(test, by tester\)"):
        store.undo(1, "tester")
    store.undo(2, "tester")
    with pytest.raises(UndoRefusedError, match="already undone by revision 3"):
        store.undo(2, "tester")
    store.undo(1, "tester")
    assert edges(store) == {}
    store.undo(4, "tester")
    assert list(edges(store)) == ["t.a > v.a"]
    with pytest.raises(NotFoundError):
        store.undo(99, "tester")


def test_a_deleted_relation_outlives_edits_and_merges_until_lifted(store):
    say(store, "a.sql", flow("s.t/a", "s.v/a", line=1))
    with store.write("editor", "delete") as writer:
        writer.delete_relations(edges(store).values(), "wrong")
    say(store, "a.sql", flow("db.s.t/a", "db.s.v/a", line=5))
    say(store, "b.sql", flow("db.s.t/a", "db.s.v/a"))
    assert edges(store) == {}
    with store.read() as snapshot:
        [suppression] = snapshot.suppressions()
    assert (suppression.source, suppression.reason, suppression.created_by) == ("s.t.a", "wrong", "editor")
    with store.write("editor", "lift") as writer:
        writer.lift(suppression.id)
    assert list(edges(store)) == ["db.s.t.a > db.s.v.a"]
    store.undo(writer.revision.id, "editor")
    assert edges(store) == {}


def test_a_relation_goes_with_its_last_reference(store):
    say(store, "a.sql", flow("t/a", "v/a"))
    say(store, "batch", flow("t/a", "v/a"), method=Method.MANUAL)
    say(store, "log", Statement("q", 1, "shape"), flow("t/a", "v/a", statement=0), method=Method.QUERY_LOG)
    for remaining in (("manual", "query_log", "sql"), ("manual", "query_log"), ("query_log",)):
        with store.write("editor", "delete") as writer:
            [relation] = writer.before.relations()
            assert relation.methods == remaining
            writer.delete_references([writer.before.evidence([relation.id])[relation.id][0].id])
    say(store, "log 2", Statement("Q", 1, "shape"), flow("t/a", "v/a", statement=0), method=Method.QUERY_LOG)
    assert edges(store) == {}
    say(store, "b.sql", flow("t/a", "v/a"))
    assert list(edges(store)) == ["t.a > v.a"]


def test_a_hand_edit_can_be_read_back_changed_and_applied(store):
    nodes = (table("Board", "tile", Kind.DASHBOARD), table("etl:job", kind=Kind.PIPELINE))
    say(
        store, "batch", *nodes, flow("dw:s.t/a", "Board/tile"), flow("etl:job", "Board"), method=Method.MANUAL
    )
    with store.read() as snapshot:
        edit = snapshot.hand_made(snapshot.origins()[0].id)
    assert write(store, edit) is None
    edit.findings.references.pop()
    write(store, edit)
    assert list(edges(store)) == ["s.t.a > Board.tile"]
