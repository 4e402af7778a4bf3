"""The relations grid and a revision's page on a million relations, against reading them all.

`HEADWATER_BENCH_CURATION_STORE` names a store that holds the generated warehouse already.
"""

import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import least_seconds, report
from bench.scale import crowd, scanning
from bench.scale.warehouse import RARE_WORD, write_warehouse
from headwater.store import Store

OBJECTS = 26_000

PAGES = {
    "first page": "/relations",
    "page 20,000": "/relations?offset=999950",
    "one object": "/relations?target_object=object12345",
    "every object": "/relations?source_object=object",
    "connection and schema": "/relations?source_connection=ware&target_schema=layer5",
    "rare column": f"/relations?source_column={RARE_WORD}",
    "common column": "/relations?target_column=id",
    "type and effect": "/relations?type=derived_from&effect=indirect",
    "with queries": "/relations?has_queries=true",
    "without queries": "/relations?has_queries=false",
    "creator and date": "/relations?created_by=o&created_from=2000-01-01T00:00:00Z",
    "origin type": "/relations?origin_type=manual",
    "rare origin": "/relations?origin=object12345",
    "common origin": "/relations?origin=select",
    "first scan: added": "/history/1/relations",
    "first scan: retired": "/history/1/relations?change=retired",
    "first scan: changed": "/history/1/relations?change=changed",
    "to review": "/orphans",
}


def run() -> bool:
    with TemporaryDirectory() as folder:
        if not (location := os.environ.get("HEADWATER_BENCH_CURATION_STORE")):
            location = f"{folder}/store.db"
            write_warehouse(Path(folder, "sql"), OBJECTS)
            scanning.finished(scanning.start_scan(location, Path(folder, "sql")))
        return _measure(location)


def _measure(location: str) -> bool:
    with Store(location) as store, store.read() as snapshot:
        start = time.perf_counter()
        count = sum(map(len, snapshot.relation_batches()))
        whole = time.perf_counter() - start
    print(f"Curation, in elapsed time; reading all {count:,} relations takes {whole:.1f} s")
    with crowd.server(location) as client:

        def get(path: str) -> None:
            client.get(path).raise_for_status()

        jobs = {name: partial(get, path) for name, path in PAGES.items()}
        seconds = least_seconds(jobs, 3, clock=time.perf_counter)
    met = [
        report(f"{name} ({s * 1000:.0f} ms) / reading all", s / whole, most=0.2)
        for name, s in seconds.items()
    ]
    return all(met)
