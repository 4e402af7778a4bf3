"""The sheet's columns, and how it is refused."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from headwater.model import CONTAINER_KINDS, HeadwaterError, Kind, RelationType

HEADERS = ("source_name", "source_type", "target_name", "target_type", "relation_type", "database_id")
KINDS = {kind.value: kind for kind in Kind if kind not in CONTAINER_KINDS}
RELATION_TYPES = {type.value: type for type in RelationType}

# CSV puts an apostrophe before what a spreadsheet would run. A name that has one of its own gets a second.
_GUARDED = re.compile(r"'+ *[-=+@\t\r]")
_FAULTS_IN_MESSAGE = 20


class Place(NamedTuple):
    page: int  # which of a workbook's sheets, from 0
    row: int
    sheet: str | None = None  # its name, when several hold relations

    def __str__(self) -> str:
        return f"{self.sheet}, row {self.row}" if self.sheet else f"row {self.row}"


class Fault(NamedTuple):
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class SheetRefusedError(HeadwaterError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(dict.fromkeys(faults), key=lambda fault: fault.place[:2])
        listed = "; ".join(map(str, self.faults[:_FAULTS_IN_MESSAGE]))
        more = len(self.faults) - _FAULTS_IN_MESSAGE
        super().__init__(f"nothing was changed: {listed}{f'; and {more:,} more' if more > 0 else ''}")


def guarded(name: str) -> str:
    return f"'{name}" if _GUARDED.match(name) else name


def unguarded(cell: str) -> str:
    return cell[1:] if _GUARDED.match(cell) else cell
