"""API tokens, and how every secret that we hand out is made and stored."""

import hashlib
import secrets
import time

import sqlalchemy as sa

from headwater.store import Store
from headwater.store.accounts import User, user_where
from headwater.store.database import connect
from headwater.store.tables.accounts import api_tokens, users

# Lets people and secret scanners tell what a leaked token is for.
_PREFIX = "hw_"


def new_secret() -> str:
    return secrets.token_hex(24)


def digest_of(secret: str) -> str:
    """Only this is stored. A secret has 192 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(store: Store, user: User) -> str:
    token = _PREFIX + new_secret()
    with connect(store.engine) as db:
        db.run(api_tokens.insert().values(digest=digest_of(token), user_id=user.id, created_at=time.time()))
        db.connection.commit()
    return token


def user_of_token(store: Store, token: str) -> User | None:
    owner = sa.select(api_tokens.c.user_id).where(api_tokens.c.digest == digest_of(token))
    with connect(store.engine) as db:
        return user_where(db, users.c.id.in_(owner))
