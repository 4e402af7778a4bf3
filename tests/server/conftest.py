import httpx
import pytest

from tests.support.serving import serving


@pytest.fixture
def client(store):
    """Nobody, on an empty store."""
    with serving(store) as url, httpx.Client(base_url=url, trust_env=False) as opened:
        yield opened
