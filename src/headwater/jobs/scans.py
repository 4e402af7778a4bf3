"""The plans that read sources."""

from collections.abc import Iterator
from functools import partial

from headwater.ingest import connected, expiry, uploads
from headwater.ingest import scan as scanning
from headwater.ingest.scan import ScanSummary
from headwater.jobs.steps import Context, SkippedError, Step
from headwater.model import Method
from headwater.store import Connection


def connect(connection: str, url: str, context: Context) -> Iterator[Step]:
    def run() -> ScanSummary:
        return connected.connect(
            context.store, connection, url, author=context.author, progress=context.progress
        )

    yield Step(f"Connect {connection}", run, connection)


def scan_path(connection: str, path: str, options: uploads.Options, context: Context) -> Iterator[Step]:
    def run() -> ScanSummary:
        context.folders.check_links(path)
        return scanning.scan(
            context.store,
            [path],
            connection=connection,
            **options,
            jobs=None,
            folders=context.folders,
            author=context.author,
            progress=context.progress,
        )

    yield Step(f"Read {path}", run, connection)


def scan_upload(upload: uploads.Upload, context: Context) -> Iterator[Step]:
    run = partial(uploads.scan, context.store, upload, author=context.author, progress=context.progress)
    yield Step(f"Read {upload.title}", run, upload.connection)


def detect(connection: str, context: Context) -> Iterator[Step]:
    yield Step(f"Read {connection} again", partial(_detect, context, connection), connection)


def detect_all(context: Context) -> Iterator[Step]:
    with context.store.read() as snapshot:
        connections = snapshot.connections()
    for found in connections:
        if connected.detectable(found):
            yield Step(f"Read {found.name} again", partial(_detect_if_allowed, context, found), found.name)


def expire_logs(context: Context) -> Iterator[Step]:
    def run() -> str:
        return f"{expiry.expire_logs(context.store, author=context.author):,} expired"

    with context.store.read() as snapshot:
        has_logs = bool(snapshot.origins(method=Method.QUERY_LOG))
    if has_logs:
        yield Step("Expire old logged queries", run)


def _detect_if_allowed(context: Context, connection: Connection) -> ScanSummary:
    if not connected.detectable(connection, context.folders):
        raise SkippedError("its paths are not beneath a folder of HEADWATER_SOURCE_FOLDERS")
    return _detect(context, connection.name)


def _detect(context: Context, connection: str) -> ScanSummary:
    return connected.detect(
        context.store, connection, author=context.author, folders=context.folders, progress=context.progress
    )
