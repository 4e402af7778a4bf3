"""Finding assets and reading about them."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from headwater.server.context import StoreDep
from headwater.server.routes.reading import AsOf, object_or_column
from headwater.server.shapes.catalog import AssetDetails, NamedAsset, SearchResults, Summary

router = APIRouter(tags=["catalog"])


@router.get("/search")
def search(
    store: StoreDep,
    q: Annotated[str, Query(max_length=200, description="Any parts of a name")] = "",
    limit: Annotated[int, Query(ge=1, le=500)] = 30,
    offset: Annotated[int, Query(ge=0, le=10_000_000)] = 0,
) -> SearchResults:
    """Objects and columns by name, the closest first."""
    with store.read() as snapshot:
        found = snapshot.search(q, limit=limit + 1, offset=offset)
    return SearchResults(items=list(map(NamedAsset.of, found[:limit])), more=len(found) > limit)


@router.get("/assets/{asset_id}")
def get_asset(store: StoreDep, asset_id: int, as_of: AsOf = None) -> AssetDetails:
    """An object or a column, with what lies one relation away."""
    with store.read(as_of) as snapshot:
        return AssetDetails.read(snapshot, object_or_column(snapshot, asset_id))


@router.get("/summary")
def get_summary(store: StoreDep, request: Request) -> Summary:
    """Counts, and the objects with the most neighbours."""
    # It reads every relation, so it is kept until the next revision.
    summary: Summary | None = getattr(request.app.state, "summary", None)
    with store.read() as snapshot:
        if summary is None or summary.revision != snapshot.revision:
            summary = request.app.state.summary = Summary.read(snapshot)
    return summary
