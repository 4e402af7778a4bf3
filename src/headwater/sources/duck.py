"""DuckDB, set never to fetch or load an extension."""

import duckdb

_OFFLINE = {"autoinstall_known_extensions": "false", "autoload_known_extensions": "false"}


def connect(database: str = ":memory:", **settings: str) -> duckdb.DuckDBPyConnection:
    """A file is opened read-only."""
    connection = duckdb.connect(database, read_only=database != ":memory:", config={**_OFFLINE, **settings})
    connection.execute("SET enable_progress_bar = false")
    return connection


def cause(error: duckdb.Error) -> str:
    line = str(error).strip().partition("\n")[0]
    return line.partition(" Error: ")[2] or line
