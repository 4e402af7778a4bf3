"""Folders and files of SQL."""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from headwater.model import Findings, HeadwaterError, Method, Origin, Problem, ProblemCode, Reading
from headwater.sources import DialectNeededError, Harvest, Known, Request
from headwater.sources.text import decode
from headwater.sql import condense

SUFFIXES = frozenset(
    {".sql", ".ddl", ".dml", ".hql", ".psql", ".pgsql", ".tsql", ".mysql", ".bqsql", ".sparksql"}
    | {".prc", ".fnc", ".trg", ".vw", ".pks", ".pkb", ".pck", ".pls", ".plsql", ".tps", ".tpb"}
)
MAX_FILE_BYTES = 2**30

_NOT_TEXT = "this is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark; save it as UTF-8"


def accepts(target: str) -> bool:
    path = Path(target)
    return path.suffix.lower() in SUFFIXES or path.is_dir()


def harvest(targets: Sequence[str], request: Request) -> Harvest:
    """Read the files that changed. Known files beneath the targets that are gone count as removed."""
    paths = [_existing(target) for target in targets]
    known = {locator: state for locator, state in request.known.items() if state.origin.method is Method.SQL}
    common = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    roots = {state.origin.root for state in known.values()} | {_spelled(common)}
    result = Harvest()
    seen: set[str] = set()
    for path in paths:
        earlier = [state for locator, state in known.items() if _is_beneath(locator, _spelled(path))]
        # A file that was once named outright stays, whatever its suffix.
        named = (Path(state.origin.locator) for state in earlier)
        files = {*_find(path), *(file for file in named if file.is_file())}
        for file in sorted(files):
            origin = _origin(request.connection, file, roots)
            if origin.locator not in seen:
                seen.add(origin.locator)
                state = known.get(origin.locator)
                _read(file, _blank_reading(origin, request, [state] if state else earlier), state, result)
        result.removed += [state.origin for state in earlier if state.origin.locator not in seen]
        seen.update(state.origin.locator for state in earlier)
    if not seen:
        raise HeadwaterError(f"there are no SQL files (.sql, .ddl, .prc, …) in {', '.join(targets)}")
    return result


def _existing(target: str) -> Path:
    path = Path(target).expanduser()
    if not target or not path.exists():
        raise HeadwaterError(f"no such file or folder: {target}")
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _spelled(path: Path) -> str:
    """A path as storable text, even when its bytes are not UTF-8."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _is_beneath(locator: str, folder: str) -> bool:
    return locator == folder or locator.startswith(folder.rstrip("/") + "/")


def _origin(connection: str, file: Path, roots: Collection[str]) -> Origin:
    """Named from the outermost folder ever scanned, so that scanning one file of it renames nothing."""
    locator = _spelled(file)
    root = min((root for root in roots if _is_beneath(locator, root)), key=len)
    return Origin(connection, Method.SQL, locator[len(root) :].lstrip("/"), root)


def _find(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return

    def refuse(error: OSError) -> None:
        raise HeadwaterError(f"cannot read the folder {error.filename}: {error.strerror}")

    followed = {path}
    for folder, subfolders, files in os.walk(path, onerror=refuse, followlinks=True):
        subfolders[:] = [name for name in sorted(subfolders) if _enters(Path(folder, name), followed)]
        for name in files:
            file = Path(folder, name)
            is_sql = file.suffix.lower() in SUFFIXES and not name.startswith(".")
            if is_sql and (file.is_file() or not file.exists()):  # a broken link is reported, a pipe is not
                yield file


def _enters(folder: Path, followed: set[Path]) -> bool:
    """Hidden folders are skipped, and so are links to what is read anyway or would lead round in a circle."""
    if folder.name.startswith(".") or folder.name == "node_modules":
        return False
    if not folder.is_symlink():
        return True
    real = folder.resolve()
    if any(real.is_relative_to(other) or other.is_relative_to(real) for other in followed):
        return False
    followed.add(real)
    return True


def _blank_reading(origin: Origin, request: Request, peers: Sequence[Known]) -> Reading:
    """What the request leaves unsaid is as last time: for this file, or for all files beside a new one."""

    def setting(name: str) -> str:
        asked: str | None = getattr(request, name)
        if asked is not None:
            return asked
        earlier: set[str] = {getattr(peer, name) for peer in peers}
        return earlier.pop() if len(earlier) == 1 else ""

    dialect = setting("dialect") or request.connection_dialect
    if not dialect:
        raise DialectNeededError("say which dialect the SQL is in with --dialect, such as --dialect postgres")
    return Reading(origin, Findings(), "", dialect, setting("database"), setting("schema"))


def _read(file: Path, blank: Reading, state: Known | None, result: Harvest) -> None:
    def unread(message: str, code: ProblemCode = ProblemCode.UNREADABLE_FILE) -> None:
        result.readings.append(replace(blank, findings=Findings(problems=[Problem(code, message)])))

    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            return unread("the file is larger than 1 GiB; split it", ProblemCode.LIMIT_EXCEEDED)
        data = file.read_bytes()
    except OSError as error:
        return unread(f"cannot read the file: {error.strerror}")
    reading = replace(blank, digest=hashlib.sha256(data).hexdigest())
    if state and _inputs(state) == _inputs(reading):
        return result.unchanged.append(reading.origin)
    text = decode(data)
    del data
    if text is None:
        return unread(_NOT_TEXT)
    return result.scripts.append(replace(reading, text=condense(text, reading.dialect)))


def _inputs(reading: Known) -> tuple[str, ...]:
    return reading.origin.name, reading.digest, reading.dialect, reading.database, reading.schema
