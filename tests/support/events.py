"""Short ways to write OpenLineage events."""

import json

from headwater.ingest.scan import scan

DB = "postgres://db:5432"


def dataset(name, columns="", namespace=DB, **facets):
    if columns:
        facets["schema"] = {"fields": [{"name": column, "type": "int"} for column in columns.split()]}
    return {"namespace": namespace, "name": name, "facets": facets}


def event(state="COMPLETE", run="1", minute=0, inputs=(), outputs=(), job="load", **facets):
    return {
        "eventType": state,
        "eventTime": f"2026-01-01T{minute // 60:02}:{minute % 60:02}:00Z",
        "run": {"runId": run},
        "job": {"namespace": "airflow", "name": job, "facets": facets},
        "inputs": [dataset(one) if isinstance(one, str) else one for one in inputs],
        "outputs": [dataset(one) if isinstance(one, str) else one for one in outputs],
    }


def field(name, column, *ways):
    transformations = [dict(zip(("type", "subtype"), way.split(), strict=True)) for way in ways]
    return {"namespace": DB, "name": name, "field": column, "transformations": transformations}


def send(store, folder, *events, **options):
    """Scans them as a new file."""
    file = folder / f"events{len(list(folder.glob('events*')))}.jsonl"
    file.write_text("".join(f"{one if isinstance(one, str) else json.dumps(one)}\n" for one in events))
    return scan(store, [str(file)], **options)
