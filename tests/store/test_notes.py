from headwater.model import Kind, Method, Note
from tests.support.findings import asset_ids, end, say, table


def noted(store, as_of=None, **filters):
    with store.read(as_of) as snapshot:
        return {note.key: note.asset_id for note in snapshot.notes(**filters)}


def test_a_note_follows_its_subject_through_a_merge(store):
    say(store, "hand", Note("term", "PII", {}, end("s.t/EMAIL")), method=Method.MANUAL)
    assert noted(store) == {"PII": None}
    assert asset_ids(store) == {}
    say(store, "a.sql", table("db.s.t", "email"), table("db.s.other"))
    ids = asset_ids(store)
    assert noted(store, object_ids=[ids["db.s.t"]]) == {"PII": ids["db.s.t.email"]}
    assert noted(store, object_ids=[ids["db.s.other"]]) == {}


def test_a_note_outlives_its_subject_and_can_be_read_back(store):
    notes = [Note("owner", "finance", {"since": 2020}, end("s.load")), Note("glossary", "PII", {})]
    say(store, "a.sql", table("s.load", kind=Kind.PROCEDURE))
    say(store, "hand", *notes, method=Method.MANUAL)
    assert noted(store, kinds=["owner"]) == {"finance": asset_ids(store)["s.load"]}
    say(store, "a.sql")
    with store.read() as snapshot:
        owner, _ = snapshot.notes()
        assert (owner.asset_id, str(owner.subject), owner.body) == (None, "s.load", {"since": 2020})
        reading = snapshot.hand_made(owner.origin_id)
    with store.write("tester", "the same again") as writer:
        writer.apply(reading)
    assert writer.revision is None


def test_notes_have_history(store):
    first = say(store, "hand", Note("glossary", "PII", {}), method=Method.MANUAL)
    second = say(store, "hand", Note("glossary", "Secret", {}), method=Method.MANUAL)
    assert (list(noted(store, first.id)), list(noted(store))) == (["PII"], ["Secret"])
    store.undo(second.id, "tester")
    assert list(noted(store)) == ["PII"]
