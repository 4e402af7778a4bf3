import psycopg
import pytest

from tests.sql.referee.truth import MAJOR_VERSION


@pytest.fixture
def referee(postgres_url):
    """A connection to an empty database whose stored trees `read_truth` can read."""
    with psycopg.connect(postgres_url) as connection:
        if connection.info.server_version // 10_000 != MAJOR_VERSION:
            pytest.skip(f"the referee reads the query trees of PostgreSQL {MAJOR_VERSION} only")
        yield connection
        connection.rollback()
