"""The example warehouse is real SQL: PostgreSQL builds it, loads it and gets the right figures."""

from pathlib import Path

import psycopg
import pytest

HERE = Path(__file__).parent
WAREHOUSE = HERE.parents[1] / "examples" / "warehouse"
FEED = "feeds/exchange_rates.csv"


def run(connection, files):
    for file in sorted(files):
        before, from_feed, after = file.read_text(encoding="utf-8").partition(f"FROM '{FEED}'")
        if not from_feed:
            connection.execute(before)
            continue
        # The server cannot see the checkout, so the same COPY takes the file over the connection.
        setup, _, copy = before.rpartition(";")
        connection.execute(setup)
        with connection.cursor().copy(f"{copy} FROM STDIN {after}") as stream:
            stream.write((WAREHOUSE / FEED).read_bytes())


def run_nightly_loads(connection):
    run(connection, WAREHOUSE.glob("4_loads/*.sql"))
    connection.execute("REFRESH MATERIALIZED VIEW marts.daily_revenue")


@pytest.fixture
def warehouse(postgres_url):
    with psycopg.connect(postgres_url) as connection:
        run(connection, WAREHOUSE.rglob("*.sql"))
        run(connection, [HERE / "sample_rows.sql"])
        run_nightly_loads(connection)
        yield connection
        connection.rollback()


def test_revenue_reaches_the_marts(warehouse):
    profit = warehouse.execute("SELECT net_revenue, adjustments, gross_profit FROM marts.monthly_profit")
    assert profit.fetchall() == [(585, -15, 206)]

    scorecard = warehouse.execute("SELECT active_customers, on_time_rate FROM marts.company_scorecard")
    assert scorecard.fetchall() == [(2, 1)]


def test_the_procedure_values_each_customer(warehouse):
    values = warehouse.execute("SELECT customer_id, lifetime_value FROM marts.customer_overview ORDER BY 1")
    assert values.fetchall() == [(1, 390), (2, 190)]


def test_a_second_night_merges_a_new_price_and_audits_it(warehouse):
    warehouse.execute("UPDATE raw.products SET list_price = 220")
    run_nightly_loads(warehouse)

    changes = warehouse.execute("SELECT sku, old_price, new_price FROM audit.price_changes")
    assert changes.fetchall() == [("TENT-2", 200, 220)]
    assert warehouse.execute("SELECT net_revenue FROM marts.company_scorecard").fetchall() == [(585,)]
