"""Puts the application together."""

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from headwater.server.errors import handle_errors
from headwater.server.guard import Guard
from headwater.server.openapi import Api
from headwater.server.page import serve_web_app
from headwater.server.settings import Settings
from headwater.store import Store
from headwater.store.accounts_sessions import Sessions
from headwater.store.throttle import Throttle


def create_app(store: Store, settings: Settings) -> FastAPI:
    app = Api()
    app.state.store = store
    app.state.settings = settings
    app.state.sessions = Sessions(store)
    app.state.throttle = Throttle(store)
    handle_errors(app)
    serve_web_app(app)
    # The last one added runs first.
    app.add_middleware(GZipMiddleware, minimum_size=2048, compresslevel=4)
    app.add_middleware(Guard, settings=settings)
    return app
