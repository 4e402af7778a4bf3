"""Knows a statement's shapes again at the cost of one split, so that each is worked out once."""

import re
from collections.abc import Callable
from itertools import accumulate
from operator import itemgetter

from headwater.sources.query_logs.shapes import Shape, shapes_in
from headwater.sql.frontend.credentials import without_credentials
from headwater.sql.frontend.lexicon import lexicon_of
from headwater.sql.frontend.literals import masked

_CHARACTERS_REMEMBERED = 2**22
_ENTRY_CHARACTERS = 200  # what remembering any text costs besides its own length
_DBT_NODE = re.compile(r'"node_id":\s*"([\w.-]{1,300})"')
_ONLY_READS = re.compile(r"\s*+(?:/\*(?s:.*?)\*/\s*+)?+(?:select|show|describe)\b", re.IGNORECASE)

Numbers = tuple[int, ...]  # places in `Recogniser.shapes`


class Recogniser:
    """A text is split at all that looks like a literal or a comment.

    Texts that agree in the rest, and in those pieces that masking the first of them left, have one shape.
    """

    def __init__(self, dialect: str, shapes: list[Shape]) -> None:
        self.shapes = shapes
        self._lexicon = lexicon_of(dialect)
        backslashes = self._lexicon.name != "postgres"
        self._split = _piece_pattern(backslashes, '"' * ('"' in self._lexicon.plain_string_pattern)).split
        self._numbers: dict[str, int] = {}
        self._known: dict[str, tuple[Callable[[list[str]], object], dict[object, Numbers]]] = {}
        self._room = _CHARACTERS_REMEMBERED

    def numbers(self, text: str) -> Numbers:
        parts = self._split(text)
        outline = "\0".join(parts[::2])
        if known := self._known.get(outline):
            numbers = known[1].get(known[0](parts))
            if numbers is not None:
                return numbers
        if _ONLY_READS.match(text) and not any(
            map(text.lower().rstrip("; \n").__contains__, ("into", ";", "set_config"))
        ):
            return ()
        return self._learn(text, parts, outline)

    def _learn(self, text: str, parts: list[str], outline: str) -> Numbers:
        without_values, spans = masked(text, self._lexicon)
        node = _DBT_NODE.search(text[:2000] + text[-2000:]) if '"dbt"' in text else None
        safe = without_credentials(without_values, self._lexicon).encode(errors="replace").decode()
        shapes = shapes_in(safe.replace("\0", ""), self._lexicon, node[1] if node else "")
        numbers = tuple(map(self._number, shapes))
        self._room -= len(text) + _ENTRY_CHARACTERS
        if self._room < 0:
            self._known, self._room = {}, _CHARACTERS_REMEMBERED
        ends = list(accumulate(map(len, parts)))
        kept = [
            at
            for at in range(1, len(parts), 2)
            if (ends[at - 1], ends[at]) not in spans or (node and node[0] in parts[at])
        ]
        pick = itemgetter(0, *kept)
        known = self._known.setdefault(outline, (pick, {}))
        if known[0](parts) == pick(parts):
            known[1][pick(parts)] = numbers
        return numbers

    def _number(self, shape: Shape) -> int:
        number = self._numbers.setdefault(shape.key or shape.verb.name, len(self.shapes))
        if number == len(self.shapes):
            self.shapes.append(shape)
        return number


def _piece_pattern(backslashes: bool, other_quote: str) -> re.Pattern[str]:
    """It starts with one class of characters, which the matcher skips to quickly."""
    strings = [
        rf"(?<={q})(?:[^{q}\\]++|\\.|{q}{q})*+{q}"
        if backslashes
        else rf"(?<={q})[^{q}]*+(?:{q}{q}[^{q}]*+)*+{q}"
        for q in "'" + other_quote
    ]
    others = [r"(?<=[0-9])(?<![\w$][0-9])[0-9]*+(?:\.[0-9]++)?", r"(?<=/)\*.*?\*/", r"(?<=-)-[^\n]*+"]
    return re.compile(rf"([0-9'{other_quote}/-](?:{'|'.join(strings + others)}))", re.DOTALL)
