"""The store's tables. docs/store.md says what each is for.

A row with `added` and `removed` holds from the first revision up to, but not at, the second. Ids come
from `counters`, under the writer lock, so that bulk writes need no round trips.
"""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Float, Index, Integer, MetaData, Table, Text

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# Under SQLite only INTEGER makes a primary key the row id.
Id = BigInteger().with_variant(Integer(), "sqlite")


def _key(name: str = "id") -> Column[int]:
    return Column(name, Id, primary_key=True, autoincrement=False)


def _id(name: str, *, index: bool = False, nullable: bool = False) -> Column[int]:
    return Column(name, Id, index=index, nullable=nullable)


def _text(name: str, *, index: bool = False, nullable: bool = False) -> Column[str]:
    return Column(name, Text, index=index, nullable=nullable)


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False)


def _number(name: str, *, nullable: bool = False) -> Column[int]:
    return Column(name, Integer, nullable=nullable)


def _time(name: str) -> Column[float]:
    """Seconds since 1970, UTC."""
    return Column(name, Float(53), nullable=False)


def _span() -> tuple[Column[int], Column[int]]:
    return _number("added"), _number("removed", nullable=True)


def _owned(name: str, *columns: Column[Any]) -> Table:
    """A table of what origins say."""
    return Table(name, metadata, _key(), *_span(), _id("origin_id", index=True), *columns)


def _versioned(name: str, *columns: Column[Any]) -> Table:
    """A table whose ids outlive their rows: one row for each version."""
    added = Column("added", Integer, primary_key=True, autoincrement=False)
    return Table(name, metadata, _key(), added, _number("removed", nullable=True), *columns)


def _raw_ends(*, index: bool) -> tuple[Column[Any], ...]:
    return (
        _id("source_name_id", index=index),
        _text("source_column", nullable=True),
        _id("target_name_id", index=index),
        _text("target_column", nullable=True),
        _text("type"),
        _text("effect"),
    )


counters = Table("counters", metadata, Column("name", Text, primary_key=True), _id("value"))

revisions = Table(
    "revisions",
    metadata,
    _key(),
    _time("at"),
    _text("author"),
    _text("summary"),
    _number("undoes", nullable=True),
    _number("relations_added"),
    _number("relations_retired"),
    _number("objects_added"),
    _number("objects_retired"),
)

revision_origins = Table(
    "revision_origins",
    metadata,
    _key("revision"),
    _key("origin_id"),
    Index("ix_revision_origins_origin_id", "origin_id"),
)

connections = Table(
    "connections",
    metadata,
    _key(),  # also its asset's
    Column("name", Text, nullable=False, unique=True),
    _text("space"),
    _text("dialect", nullable=True),
    _text("settings"),  # JSON
    _number("redeclared"),  # the last revision that could change how its SQL resolves
)

aliases = Table("aliases", metadata, Column("alias", Text, primary_key=True), _id("connection_id"))

origins = Table(
    "origins",
    metadata,
    _key(),
    _id("connection_id"),
    _text("locator"),
    _text("type"),
    _text("method"),
    _text("root"),
    _text("name"),
    _time("last_seen"),
    Index("ix_origins_locator", "connection_id", "locator", unique=True),
)

names = Table(
    "names",
    metadata,
    _key(),  # also the id of the asset that it is when merged with no other
    _id("connection_id"),
    _text("database"),
    _text("schema"),
    _text("name"),
    _flag("process"),  # a routine and a table may share a name
    _text("bare", index=True),
)

statements = Table(
    "statements",
    metadata,
    _key(),
    _id("origin_id", index=True),
    _text("digest"),
    _text("fingerprint"),
    _text("dialect"),
    _text("database"),
    _text("schema"),
    _text("text"),
)

readings = _owned(
    "readings",
    _text("digest"),
    _text("dialect"),
    _text("database"),
    _text("schema"),
    _number("engine"),
    _number("statements_seen"),
    _number("statements_understood"),
    _text("text", nullable=True),
)

mentions = _owned(
    "mentions",
    _id("name_id", index=True),
    _text("kind", nullable=True),
    _text("spelling"),  # JSON: the name's parts, and {key: spelling} of the columns referenced
)

declarations = _owned(
    "declarations",
    _id("name_id", index=True),
    _id("statement_id", nullable=True),
    _number("statement_line", nullable=True),
    _number("line", nullable=True),
    _text("body", nullable=True),  # JSON; null says that the object is gone
    _flag("stale"),
)

refs = _owned(
    "refs",
    *_raw_ends(index=True),
    _text("subtype", nullable=True),
    _id("statement_id", nullable=True),
    _number("statement_line", nullable=True),
    _number("line", nullable=True),
    _text("expression", nullable=True),
    _id("process_name_id", nullable=True),
    _flag("columns_unknown"),
    _flag("stale"),
    _id("relation_id", index=True, nullable=True),  # null while suppressed, or while an end is gone
    _number("created"),
)

usages = _owned(
    "usages",
    _id("process_name_id", index=True),
    _text("action"),
    _id("name_id", index=True),
    _id("statement_id", nullable=True),
    _number("line", nullable=True),
    _flag("stale"),
)

links = _owned("links", _id("name_id", index=True), _id("same_as_id", index=True))

lookups = _owned("lookups", _text("bare", index=True))

problems = _owned(
    "problems",
    _text("code"),
    _text("message"),
    _number("line", nullable=True),
    _id("name_id", index=True, nullable=True),
    _text("object", nullable=True),
    _text("column", nullable=True),
)

suppressions = Table(
    "suppressions",
    metadata,
    _key(),
    *_span(),
    *_raw_ends(index=False),
    _id("origin_id", nullable=True),
    _text("fingerprint", nullable=True),
    _text("reason"),
)

bindings = _versioned(
    "bindings",  # `id` is the name's
    _id("asset_id", index=True),
    _text("ambiguity", nullable=True),  # why it was merged with none of several matches
)

assets = _versioned(
    "assets",
    _text("kind"),
    _id("parent_id", index=True, nullable=True),
    _id("connection_id", nullable=True),
    _id("object_id", nullable=True),  # its own for an object; null for a container
    _text("key"),
    _text("name"),
    _text("word", index=True),
    _text("path"),  # dotted; for a column, its object's
    _text("database"),
    _text("schema"),
    _flag("declared"),
    _flag("manual"),
    _flag("complete"),
    _flag("primary_key"),
    _number("position", nullable=True),
    _text("data_type", nullable=True),
    _text("description", nullable=True),
    _text("metadata", nullable=True),  # JSON
    _id("name_id", nullable=True),
)

relations = _versioned(
    "relations",
    _id("source_id", index=True),
    _id("target_id", index=True),
    _text("type"),
    _text("effect"),
    _id("source_object_id", index=True),
    _id("target_object_id", index=True),
    _text("subtype", nullable=True),
    _flag("columns_unknown"),
    _flag("stale"),
    _text("methods"),  # of its references' origins, comma-separated
    _number("created"),
)

# Each distinct `assets.word`. Column names repeat, so a trigram index is far smaller here than there.
words = Table("words", metadata, _key(), Column("word", Text, nullable=False, unique=True))

# Accounts have no revisions and are written without the writer lock. Of a secret, only a digest is kept.
users = Table(
    "users",
    metadata,
    Column("id", Id, primary_key=True),
    _text("name"),
    Column("key", Text, nullable=False, unique=True),  # the name without case
    _text("role"),
    _text("password_hash", nullable=True),
    Column("stamp", Text, nullable=False, unique=True),  # random, and new with each password
    _time("created_at"),
    sqlite_autoincrement=True,  # a removed user's id is never another's
)

api_tokens = Table(
    "api_tokens",
    metadata,
    Column("id", Id, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    _id("user_id", index=True),
    _time("created_at"),
)

one_time_links = Table(
    "one_time_links",
    metadata,
    Column("digest", Text, primary_key=True),
    _text("purpose"),
    _id("user_id", nullable=True),
    _time("expires_at"),
)

# Under SQLite its rows are in a file beside the store.
sessions = Table(
    "sessions", metadata, Column("digest", Text, primary_key=True), _text("stamp"), _time("expires_at")
)

_INDEXED_LENGTH = 400


def indexed(name: str) -> str:
    """A name as it is searched for: without case, and short enough for a PostgreSQL index entry."""
    return name.lower()[:_INDEXED_LENGTH]
