"""Reading sources into a store."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from headwater.ingest.analysis import Progress, quiet
from headwater.ingest.authors import local_user
from headwater.ingest.surroundings import resolve
from headwater.model import DEFAULT_CONNECTION, OBJECT_KINDS, HeadwaterError
from headwater.sources import Harvest, Request, Source, sql_files
from headwater.sql import dialect_name
from headwater.store import Revision, Snapshot, Store, StoredProblem

# By the name that `--as` takes. The first that accepts a target reads it, so the most general comes last.
SOURCES: dict[str, Source] = {
    "sql": sql_files,
}

_TARGETS_NAMED = 3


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
    jobs: int | None = 1,
    author: str | None = None,
    progress: Progress = quiet,
) -> ScanSummary:
    """Read paths into one connection as one revision, or raise and change nothing."""
    dialect = None if dialect is None else dialect_name(dialect)
    by_source = sort_targets(targets, kind)
    progress("Reading", 0, None)
    with store.read() as snapshot:
        found = snapshot.connection(connection)
        connection = found.name if found else connection
        known = {state.origin.locator: state for state in snapshot.origins(connection)}
    request = Request(connection, dialect, database, schema, found and found.dialect, known)
    harvest = Harvest()
    for name, own_targets in by_source.items():
        harvest.extend(SOURCES[name].harvest(own_targets, request))
    revision = publish(
        store,
        connection,
        harvest,
        author=author or local_user(),
        summary=_describe(targets, connection),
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
        writer.configure(connection, dialect=dialect)
        ids = {state.origin.locator: state.id for state in writer.before.origins(connection)}
        writer.remove([ids[origin.locator] for origin in harvest.removed if origin.locator in ids])
        writer.mark_seen([ids[origin.locator] for origin in harvest.unchanged if origin.locator in ids])
        for reading in readings:
            writer.apply(reading)
    return writer.revision


def sort_targets(targets: Sequence[str], kind: str | None = None) -> dict[str, list[str]]:
    """Which source reads which target. It needs no store, so a mistyped path creates none."""
    kinds = ", ".join(sorted(SOURCES))
    if kind is not None and kind.lower() not in SOURCES:
        raise HeadwaterError(f"unknown kind of input {kind}; --as takes {kinds}")
    if not targets:
        raise HeadwaterError("name a file or folder to scan")
    sorted_targets: dict[str, list[str]] = defaultdict(list)
    for target in targets:
        if "://" not in target and not (target and Path(target).expanduser().exists()):
            raise HeadwaterError(f"no such file or folder: {target}")
        name = next((name for name, source in SOURCES.items() if source.accepts(target)), None)
        if "://" in target and name is None:
            raise HeadwaterError(f"cannot read {_shown(target)} addresses")
        if kind is None and name is None:
            raise HeadwaterError(f"cannot tell what kind of input {target} is; say so with --as ({kinds})")
        sorted_targets[(kind or name or "").lower()].append(target)
    return sorted_targets


def _shown(target: str) -> str:
    """Of a URL only the scheme, since the rest may hold a password."""
    scheme, separator, _ = target.partition("://")
    return (scheme + separator).encode(errors="backslashreplace").decode()


def _describe(targets: Sequence[str], connection: str) -> str:
    named = ", ".join(map(_shown, targets[:_TARGETS_NAMED]))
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
