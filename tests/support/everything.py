"""A store that has rows in every table, and ways to compare stores."""

from contextlib import suppress

import sqlalchemy as sa

from headwater.store.tables import metadata
from headwater.store.unlocked import tables_beside, unlocked_engine


def all_rows(store):
    """By table, wherever they are kept."""
    beside = tables_beside(store)
    found = {}
    for table in metadata.sorted_tables:
        engine = unlocked_engine(store, table) if table in beside else store.engine
        with engine.connect() as connection:
            found[table.name] = sorted(map(tuple, connection.execute(sa.select(table))), key=repr)
    return found
