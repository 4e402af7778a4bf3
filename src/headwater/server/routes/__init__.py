"""Every route. A router is included here together with the least role that may use it."""

from fastapi import APIRouter

from headwater.server.access import requires
from headwater.server.routes import catalog, health, lineage, session
from headwater.store.accounts import Role

_v1 = APIRouter(prefix="/api/v1")
_v1.include_router(session.router)
_v1.include_router(catalog.router, dependencies=[requires(Role.VIEWER)])
_v1.include_router(lineage.router, dependencies=[requires(Role.VIEWER)])

router = APIRouter()
router.include_router(health.router)
router.include_router(_v1)
