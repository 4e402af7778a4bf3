"""What routes get from the running app."""

from typing import Annotated

from fastapi import Depends, Request

from headwater.server.settings import Settings
from headwater.store import Store
from headwater.store.accounts_sessions import Sessions
from headwater.store.throttle import Throttle


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


async def _sessions(request: Request) -> Sessions:
    sessions: Sessions = request.app.state.sessions
    return sessions


async def _throttle(request: Request) -> Throttle:
    throttle: Throttle = request.app.state.throttle
    return throttle


ThrottleDep = Annotated[Throttle, Depends(_throttle)]
SessionsDep = Annotated[Sessions, Depends(_sessions)]
StoreDep = Annotated[Store, Depends(_store)]
SettingsDep = Annotated[Settings, Depends(_settings)]
