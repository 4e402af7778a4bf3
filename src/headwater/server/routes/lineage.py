"""Walks, and the evidence for what they find."""

from typing import Annotated

from fastapi import APIRouter, Query

from headwater import lineage
from headwater.server.context import StoreDep
from headwater.server.routes.reading import AsOf, object_or_column
from headwater.server.shapes.evidence import Evidence
from headwater.server.shapes.impact import Impact
from headwater.server.shapes.neighbourhood import Neighbourhood

MAX_IMPACT_NODES = 100_000
MAX_IMPACT_RELATIONS = 200_000

router = APIRouter(prefix="/lineage", tags=["lineage"])


@router.get("/neighbourhood/{asset_id}")
def get_neighbourhood(store: StoreDep, asset_id: int, as_of: AsOf = None) -> Neighbourhood:
    """The flows up and down from an object, or a column's object, and its keys and joins one hop out."""
    with store.read(as_of) as snapshot:
        root = object_or_column(snapshot, asset_id)
        return Neighbourhood.read(snapshot, lineage.object_graph(snapshot, root), root.object_id or root.id)


@router.get("/impact/{node_id}")
def get_impact(
    store: StoreDep, node_id: int, depth: Annotated[int, Query(ge=1)] = 10, as_of: AsOf = None
) -> Impact:
    """Everything that a change can reach, each with its strongest reason. `cut` says if there is more."""
    with store.read(as_of) as snapshot:
        start = object_or_column(snapshot, node_id)
        walk = lineage.impact(
            snapshot, start, depth=depth, max_nodes=MAX_IMPACT_NODES, max_relations=MAX_IMPACT_RELATIONS
        )
        return Impact.read(snapshot, walk)


@router.get("/evidence")
def get_evidence(
    store: StoreDep, target_id: int, source_id: int | None = None, as_of: AsOf = None
) -> Evidence:
    """The relations between two assets, with their SQL; with no source, all that writes the target."""
    with store.read(as_of) as snapshot:
        source = None if source_id is None else object_or_column(snapshot, source_id)
        return Evidence.read(snapshot, object_or_column(snapshot, target_id), source)
