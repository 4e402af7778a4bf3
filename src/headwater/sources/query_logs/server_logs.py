"""PostgreSQL's csvlog and jsonlog."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from headwater.sources.json_lines import json_lines
from headwater.sources.query_logs.clock import Clock
from headwater.sources.query_logs.log import Complaints, Entry, Log
from headwater.sources.saved_tables import Grid

# Line, time, database, session, severity, message, and the statement that an error is about.
Record = tuple[int, str, str, str, str, str, str]

_CSV_WIDTH = 23  # of the oldest versions
_FAILURES = frozenset({"ERROR", "FATAL", "PANIC"})
_SEVERITIES = _FAILURES | {"LOG", "WARNING", "NOTICE", "INFO", "DEBUG"}
_STATEMENT = re.compile(r"(duration: [\d.]+ ms\s+)?(?:statement|execute (?!fetch from)[^:\n]*): ")
_SESSIONS_WATCHED = 10_000


def csvlog(grid: Grid) -> Log | None:
    starts = (line for line, cells in grid.sample if len(cells) >= _CSV_WIDTH and cells[11] in _SEVERITIES)
    if (start := next(starts, None)) is None:
        return None

    def records(complaints: Complaints) -> Iterator[Record]:
        for line, cells in grid.read():
            if len(cells) >= _CSV_WIDTH:
                yield line, cells[0], cells[2], cells[5], cells[11], cells[13], cells[19]
            elif line > start:
                complaints.damage(line)

    clock = Clock(lambda: (cells[0] for _, cells in grid.read() if cells))
    return Log("postgres", lambda complaints: _succeeded(records(complaints), clock, complaints))


def jsonlog(path: Path) -> Log | None:
    if not any(
        one and "error_severity" in one and "timestamp" in one for _, one in islice(json_lines(path), 5)
    ):
        return None

    def records(complaints: Complaints) -> Iterator[Record]:
        for line, one in json_lines(path):
            if one is None or not isinstance(message := one.get("message"), str):
                complaints.damage(line)
                continue
            get = one.get
            place = str(get("timestamp", "")), str(get("dbname", "")), str(get("session_id", ""))
            yield line, *place, str(get("error_severity")), message, str(get("statement", ""))

    return Log("postgres", lambda complaints: _succeeded(records(complaints), Clock(), complaints))


def _succeeded(records: Iterable[Record], clock: Clock, complaints: Complaints) -> Iterator[Entry]:
    """A statement is logged before it runs, so each waits to see whether an error follows it."""
    waiting: dict[str, Entry] = {}
    for line, time, database, session, severity, message, failed in records:
        if severity in _FAILURES:
            earlier = waiting.pop(session, None)
            if earlier and (earlier[5].strip() != failed.strip() if failed else severity != "ERROR"):
                yield earlier
            yield line, session, clock.read(time), database, "", "", 1
        elif (found := _STATEMENT.match(message)) and (text := message[found.end() :]):
            if earlier := waiting.pop(session, None):
                yield earlier
            entry = line, session, clock.read(time), database, "", text, 1
            if found[1]:  # a duration is logged afterwards
                yield entry
                continue
            waiting[session] = entry
            if len(waiting) > _SESSIONS_WATCHED:
                yield from (waiting.pop(oldest) for oldest in list(islice(waiting, _SESSIONS_WATCHED // 2)))
    yield from waiting.values()
    if clock.doubt:
        complaints.add(None, clock.doubt)
