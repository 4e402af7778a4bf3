"""Names as dbt projects have them: long, and alike until their last word."""

from playwright.sync_api import expect

import headwater
from tests.support.browser import card, panel, sign_in
from tests.support.findings import asset_ids

PLACE = "analytics_production.intermediate_helpdesk"
MODEL = "int_helpdesk__ticket_historical_status"
COLUMN = "first_reply_time_in_business_minutes"
SQL = f"""CREATE TABLE {PLACE}.tickets ({COLUMN} int);
CREATE VIEW {PLACE}.{MODEL} AS SELECT * FROM {PLACE}.tickets;
CREATE VIEW {PLACE}.{MODEL}_daily AS SELECT * FROM {PLACE}.tickets;"""


def shows_its_end(name):
    return name.evaluate(
        """element => {
            const range = document.createRange();
            range.selectNodeContents(element.querySelector("bdi") ?? element);
            const [text, box] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
            return text.width > box.width && text.right <= box.right + 1;
        }"""
    )


def test_a_name_that_is_cut_keeps_the_end_that_tells_it_apart(own_page, store, tmp_path):
    (tmp_path / "all.sql").write_text(SQL)
    headwater.scan(store, tmp_path / "all.sql", dialect="postgres")
    ids = asset_ids(store)
    tickets = ids[f"{PLACE}.tickets"]
    sign_in(own_page, store)

    own_page.goto(f"/lineage/{tickets}?select={tickets}")
    assert shows_its_end(card(own_page, MODEL).get_by_role("link", name=MODEL))
    assert shows_its_end(panel(own_page).locator(".list-name", has_text="_daily"))
    panel(own_page).get_by_role("tab", name="Impact analysis").click()
    assert shows_its_end(own_page.locator("[data-affected] .list-name").first)

    own_page.goto(f"/catalog/{tickets}?tab=dependencies")
    assert shows_its_end(
        own_page.get_by_role("cell", name=f"{PLACE}.{MODEL}_daily", exact=True).locator("span")
    )

    own_page.goto(f"/lineage/{ids[f'{PLACE}.tickets.{COLUMN}']}")
    column = card(own_page, f"{MODEL}.{COLUMN}")
    assert shows_its_end(column.locator(".card-place"))
    expect(column.get_by_text("int", exact=True)).to_be_hidden()
