import pytest

from headwater.server.demo import demo_store
from tests.support.browser import chromium, sign_in, watched_page
from tests.support.findings import asset_ids
from tests.support.serving import serving


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def store_location(tmp_path):
    """Nothing here depends on the kind of database."""
    return str(tmp_path / "store.db")


@pytest.fixture(scope="package")
def example():
    """The demo's store. Tests share it, so none may change its lineage."""
    with demo_store() as store:
        yield store


@pytest.fixture(scope="package")
def example_url(example):
    with serving(example) as url:
        yield url


@pytest.fixture(scope="package")
def ids(example):
    """The example's ids, by dotted name."""
    return asset_ids(example)


@pytest.fixture
def page(browser, example, example_url):
    """A viewer, on the example."""
    with watched_page(browser, example_url) as opened:
        sign_in(opened, example)
        yield opened


@pytest.fixture
def own_page(browser, store):
    """Nobody yet, on the test's own `store`."""
    with serving(store) as url, watched_page(browser, url) as opened:
        yield opened
