"""From a folder of SQL to the same answer in the terminal and in the browser."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from headwater.cli import main
from headwater.server.demo import EXAMPLES
from tests.support.browser import card, click_edge_from, panel, row, search_for, watched_page
from tests.support.serving import command

TPCDS = Path(__file__).parents[3] / "shared" / "corpus" / "tpcds"
STRONGEST_FIRST = ["value", "rows", "key", "possible", "mention"]


@pytest.mark.parametrize(
    ("folder", "column", "some_reasons"),
    [
        (
            EXAMPLES / "warehouse",
            "raw.orders.status",
            {"staging.stg_orders": "value", "marts.daily_revenue": "rows"},
        ),
        pytest.param(
            TPCDS,
            "store_sales.ss_net_profit",
            {"public.q36": "value", "public.q13": "rows"},
            marks=pytest.mark.skipif(
                not TPCDS.exists(), reason="the TPC-DS corpus is not beside the checkout"
            ),
        ),
    ],
    ids=["example", "tpcds"],
)
def test_the_browser_shows_the_impact_that_the_command_prints(
    browser, store_location, capsys, folder, column, some_reasons
):
    assert main(["scan", str(folder), "--dialect", "postgres", "--jobs", "1", "--db", store_location]) == 0
    capsys.readouterr()
    assert main(["impact", column, "--json", "--db", store_location]) == 0
    printed = {}
    for node in sorted(
        json.loads(capsys.readouterr().out)["nodes"], key=lambda n: STRONGEST_FIRST.index(n["reason"])
    ):
        printed.setdefault(node["object"], node["reason"])
    assert some_reasons.items() <= printed.items()

    with (
        command("serve", "--db", store_location) as link,
        watched_page(browser, link.split("/welcome")[0]) as page,
    ):
        page.goto(link)
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password", exact=True).fill("a long password")
        page.get_by_role("button", name="Create and sign in").click()
        expect(page.get_by_role("heading", name="Where did this number come from?")).to_be_visible()

        search_for(page, column)
        page.get_by_role("tab", name="Impact").click()
        expect(panel(page)).to_contain_text(f"{len(printed)} objects")
        shown = page.locator("[data-affected]").evaluate_all(
            "rows => rows.map(row => [row.dataset.affected, row.querySelector('.tag').textContent])"
        )
    assert dict(shown) == printed


def test_the_demo_leads_from_its_link_to_the_sql_behind_a_number(browser):
    with command("demo") as link, watched_page(browser, link.split("/welcome")[0]) as page:
        page.goto(link)
        expect(page.get_by_role("heading", name="Where did this number come from?")).to_be_visible()
        search_for(page, "marts.daily_revenue")
        expect(card(page, "daily_revenue")).to_contain_text("Home")
        page.get_by_role("button", name="Zoom out").click()
        expect(card(page, "fct_orders")).to_be_in_viewport()
        expect(card(page, "monthly_profit")).to_be_visible()

        page.get_by_role("button", name="Columns of daily_revenue").click()
        row(page, "daily_revenue.net_revenue").click()
        expect(row(page, "fct_orders.shipping_eur")).to_have_attribute("data-lit", "true")
        expect(row(page, "fct_orders.status")).to_have_count(0)
        expect(card(page, "dim_customer")).to_have_attribute("data-light", "faded")

        click_edge_from(page, row(page, "fct_orders.shipping_eur"))
        for _ in range(2):
            expect(panel(page)).to_contain_text("from core.fct_orders.shipping_eur")
            expect(panel(page)).to_contain_text("5_marts/finance/daily_revenue.sql:11")
            expect(panel(page).locator(".sql-marked")).to_have_text(
                "sum(t.net_eur + o.shipping_eur) AS net_revenue,"
            )
            page.reload()  # the URL holds the whole view
