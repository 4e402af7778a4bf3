from playwright.sync_api import expect


def test_a_pipeline_shows_its_last_run(page, ids):
    pipeline = ids['"support_nightly.load_parcels"']
    page.goto(f"/catalog/{pipeline}")
    expect(page.get_by_role("heading", name="Last runs")).to_be_visible()
    expect(page.get_by_text("Completed")).to_contain_text("2026")
