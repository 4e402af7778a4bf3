"""One object's lineage, with all that the explorer needs to filter, expand and trace without asking again."""

from collections import Counter, defaultdict
from typing import Self

from pydantic import BaseModel, Field

from headwater.lineage import Graph, ObjectNode
from headwater.lineage.graph import MAX_DEPTH
from headwater.lineage.suspicion import suspect_problems
from headwater.lineage.walk import Cut
from headwater.model import Effect, Kind, RelationType
from headwater.store import Relation, Snapshot


class GraphColumn(BaseModel):
    id: int
    name: str
    data_type: str | None


class GraphObject(BaseModel):
    id: int
    name: str
    kind: Kind
    connection: str
    database: str
    schema_: str = Field(serialization_alias="schema")
    columns: list[GraphColumn]
    declared: bool = Field(description="False when it is only referenced, so that its sources are unknown")
    problems: int = Field(description="How many problems leave its lineage incomplete")
    suspect: bool = Field(description="A statement that was not understood holds its name")
    more_upstream: bool = Field(description="The walk stopped here with more behind")
    more_downstream: bool

    @classmethod
    def of(cls, node: ObjectNode, columns: list[GraphColumn], problems: int, suspect: bool) -> Self:
        asset = node.asset
        return cls(
            id=asset.id,
            name=asset.name,
            kind=asset.kind,
            connection=asset.connection or "",
            database=asset.database,
            schema_=asset.schema,
            columns=columns,
            declared=asset.declared,
            problems=problems,
            suspect=suspect,
            more_upstream=node.more_upstream,
            more_downstream=node.more_downstream,
        )


class GraphRelation(BaseModel):
    id: int
    source_object_id: int
    source_column_id: int | None
    target_object_id: int
    target_column_id: int | None
    type: RelationType
    effect: Effect

    @classmethod
    def of(cls, r: Relation) -> Self:
        return cls(
            id=r.id,
            source_object_id=r.source_object_id,
            source_column_id=None if r.source_id == r.source_object_id else r.source_id,
            target_object_id=r.target_object_id,
            target_column_id=None if r.target_id == r.target_object_id else r.target_id,
            type=r.type,
            effect=r.effect,
        )


class Neighbourhood(BaseModel):
    root_id: int
    objects: list[GraphObject]
    relations: list[GraphRelation]
    cut: Cut
    max_levels: int

    @classmethod
    def read(cls, snapshot: Snapshot, graph: Graph, root_id: int) -> Self:
        ids = [node.asset.id for node in graph.nodes]
        columns = defaultdict(list)
        for column in snapshot.children(ids):
            columns[column.parent_id].append(
                GraphColumn(id=column.id, name=column.name, data_type=column.data_type)
            )
        problems = Counter(problem.object_id for problem in snapshot.problems(object_ids=ids))
        suspects = suspect_problems(snapshot, (node.asset for node in graph.nodes))
        relations = [relation for edge in graph.edges for relation in edge.relations] + graph.internal
        return cls(
            root_id=root_id,
            objects=[
                GraphObject.of(n, columns[n.asset.id], problems[n.asset.id], n.asset.id in suspects)
                for n in graph.nodes
            ],
            relations=list(map(GraphRelation.of, relations)),
            cut=graph.cut,
            max_levels=MAX_DEPTH,
        )
