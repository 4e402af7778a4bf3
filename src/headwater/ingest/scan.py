"""Reading sources into a store."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from headwater.ingest import remembered
from headwater.ingest.analysis import Progress, quiet
from headwater.ingest.authors import local_user
from headwater.ingest.dropped import with_dropped
from headwater.ingest.folders import ANYWHERE, Folders
from headwater.ingest.surroundings import resolve
from headwater.ingest.targets import shown, sort_targets
from headwater.model import DEFAULT_CONNECTION, OBJECT_KINDS, HeadwaterError, Method, Origin, Reading
from headwater.sources import (
    Harvest,
    Request,
    Source,
    column_exports,
    data_files,
    databases,
    dbt,
    files,
    query_logs,
    sql_files,
)
from headwater.sources.patterns import Patterns
from headwater.sql import dialect_name
from headwater.store import Connection, Revision, Snapshot, Store, StoredProblem

# By the name that `--as` takes. The first that accepts a target reads it, so the most general comes last.
SOURCES: dict[str, Source] = {
    "database": databases,
    "dbt": dbt,
    "query_log": query_logs,
    "columns": column_exports,
    "file": data_files,
    "sql": sql_files,
}

_TARGETS_NAMED = 3
# Patterns choose among the objects of these sources, and among the files of the others.
_NARROWED = frozenset({Method.DATABASE, Method.DBT, Method.OPENLINEAGE, Method.QUERY_LOG})


@dataclass(frozen=True, slots=True)
class ScanSummary:
    """Statements and problems are those of all the inputs given, whether or not they had changed."""

    connection: str
    revision: int | None  # None when nothing changed
    inputs_read: int
    inputs_unchanged: int
    inputs_removed: int
    statements_seen: int
    statements_understood: int
    objects: int  # in the connection
    relations_added: int
    relations_retired: int
    problems: list[StoredProblem]


def scan(
    store: Store,
    targets: Sequence[str],
    *,
    connection: str = DEFAULT_CONNECTION,
    dialect: str | None = None,
    database: str | None = None,
    schema: str | None = None,
    kind: str | None = None,
    include: Sequence[str] | None = None,
    exclude: Sequence[str] | None = None,
    jobs: int | None = 1,
    author: str | None = None,
    folders: Folders = ANYWHERE,
    progress: Progress = quiet,
) -> ScanSummary:
    """Read paths and URLs into one connection as one revision, or raise and change nothing.

    `include` and `exclude` replace the connection's patterns; None keeps them.
    """
    dialect = None if dialect is None else dialect_name(dialect)
    progress("Reading", 0, None)
    patterns = given_patterns(include, exclude)
    with store.read() as snapshot:
        request = request_for(snapshot, connection, patterns)
    request = replace(request, dialect=dialect, database=database, schema=schema, may_read=folders.holds)
    harvest = gather(store, targets, kind, request)
    harvest.settings |= patterns | remembered.with_targets(store, request, targets, kind)
    return store_harvest(
        store,
        request.connection,
        harvest,
        author=author or local_user(),
        summary=_describe(targets, request.connection),
        dialect=dialect,
        jobs=jobs,
        progress=progress,
    )


def given_patterns(include: Sequence[str] | None, exclude: Sequence[str] | None) -> dict[str, list[str]]:
    given = {"include": include, "exclude": exclude}
    return {name: [one for one in listed if one] for name, listed in given.items() if listed is not None}


def request_for(snapshot: Snapshot, connection: str, patterns: dict[str, list[str]] | None = None) -> Request:
    """Reads a connection's sources as last time, unless it is given other patterns."""
    found = snapshot.connection(connection)
    if found is None:
        return Request(connection, settings=patterns or {})
    settings = {**found.settings, **(patterns or {})}
    known = {state.origin.locator: state for state in snapshot.origins(found.name)}
    if Patterns.of(settings) != Patterns.of(found.settings):
        known |= {
            n: state._replace(digest="") for n, state in known.items() if state.origin.method in _NARROWED
        }
    return Request(found.name, connection_dialect=found.dialect, known=known, settings=settings)


def gather(store: Store, targets: Sequence[str], kind: str | None, request: Request) -> Harvest:
    """What the targets say now. A store that lies in a scanned folder is not one of its inputs."""
    own = store.engine.url.database if store.engine.dialect.name == "sqlite" else None
    found = sort_targets(targets, sources_for(kind), forced=kind is not None, request=request, own_store=own)
    return found.harvest(replace(request, recall=partial(recall, store)))


def recall(store: Store, origins: Collection[Origin]) -> dict[Origin, str]:
    with store.read() as snapshot:
        return snapshot.memories(origins)


def check_targets(targets: Sequence[str], kind: str | None) -> None:
    """Refuse what no source would read. It needs no store, so a mistyped path creates none."""
    sources = sources_for(kind)
    for target in targets:
        if "://" in target or not files.existing(target).is_dir():
            sort_targets([target], sources, forced=kind is not None)


def sources_for(kind: str | None) -> dict[str, Source]:
    if kind is not None and kind.lower() not in SOURCES:
        raise HeadwaterError(f"unknown kind of input {kind}; --as takes {', '.join(sorted(SOURCES))}")
    return SOURCES if kind is None else {kind.lower(): SOURCES[kind.lower()]}


def store_harvest(
    store: Store,
    connection: str,
    harvest: Harvest,
    *,
    author: str,
    summary: str,
    dialect: str | None = None,
    jobs: int | None = 1,
    progress: Progress = quiet,
) -> ScanSummary:
    revision = publish(
        store,
        connection,
        harvest,
        author=author,
        summary=summary,
        dialect=dialect,
        jobs=jobs,
        progress=progress,
    )
    with store.read() as snapshot:
        return _summarise(snapshot, connection, harvest, revision)


def publish(
    store: Store,
    connection: str,
    harvest: Harvest,
    *,
    author: str,
    summary: str,
    dialect: str | None = None,
    jobs: int | None = 1,
    progress: Progress = quiet,
) -> Revision | None:
    """Analyse a harvest's SQL, and the stored SQL that it affects, and write it all as one revision."""
    with store.read() as snapshot:
        readings = resolve(snapshot, connection, harvest, jobs=jobs, progress=progress)
    progress("Storing", 0, None)
    with store.write(author, summary) as writer:
        current = writer.before.connection(connection)
        if current and current.redeclared > snapshot.revision:
            # Another writer changed what this SQL resolves against. Under the lock, none can again.
            readings = resolve(writer.before, connection, harvest, jobs=jobs, progress=progress)
        dialect = dialect or (current and current.dialect) or harvest.dialect
        taken = {alias for other in writer.before.connections() for alias in other.aliases}
        aliases = [*harvest.aliases, *(one for one in harvest.addresses if one not in taken)]
        writer.configure(connection, dialect=dialect, aliases=aliases, settings=harvest.settings)
        ids = {state.origin.locator: state.id for state in writer.before.origins(connection)}
        writer.remove([ids[origin.locator] for origin in harvest.removed if origin.locator in ids])
        writer.mark_seen([ids[origin.locator] for origin in harvest.unchanged if origin.locator in ids])
        for origin, (_, body) in harvest.memories.items():
            writer.remember(origin, body)
        for reading in readings:
            writer.apply(_narrowed(with_dropped(writer.before, reading), current, harvest))
    return writer.revision


def _narrowed(reading: Reading, connection: Connection | None, harvest: Harvest) -> Reading:
    patterns = Patterns.of({**(connection.settings if connection else {}), **harvest.settings})
    if not patterns or reading.origin.method not in _NARROWED:
        return reading
    return replace(reading, findings=patterns.narrow(reading.findings))


def _describe(targets: Sequence[str], connection: str) -> str:
    named = ", ".join(map(shown, targets[:_TARGETS_NAMED]))
    more = f" and {len(targets) - _TARGETS_NAMED} more" if len(targets) > _TARGETS_NAMED else ""
    return f"scan {named}{more}" + ("" if connection == DEFAULT_CONNECTION else f" into {connection}")


def _summarise(
    snapshot: Snapshot, connection: str, harvest: Harvest, revision: Revision | None
) -> ScanSummary:
    read = [reading.origin for reading in (*harvest.scripts, *harvest.readings)]
    given = {origin.locator for origin in (*read, *harvest.unchanged)}
    states = {state.id: state for state in snapshot.origins(connection) if state.origin.locator in given}
    return ScanSummary(
        connection,
        revision.id if revision else None,
        len(read),
        len(harvest.unchanged),
        len(harvest.removed),
        sum(state.statements_seen for state in states.values()),
        sum(state.statements_understood for state in states.values()),
        snapshot.count(kinds=OBJECT_KINDS, connection=connection),
        revision.relations_added if revision else 0,
        revision.relations_retired if revision else 0,
        [problem for problem in snapshot.problems(connection=connection) if problem.origin_id in states],
    )
