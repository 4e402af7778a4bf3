"""The statements that ran, kept on disk as numbers, to be gone through session by session."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Self

# Session, time (None if not known), file, line, shape, defaults, and how many runs it stands for.
Run = tuple[str, float | None, int, int, int, int, int]
_WIDTH = 7
_ROW = f"({', '.join('?' * _WIDTH)})"
_RUNS_AT_ONCE = 500


class Journal:
    def __init__(self) -> None:
        self._db = sqlite3.connect("")  # a temporary file, deleted when closed
        self._db.execute("PRAGMA journal_mode = OFF")
        self._db.execute("CREATE TABLE runs (session, at, file, line, shape, defaults, calls)")

    def add(self, runs: Iterable[Run]) -> None:
        values = chain.from_iterable(runs)
        while batch := list(islice(values, _WIDTH * _RUNS_AT_ONCE)):
            self._db.execute(f"INSERT INTO runs VALUES {', '.join([_ROW] * (len(batch) // _WIDTH))}", batch)

    def reverse(self, file: int) -> None:
        """For a file that lists the newest first, whose lines then order the runs of one moment."""
        self._db.execute("UPDATE runs SET line = -line WHERE file = ?", [file])

    def sessions(self) -> Iterator[tuple[str, Iterator[Run]]]:
        rows = self._db.execute("SELECT * FROM runs ORDER BY session, at, file, line, rowid")
        return groupby(rows, itemgetter(0))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()
