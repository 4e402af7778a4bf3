"""The repairs, as data. `outline` explains the patterns; in a template, `<x>` is what was captured as x."""

from functools import cache
from typing import NamedTuple


class Rule(NamedTuple):
    pattern: str
    template: str = ""


_COMMON = (Rule("WHERE CURRENT OF [GLOBAL] name"),)
_OWN = {"postgres": (Rule(":: OID lbracket", ":: BIGINT ["),)}
PSEUDO_VALUES = {
    "oracle": (
        Rule("name % {FOUND|NOTFOUND|ISOPEN|ROWCOUNT|BULK_ROWCOUNT|BULK_EXCEPTIONS} [()] [. _]", "0"),
        Rule("{INSERTING|UPDATING|DELETING} [()]", "TRUE"),
    ),
    "tsql": (Rule("UPDATE ()", "1 = 1"),),
}


@cache
def rules_of(family: str) -> tuple[Rule, ...]:
    return _OWN.get(family, ()) + _COMMON
