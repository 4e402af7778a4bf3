import pytest

from headwater.lineage import AmbiguousNameError, UnknownNameError, resolve
from headwater.model import Column, ColumnName, Declaration, HeadwaterError, Kind, ObjectName
from tests.support.findings import say, table


@pytest.fixture
def snapshot(store):
    file = Declaration(ObjectName.of("in/a.csv"), Kind.FILE, (Column(ColumnName('x:"y"', 'x:"y"')),))
    say(
        store,
        "a.sql",
        table("raw.orders", "id amount"),
        table("raw.Orders", "id"),
        table("mart.sales", "id"),
        file,
    )
    say(store, "a.sql", table("sales"), table("old.sales"), connection="dw")
    with store.read() as pinned:
        yield pinned


def test_any_unambiguous_ending_will_do(snapshot):
    for typed, meant in {
        "amount": "default:raw.orders.amount",
        " RAW.ORDERS.AMOUNT ": "default:raw.orders.amount",
        "Orders.id": "default:raw.Orders.id",
        "orders": "default:raw.orders",
        "default:sales": "default:mart.sales",
        "DW:sales": "dw:sales",
        '"in/a.csv"."x:""y"""': 'default:"in/a.csv"."x:""y"""',
        "in/a.csv": 'default:"in/a.csv"',
    }.items():
        assert resolve(snapshot, typed).full_name == meant


def test_full_names_and_ids_always_work(snapshot):
    for asset in snapshot.search(limit=None):
        assert resolve(snapshot, asset.full_name) == resolve(snapshot, f"#{asset.id}") == asset


def test_other_names_say_what_they_could_be(snapshot):
    with pytest.raises(AmbiguousNameError, match=r"default:mart.sales \(#\d+\), dw:old.sales"):
        resolve(snapshot, "sales")
    with pytest.raises(UnknownNameError, match=r"nearest: default:raw\.orders\.amount"):
        resolve(snapshot, "orders.amuont")
    for bad in ("", "a..b", 'a."b', "a.", "#999999", "#" + "9" * 40, "#1", "a\0"):
        with pytest.raises(HeadwaterError):
            resolve(snapshot, bad)
