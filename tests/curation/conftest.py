import pytest

from tests.support.curating import SCHEMA, VIEW, Project


@pytest.fixture
def project(store, tmp_path):
    """The connection `dw`: orders(id, amount) feeds the view report(id, total), beside people(id, name)."""
    made = Project(store, tmp_path)
    made.scan("dw", schema=SCHEMA, view=VIEW)
    return made
