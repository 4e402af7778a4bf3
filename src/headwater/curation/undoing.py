"""Who may take a revision back."""

from headwater.store import NotFoundError, Store
from headwater.store.accounts import Role, User


def may_undo(store: Store, user: User, revision: int) -> bool:
    """An admin may undo any. Anybody else only their own, which hold nothing that their role forbids."""
    with store.read(revision) as snapshot:
        if not revision:
            raise NotFoundError("there is no revision 0")
        return user.role.includes(Role.ADMIN) or snapshot.revision_numbered(revision).author == user.name
