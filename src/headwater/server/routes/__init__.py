"""Every route. A router is included here together with the least role that may use it."""

from fastapi import APIRouter

from headwater.server.access import requires
from headwater.server.rates import EDIT_RATE
from headwater.server.routes import catalog, dbt, graph, graph_edits, health, lineage, session
from headwater.store.accounts import Role

_v1 = APIRouter(prefix="/api/v1")
_v1.include_router(session.router)
_v1.include_router(catalog.router, dependencies=[requires(Role.VIEWER)])
_v1.include_router(lineage.router, dependencies=[requires(Role.VIEWER)])
_v1.include_router(dbt.router, dependencies=[requires(Role.VIEWER)])
_v1.include_router(graph.router, dependencies=[requires(Role.VIEWER)])
_v1.include_router(graph_edits.router, dependencies=[requires(Role.ADMIN), EDIT_RATE])

router = APIRouter()
router.include_router(health.router)
router.include_router(_v1)
