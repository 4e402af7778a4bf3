import pytest

from tests.support.serving import http_client, serving


@pytest.fixture
def client(store):
    """Nobody, on an empty store."""
    with serving(store) as url, http_client(base_url=url) as opened:
        yield opened
