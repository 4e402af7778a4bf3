"""The shop sample: one pipeline as several tools see it, and ways to ask a store about it."""

import gzip
import json
from pathlib import Path

import headwater
from headwater.model import Kind

SHOP = Path(__file__).parents[1] / "samples/shop"
SHARED_SAMPLES = Path(__file__).parents[3] / "shared/samples"

TABLES = {
    f"shop.{schema}.{name}"
    for schema, names in {
        "raw": "customers Orders payments_v2 refunds",
        "analytics": "countries stg_customers stg_orders",
        "analytics_history": "customers_history",
        "analytics_marts": "orders dim_customers_v1 dim_customers_v2 email_changes revenue_by_country",
    }.items()
    for name in names.split()
}


def artifact(name, folder=SHOP / "postgres"):
    return json.loads(gzip.decompress((folder / f"{name}.json.gz").read_bytes()))


def tables(store):
    """With repeats, if an object has several nodes."""
    with store.read() as snapshot:
        return sorted(asset.path for asset in snapshot.search(kinds=[Kind.TABLE, Kind.VIEW], limit=None))


def upstream(store, name, **options):
    nodes = headwater.trace(store, name, **options)["nodes"]
    return {".".join(filter(None, (node["object"], node["column"]))) for node in nodes}


def raw_sources(store, name):
    return {found.removeprefix("shop.") for found in upstream(store, name) if found.startswith("shop.raw.")}


def notes(store, kind):
    """Bodies by the dotted name of an active subject."""
    found = {}
    with store.read() as snapshot:
        for note in snapshot.notes([kind]):
            if note.asset_id:
                found.setdefault(snapshot.asset(note.asset_id).dotted, []).append(note.body)
    return found
