"""Revisions, and what each changed."""

from datetime import datetime
from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import Field

from headwater.curation.undoing import may_undo
from headwater.lineage.documents import relation_documents, revision_document
from headwater.server.access import CurrentUser
from headwater.server.context import StoreDep
from headwater.server.shapes.common import Document, Relation
from headwater.server.shapes.inputs import Limit, Offset, PathId, Terms
from headwater.server.shapes.pages import Descending, Page

router = APIRouter(prefix="/history", tags=["history"])
editor_router = APIRouter(prefix="/history", tags=["history"])


class Revision(Document):
    id: int
    at: datetime
    author: str
    summary: str
    undoes: int | None = Field(description="The revision that it took back")
    relations_added: int
    relations_retired: int
    objects_added: int
    objects_retired: int


@router.get("")
def list_revisions(
    store: StoreDep,
    q: Terms = "",
    author: str | None = None,
    descending: Descending = True,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[Revision]:
    """Newest first. `q` is sought in the summary and the author."""
    with store.read() as snapshot:
        found, total = snapshot.history_page(
            limit, offset, text=q, author=author, oldest_first=not descending
        )
    return Page(items=[Revision.model_validate(revision_document(one)) for one in found], total=total)


@router.get("/{revision}/relations")
def list_changed_relations(
    store: StoreDep,
    revision: PathId,
    change: Literal["added", "retired", "changed"] = "added",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Page[Relation]:
    """The relations that a revision added, retired or changed. Retired ones are as they were before it."""
    with store.read(revision) as after, store.read(max(revision - 1, 0)) as before:
        found = getattr(after.difference_from(before), change)
        shown = relation_documents(before if change == "retired" else after, found[offset : offset + limit])
        return Page(items=list(map(Relation.model_validate, shown)), total=len(found))


@editor_router.post("/{revision}/undo", status_code=HTTPStatus.CREATED)
def undo_revision(store: StoreDep, user: CurrentUser, revision: PathId) -> Revision:
    """As a new revision. 422 names the later change that stands in the way. Only admins undo another's."""
    if not may_undo(store, user, revision):
        raise HTTPException(HTTPStatus.FORBIDDEN, "Only an admin may undo what somebody else did.")
    return Revision.model_validate(revision_document(store.undo(revision, user.name)))
