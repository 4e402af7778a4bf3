"""Sign-in sessions, shared by every server process on a store."""

import time
from datetime import timedelta

import sqlalchemy as sa
from sqlalchemy.schema import CreateTable

from headwater.store import Store
from headwater.store.accounts import User, user_where
from headwater.store.accounts_tokens import digest_of, new_secret
from headwater.store.database import connect
from headwater.store.tables.accounts import sessions, users

SESSION_LIFETIME = timedelta(days=14)


class Sessions:
    """A session names its user by stamp, so it cannot outlive a password, a user or the store itself."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._engine = _beside(store) if store.engine.dialect.name == "sqlite" else store.engine

    def begin(self, user: User) -> str:
        with connect(self._store.engine) as db:
            stamp = db.value(sa.select(users.c.stamp).where(users.c.id == user.id))
        secret, now = new_secret(), time.time()
        expires_at = now + SESSION_LIFETIME.total_seconds()
        with connect(self._engine) as db:
            db.run(sessions.delete().where(sessions.c.expires_at <= now))
            db.run(sessions.insert().values(digest=digest_of(secret), stamp=stamp, expires_at=expires_at))
            db.connection.commit()
        return secret

    def user_of(self, secret: str) -> User | None:
        current = (sessions.c.digest == digest_of(secret)) & (sessions.c.expires_at > time.time())
        with connect(self._engine) as db:
            stamp = db.value(sa.select(sessions.c.stamp).where(current))
        if stamp is None:
            return None
        with connect(self._store.engine) as db:
            return user_where(db, users.c.stamp == stamp)

    def end(self, secret: str) -> None:
        with connect(self._engine) as db:
            db.run(sessions.delete().where(sessions.c.digest == digest_of(secret)))
            db.connection.commit()


def _beside(store: Store) -> sa.Engine:
    """A file of its own, because a scan locks all of a SQLite store and signing in must not wait for it.

    Deleting it only signs everyone out.
    """
    url = store.engine.url.set(database=f"{store.engine.url.database}-sessions")
    engine = sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True)
    with connect(engine) as db:
        db.run(CreateTable(sessions, if_not_exists=True))
        db.connection.commit()
    return engine
