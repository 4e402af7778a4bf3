"""Reading revisions, the differences between them, and suppressions."""

from typing import Any

import sqlalchemy as sa

from headwater.model import Effect, Origin, RelationType, dotted
from headwater.store.database import Condition, holding, live
from headwater.store.reads.assets import SELECT_ASSETS, AssetReads
from headwater.store.reads.pinned import ORIGIN_FIELDS
from headwater.store.reads.relations import SELECT_RELATIONS, RelationReads
from headwater.store.records import Difference, Revision, Suppression, moment
from headwater.store.tables import (
    assets,
    names,
    origins,
    relations,
    revision_origins,
    revisions,
    suppressions,
)


class HistoryReads(AssetReads, RelationReads):
    def history(self, limit: int | None = None, offset: int = 0) -> list[Revision]:
        """Newest first."""
        query = sa.select(revisions).where(revisions.c.id <= self.revision).order_by(revisions.c.id.desc())
        return [Revision.of(row) for row in self.db.rows(query.limit(limit).offset(offset))]

    def history_page(
        self,
        limit: int,
        offset: int,
        *,
        text: str = "",
        author: str | None = None,
        oldest_first: bool = False,
    ) -> tuple[list[Revision], int]:
        """Some of the revisions that match, and how many do."""
        said = revisions.c
        query = sa.select(revisions).where(said.id <= self.revision, holding(text, said.summary, said.author))
        if author is not None:
            query = query.where(said.author == author)
        rows, total = self.db.page(query.order_by(said.id if oldest_first else said.id.desc()), limit, offset)
        return list(map(Revision.of, rows)), total

    def revision_numbered(self, number: int) -> Revision:
        return Revision.of(self.db.rows(sa.select(revisions).where(revisions.c.id == number))[0])

    def origins_changed(self, revision: int, limit: int | None = None) -> list[Origin]:
        query = sa.select(*ORIGIN_FIELDS).join(revision_origins, revision_origins.c.origin_id == origins.c.id)
        query = query.where(revision_origins.c.revision == revision).order_by(origins.c.locator).limit(limit)
        return [self._origin(row) for row in self.db.rows(query)]

    def difference_from(self, other: "HistoryReads") -> Difference:
        """What happened on the way from another revision, earlier or later, to this one."""

        def only(table: sa.Table, here: "HistoryReads", there: "HistoryReads") -> Condition:
            return live(table, here.revision) & ~live(table, there.revision)

        old = {r.id: r for r in other._relations(SELECT_RELATIONS.where(only(relations, other, self)))}
        new = {r.id: r for r in self._relations(SELECT_RELATIONS.where(only(relations, self, other)))}
        ends = SELECT_ASSETS.where(assets.c.object_id.is_not(None))
        had = {a.id: a for a in other._assets(ends.where(only(assets, other, self)))}
        has = {a.id: a for a in self._assets(ends.where(only(assets, self, other)))}
        return Difference(
            added=[new[n] for n in sorted(new.keys() - old.keys())],
            retired=[old[n] for n in sorted(old.keys() - new.keys())],
            changed=[new[n] for n in sorted(new.keys() & old.keys()) if new[n][:-1] != old[n][:-1]],
            assets_added=[has[n] for n in sorted(has.keys() - had.keys())],
            assets_retired=[had[n] for n in sorted(had.keys() - has.keys())],
        )

    def suppressions(self) -> list[Suppression]:
        said, source, target = suppressions.c, names.alias("source"), names.alias("target")

        def parts(name: sa.FromClause, column: sa.Column[Any]) -> tuple[Any, ...]:
            return name.c.database, name.c.schema, name.c.name, column

        query = (
            sa.select(said.id, *parts(source, said.source_column), *parts(target, said.target_column))
            .add_columns(said.type, said.effect, origins.c.name, said.fingerprint, said.reason)
            .add_columns(revisions.c.author, revisions.c.at)
            .join_from(suppressions, source, source.c.id == said.source_name_id)
            .join(target, target.c.id == said.target_name_id)
            .join(revisions, revisions.c.id == said.added)
            .outerjoin(origins, origins.c.id == said.origin_id)
            .where(self.holds(suppressions))
            .order_by(said.id)
        )
        return [
            Suppression._make(
                (
                    r[0],
                    dotted(r[1:5]),
                    dotted(r[5:9]),
                    RelationType(r[9]),
                    Effect(r[10]),
                    *r[11:15],
                    moment(r[15]),
                )
            )
            for r in self.db.rows(query)
        ]
