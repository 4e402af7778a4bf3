"""Search results, one asset's details, and the store at a glance."""

from typing import Self

from pydantic import BaseModel, Field

from headwater import store
from headwater.lineage import surroundings
from headwater.lineage.documents import asset_document
from headwater.model import CHILD_KINDS, OBJECT_KINDS, Effect, RelationType, Subtype
from headwater.server.shapes.common import Asset
from headwater.store.reads.rankings import most_connected
from headwater.store.reads.relations import Side

_RANKED = 8


class NamedAsset(Asset):
    name: str = Field(description="The last part of its name, unquoted")
    object_id: int = Field(description="Its own for an object")

    @classmethod
    def of(cls, asset: store.Asset) -> Self:
        return cls.model_validate({**asset_document(asset), "name": asset.name, "object_id": asset.object_id})


class SearchResults(BaseModel):
    items: list[NamedAsset]
    more: bool


class Neighbour(BaseModel):
    """With the type, effect and subtype of the strongest relation between the two."""

    asset: NamedAsset
    source_id: int
    target_id: int
    type: RelationType
    effect: Effect
    subtype: Subtype | None

    @classmethod
    def of(cls, neighbour: surroundings.Neighbour) -> Self:
        asset, source_id, target_id, strongest = neighbour
        return cls(
            asset=NamedAsset.of(asset),
            source_id=source_id,
            target_id=target_id,
            type=strongest.type,
            effect=strongest.effect,
            subtype=strongest.subtype,
        )


class Location(BaseModel):
    file: str | None
    line: int | None


class Doubt(Location):
    message: str


class AssetDetails(NamedAsset):
    data_type: str | None
    description: str | None
    metadata: dict[str, str]
    definitions: list[Location]
    sources: list[Neighbour]
    targets: list[Neighbour]
    keys_and_joins: list[Neighbour]
    doubts: list[Doubt] = Field(description="Why `sources` may be incomplete")
    cut: bool = Field(description="Whether a list of neighbours was too long to give whole")

    @classmethod
    def read(cls, snapshot: store.Snapshot, asset: store.Asset) -> Self:
        around = surroundings.surroundings(snapshot, asset)
        definitions = snapshot.definitions(asset.object_id or asset.id)
        return cls(
            **NamedAsset.of(asset).model_dump(),
            data_type=asset.data_type,
            description=asset.description,
            metadata=dict(asset.metadata),
            definitions=[Location(file=d.origin.name, line=d.statement_line) for d in definitions],
            sources=list(map(Neighbour.of, around.sources)),
            targets=list(map(Neighbour.of, around.targets)),
            keys_and_joins=list(map(Neighbour.of, around.keys_and_joins)),
            doubts=[Doubt(**doubt._asdict()) for doubt in around.doubts],
            cut=around.cut,
        )


class Ranked(BaseModel):
    asset: NamedAsset
    count: int


class Summary(BaseModel):
    revision: int
    objects: int
    columns: int
    relations: int
    problems: int
    most_sources: list[Ranked]
    most_targets: list[Ranked]

    @classmethod
    def read(cls, snapshot: store.Snapshot) -> Self:
        def ranking(side: Side) -> list[Ranked]:
            counts = dict(most_connected(snapshot, side, _RANKED))
            assets = snapshot.assets(counts)
            return [Ranked(asset=NamedAsset.of(assets[n]), count=count) for n, count in counts.items()]

        return cls(
            revision=snapshot.revision,
            objects=snapshot.count(kinds=OBJECT_KINDS),
            columns=snapshot.count(kinds=CHILD_KINDS),
            relations=snapshot.relation_count(),
            problems=snapshot.problem_count(),
            most_sources=ranking("target"),
            most_targets=ranking("source"),
        )
