"""Where the tables live whose writes must not wait for a scan: sessions, rate counters and runs."""

import sqlalchemy as sa
from sqlalchemy.schema import CreateIndex, CreateTable

from headwater.store import Store
from headwater.store.database import connect

_WAIT_SECONDS = 30


def unlocked_engine(store: Store, *tables: sa.Table) -> sa.Engine:
    """PostgreSQL locks rows. A scan locks all of a SQLite store, so there they have a file beside it."""
    if store.engine.dialect.name != "sqlite":
        return store.engine
    url = store.engine.url.set(database=f"{store.engine.url.database}-server")
    engine = sa.create_engine(
        url, poolclass=sa.NullPool, hide_parameters=True, connect_args={"timeout": _WAIT_SECONDS}
    )
    with connect(engine) as db:
        for table in tables:
            db.run(CreateTable(table, if_not_exists=True))
            for index in table.indexes:
                db.run(CreateIndex(index, if_not_exists=True))
        db.connection.commit()
    return engine
