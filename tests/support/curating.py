"""A store with SQL files behind it, and short ways to edit and read it."""

import csv

from headwater import lineage
from headwater.curation.sheets import import_sheet
from headwater.curation.sheets.layout import HEADERS
from headwater.ingest.scan import scan

SCHEMA = "CREATE TABLE orders (id int, amount int); CREATE TABLE people (id int, name text);"
VIEW = "CREATE VIEW report AS SELECT id, amount AS total FROM orders;"


class Project:
    def __init__(self, store, folder):
        self.store, self.folder = store, folder

    def scan(self, connection, only=None, **files):
        folder = self.folder / connection
        folder.mkdir(exist_ok=True)
        for name, sql in files.items():
            (folder / f"{name}.sql").write_text(sql)
        target = folder / f"{only}.sql" if only else folder
        return scan(self.store, [str(target)], connection=connection, dialect="postgres", author="scanner")

    def asset(self, name):
        with self.store.read() as snapshot:
            return lineage.resolve(snapshot, name)

    def id(self, name):
        return self.asset(name).id

    def relations(self, as_of=None):
        """By `source > target`, without `dw:` and `public.`."""
        with self.store.read(as_of) as snapshot:
            found = snapshot.relations()
            assets = snapshot.assets({n for r in found for n in (r.source_id, r.target_id)})
        names = {n: asset.full_name.replace("public.", "").removeprefix("dw:") for n, asset in assets.items()}
        return {f"{names[r.source_id]} > {names[r.target_id]}": r for r in found}

    def arrows(self, as_of=None):
        return set(self.relations(as_of))

    def read(self, ask):
        with self.store.read() as snapshot:
            return ask(snapshot)

    @property
    def revision(self):
        return self.read(lambda snapshot: snapshot.revision)

    def sheet(self, *rows, apply=True, name="edits.csv"):
        with (self.folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([HEADERS, *(row.split("|") for row in rows)])
        return import_sheet(self.store, "ada", self.folder / name, apply=apply)
