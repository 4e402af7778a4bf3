"""Business lineage for the bundled example, set up as its data governance team would."""

from headwater.governance import records, remarks, running, why
from headwater.governance.assigning import Assignment, assign
from headwater.governance.list_edits import add_entry
from headwater.governance.lists import SYSTEMS, TERMS
from headwater.governance.rules import add_rule
from headwater.governance.searches import Search
from headwater.governance.settings import change_settings
from headwater.governance.vocabulary import SWITCHED, Type
from headwater.lineage.names import resolve
from headwater.model import Kind
from headwater.model.notes import Layer
from headwater.store import Store

_AUTHOR = "demo"
_SYSTEMS = {
    "Web shop": ("Customers, their orders and their visits", "customers orders order_items web_events"),
    "ERP": ("Products, suppliers and stock", "suppliers categories products stock_movements"),
    "Payment provider": ("Charges and refunds", "payments refunds"),
    "Carriers": ("Parcel tracking", "shipments"),
    "Ad platforms": ("Daily spend on search and social ads", "search_ads social_ads"),
    "Treasury": ("Exchange rates", "exchange_rates"),
}
_TERMS = (
    ("PII", "Identifies a person", False, "customers.email customers.first_name customers.last_name"),
    ("Contact address", "Can be used to write to a person", True, "customers.email"),
)
_RULES = (
    ("Tables in raw are Raw", Search(schema="raw", kind=[Kind.TABLE]), Layer.RAW),
    ("Facts are Consumption", Search(q="fct_", schema="core"), Layer.CONSUMPTION),
    ("Dimensions are Consumption", Search(q="dim_", schema="core"), Layer.CONSUMPTION),
    ("Marts are Presentation", Search(schema="marts"), Layer.PRESENTATION),
    ("Dashboards are Presentation", Search(kind=[Kind.DASHBOARD]), Layer.PRESENTATION),
)


def set_up(store: Store) -> None:
    def ids(names: str, schema: str = "raw") -> list[int]:
        with store.read() as snapshot:
            return [resolve(snapshot, f"warehouse:{schema}.{name}").id for name in names.split()]

    change_settings(
        store, _AUTHOR, enabled=True, properties=dict.fromkeys(SWITCHED, True), dbt_tags_as_terms=True
    )
    for name, search, layer in _RULES:
        add_rule(store, _AUTHOR, name, search, layer, {})
    for name, (description, tables) in _SYSTEMS.items():
        add_entry(store, _AUTHOR, SYSTEMS, name, description)
        assign(store, _AUTHOR, ids(tables), Assignment(add={Type.SYSTEM_OF_RECORD: [name]}))
    for name, description, copies_only, columns in _TERMS:
        add_entry(store, _AUTHOR, TERMS, name, description, copies_only)
        assign(store, _AUTHOR, ids(columns), Assignment(add={Type.TERMS: [name]}))
    [refunds, shipments] = ids("refunds shipments")
    disputed = "Finance and the provider disagree on which month a partial refund belongs to."
    remarks.add_remark(store, _AUTHOR, records.ISSUE, refunds, "Partial refunds are disputed", disputed)
    remarks.add_remark(store, _AUTHOR, records.WARNING, shipments, "Tracking can be two days late")
    running.run(store, _AUTHOR)
    [hashed] = ids("stg_customers.email_hash", "staging")
    why.suppress(store, _AUTHOR, hashed, Type.TERMS, "pii", "Only a hash of the address")
    running.run(store, _AUTHOR)
