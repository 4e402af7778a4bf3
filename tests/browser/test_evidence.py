"""The dialogs behind a card's badges and buttons."""

import re

from playwright.sync_api import expect

from tests.support.browser import button, card, dialog, panel


def test_origin_queries_list_relations_and_then_each_reference(lab):
    page = lab("/lineage/{dw.sales}?open={dw.sales}")
    button(page, "Origin queries of price").click()
    expect(dialog(page).locator(".list-row")).to_have_count(2)
    dialog(page).get_by_role("button", name="stage.priced.price").click()
    time = r"\w+ \d+, \d{4}, \d+:\d\d"
    expect(dialog(page).locator(".facts")).to_have_text(re.compile(rf"Created by\S+Created at{time}"))
    expect(dialog(page).locator("figcaption")).to_have_text(
        [
            re.compile(rf"{place}SQL fileAdded {time}.* Last read {time}")
            for place in ("lab.sql:11", "backfill.sql:3")
        ]
    )
    expect(dialog(page).locator(".sql-marked")).to_have_text(
        ["p.price * 2,", "SELECT price FROM stage.priced"]
    )
    expect(dialog(page).get_by_text("SELECT", exact=True).first).to_have_css("color", "rgb(109, 67, 216)")


def test_a_single_relation_opens_without_a_list(lab):
    page = lab("/lineage/{ping}?dialog=queries&about={plain}")
    expect(dialog(page)).to_contain_text("1 reference")


def test_a_dbt_badge_opens_the_browser_at_its_resource(lab):
    page = lab("/lineage/{shop.analytics_marts.orders}?open={shop.analytics_marts.orders}")
    expect(card(page, "refunds")).to_be_visible()
    expect(button(page, "dbt resource of refunds")).to_have_count(0)
    chosen = dialog(page).locator("[aria-pressed=true]")
    button(card(page, "stg_orders"), "dbt resource of stg_orders").click()
    expect(chosen).to_have_text("stg_ordersmodel")
    expect(dialog(page).get_by_label("SQL", exact=True)).to_contain_text("{{")
    dialog(page).get_by_text("Compiled").click()
    expect(dialog(page).get_by_label("SQL", exact=True)).not_to_contain_text("{{")
    button(dialog(page), "app.orders").click()
    expect(chosen).to_have_text("app.orderssource")
    page.keyboard.press("Escape")

    button(page, "dbt resource of customer_id").click()
    expect(chosen).to_have_text("fct_ordersmodel")
    expect(dialog(page).locator("tr[data-chosen]")).to_contain_text("customer_id")


def test_a_quality_bar_opens_checks_and_profiles_each_with_a_new_tab(lab):
    page = lab("/lineage/{shop.analytics_marts.orders}")
    button(page, "Data quality of revenue_by_country: 0/1, 1 failed").click()
    with page.context.expect_page() as opened:
        dialog(page).get_by_role("link", name="failed revenue_floor").click()
    with opened.value as tab:
        expect(tab.locator("tr[data-chosen]")).to_contain_text("failedrevenue_floor")

    page = lab('/catalog/{"rates.csv"}')
    button(page, "Data quality of rates.csv: profiled").click()
    profile = dialog(page).get_by_role("link", name="rate 2 rows · 1 null · 1 distinct")
    expect(profile).to_have_attribute("target", "_blank")
    page = lab(profile.get_attribute("href"))
    expect(page.locator("tr[data-chosen] td")).to_have_text(["rate", "2", "1 (50.0%)", "1"])


def test_an_incomplete_object_leads_to_its_problem(page, ids):
    page.goto(f"/lineage/{ids['core.apply_adjustment_rules']}")
    button(card(page, "apply_adjustment_rules"), "Incomplete").click()
    expect(panel(page).locator(".verdict")).to_contain_text("manual_adjustments.sql:22")


def test_a_logged_query_says_when_it_last_ran(lab):
    page = lab("/lineage/{shop.analytics_marts.orders}")
    button(page, "Origin queries of orders").click()
    dialog(page).get_by_role("button", name="stg_orders.order_id").first.click()
    expect(dialog(page).locator("figcaption", has_text="Query log").first).to_contain_text("Last ran")
