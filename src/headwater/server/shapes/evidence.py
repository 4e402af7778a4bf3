"""Relations with the SQL behind them."""

from dataclasses import asdict
from typing import Self

from pydantic import BaseModel, Field

from headwater.lineage.documents import end_document, relation_documents
from headwater.lineage.proof import passages, relations_into
from headwater.server.shapes.common import End, Relation
from headwater.store import Asset, Snapshot

MAX_STATEMENTS = 50


class Statement(BaseModel):
    id: int
    file: str
    line: int = Field(description="Where it starts in the file")
    text: str
    dialect: str
    stale: bool
    lines: list[int] = Field(description="The lines of the file that show the relations, the strongest first")


class Evidence(BaseModel):
    source: End | None
    target: End
    relations: list[Relation]
    statements: list[Statement]
    statements_omitted: int

    @classmethod
    def read(cls, snapshot: Snapshot, target: Asset, source: Asset | None) -> Self:
        relations = relations_into(snapshot, target, source)
        definitions = [] if source else snapshot.definitions(target.object_id or target.id)
        found = passages(snapshot, relations, definitions)
        return cls.model_validate(
            {
                "source": source and end_document(source),
                "target": end_document(target),
                "relations": relation_documents(snapshot, relations),
                "statements": list(map(asdict, found[:MAX_STATEMENTS])),
                "statements_omitted": len(found[MAX_STATEMENTS:]),
            }
        )
