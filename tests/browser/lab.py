"""A store with one small lineage for each thing that the explorer must show, and some large ones."""

import headwater
from headwater.curation.edges import change_edge
from headwater.model import Kind
from tests.support.findings import edges, flow, say, table
from tests.support.shop import SHOP

SQL = """CREATE TABLE crm.customers (id int PRIMARY KEY, name text);
CREATE TABLE crm.days (day date);
CREATE TABLE src.sales (id int, customer_id int, price int, tax int, day date, paid boolean);
CREATE VIEW stage.priced AS SELECT id, customer_id, price, day FROM src.sales;
CREATE VIEW extra.taxed AS SELECT id, tax FROM src.sales;
CREATE TABLE dw.sales (
    id int, parent_id int, customer_id int REFERENCES crm.customers (id), day date, price int, tax int,
    total int GENERATED ALWAYS AS (price + tax) STORED, note text, legacy text);
INSERT INTO dw.sales (id, customer_id, day, price, tax)
SELECT p.id, p.customer_id, p.day,
       p.price * 2,
       t.tax
FROM stage.priced p, extra.taxed t;
CREATE VIEW mart.revenue AS SELECT sum(s.total) AS amount FROM dw.sales s JOIN crm.days d ON d.day = s.day;
CREATE VIEW mart.pairs AS SELECT 1 AS one FROM dw.sales a JOIN dw.sales b ON a.parent_id = b.id;
CREATE VIEW mart.board AS SELECT amount FROM mart.revenue;
"""
BACKFILL = "\nINSERT INTO dw.sales (price)\nSELECT price FROM stage.priced;\n"
HOSTILE = "=1+1<img src=x>&\"'"


def fill(store, folder):
    (folder / "lab.sql").write_text(SQL)
    (folder / "backfill.sql").write_text(BACKFILL)
    (folder / "rates.csv").write_text("currency,rate\nEUR,1\nUSD,\n")
    headwater.scan(store, folder, dialect="postgres", connection="lab")
    (folder / "lab.sql").write_text(SQL.replace(", legacy text", ""))
    headwater.scan(store, folder, dialect="postgres", connection="lab")
    change_edge(
        store, "ada", edges(store)["dw.sales.total > mart.revenue.amount"], description="Summed nightly"
    )
    headwater.scan(store, SHOP / "postgres", connection="shop")

    say(
        store,
        "bi",
        table("weekly", kind=Kind.DASHBOARD),
        flow("lab:mart.board", "weekly", None),
        connection="bi",
    )
    say(store, "loop", flow("ping/x", "pong/x"), flow("pong/x", "ping/x"), connection="odd")
    say(store, "text", flow(f"{HOSTILE}/{HOSTILE}", "plain/x", expression=HOSTILE), connection="odd")
    say(store, "chain", *(flow(f"step{n}/x", f"step{n + 1}/x") for n in range(23)), connection="big")
    # Past both 2,500 nodes and 10,000 column relations.
    fan = (flow(f"hub/{c}", f"spoke{n}/{c}") for n in range(2510) for c in "abcde"[: 5 if n < 20 else 4])
    say(store, "fan", *fan, connection="big")
