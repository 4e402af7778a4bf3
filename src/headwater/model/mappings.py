"""Application mappings: where else to look for a name that a connection does not define."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from headwater.model.declarations import Declaration, Rank
from headwater.model.findings import Note
from headwater.model.kinds import PROCESS_KINDS, Method

APPLICATION_MAPPING = "application_mapping"


class ApplicationMapping(NamedTuple):
    """A name that `method` finds in the connection `source` may be an object of the connection `target`."""

    source: str
    method: Method
    target: str

    @property
    def note(self) -> Note:
        return Note(APPLICATION_MAPPING, "", self._asdict())

    @classmethod
    def load(cls, body: Mapping[str, Any]) -> Self:
        return cls(body["source"], Method(body["method"]), body["target"])


def defines(declaration: Declaration) -> bool:
    """An ALTER amends, and an event describes, a table that may well be defined in another connection."""
    return not declaration.alterations and (
        declaration.rank > Rank.EVENT or declaration.kind in PROCESS_KINDS
    )
