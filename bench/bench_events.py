"""Reading OpenLineage events: growth with their number, and scanning them again unchanged."""

import json
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import cpu_seconds, report
from headwater.ingest.scan import scan
from headwater.store import Store

RUNS_OF_EACH_JOB, COLUMNS = 5, 20


def run() -> bool:
    print("OpenLineage events")
    with TemporaryDirectory() as name:
        folder = Path(name)
        stores = (folder / f"{number}.db" for number in count())
        small, large = (_write(folder / f"{jobs}.jsonl", jobs) for jobs in (100, 400))

        def read(file: Path, path: Path) -> None:
            with Store(path) as store:
                scan(store, [str(file)], connection="warehouse")

        read(large, kept := next(stores))
        times = cpu_seconds(
            {
                "small": lambda: read(small, next(stores)),
                "large": lambda: read(large, next(stores)),
                "again": lambda: read(large, kept),
            },
            rounds=3,
        )
    return all(
        [
            report(
                f"2,000 events / 500 events ({times['large']:.2f} s)", times["large"] / times["small"], most=5
            ),
            report("unchanged / first scan", times["again"] / times["large"], most=0.2),
        ]
    )


def _write(file: Path, jobs: int) -> Path:
    """A chain of jobs, each with a schema and column lineage."""
    names = [f"c{n}" for n in range(COLUMNS)]
    with file.open("w") as stream:
        for day in range(1, RUNS_OF_EACH_JOB + 1):
            for job in range(jobs):
                source, target = ({"namespace": "postgres://db", "name": f"d.s.t{n}"} for n in (job, job + 1))
                facets = {
                    "schema": {"fields": [{"name": name, "type": "int"} for name in names]},
                    "columnLineage": {
                        "fields": {n: {"inputFields": [{**source, "field": n}]} for n in names}
                    },
                }
                event = {
                    "eventType": "COMPLETE",
                    "eventTime": f"2026-01-{day:02}T00:00:00Z",
                    "run": {"runId": f"{day}-{job}"},
                    "job": {"namespace": "airflow", "name": f"job{job}"},
                    "inputs": [source],
                    "outputs": [{**target, "facets": facets}],
                }
                stream.write(json.dumps(event) + "\n")
    return file
