"""What the demo promises about the example warehouse."""

from pathlib import Path

import pytest

import headwater
from headwater.model import Effect, ProblemCode, RelationType
from headwater.server.demo import demo_store
from headwater.sql import Script, analyse_scripts

WAREHOUSE = Path(__file__).parents[2] / "examples" / "warehouse"


@pytest.fixture(scope="module")
def findings():
    files = {file.relative_to(WAREHOUSE).as_posix(): file for file in sorted(WAREHOUSE.rglob("*.sql"))}
    return analyse_scripts(
        [Script(name, file.read_text(encoding="utf-8"), "postgres", name) for name, file in files.items()]
    )


def test_the_only_gap_is_the_deliberate_one(findings):
    problems = [(name, problem.code) for name, found in findings.items() for problem in found.problems]
    assert problems == [("3_core/manual_adjustments.sql", ProblemCode.DYNAMIC_SQL)]


def test_net_revenue_comes_from_these_raw_columns(findings):
    flows = [
        (str(reference.source), str(reference.target))
        for found in findings.values()
        for reference in found.references
        if reference.type is RelationType.DERIVED_FROM and reference.effect is Effect.DIRECT
    ]
    upstream = {"marts.company_scorecard.net_revenue"}
    while further := {source for source, target in flows if target in upstream} - upstream:
        upstream |= further

    assert {column for column in upstream if column.startswith("raw.")} == {
        "raw.exchange_rates.units_per_eur",
        "raw.order_items.discount_cents",
        "raw.order_items.quantity",
        "raw.order_items.unit_price_cents",
        "raw.orders.shipping_cents",
        "raw.refunds.amount_cents",
    }


def test_the_demo_s_copy_meets_its_data_file():
    with demo_store() as store:
        (file,) = headwater.trace(store, "raw.exchange_rates.units_per_eur")["nodes"]
    assert (file["object"], file["column"]) == ('"feeds/exchange_rates.csv"', "units_per_eur")
