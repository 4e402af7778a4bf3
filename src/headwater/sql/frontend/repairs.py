"""Token edits that turn syntax which sqlglot lacks into syntax with the same lineage."""

from collections.abc import Iterator

from sqlglot.tokens import TokenType

from headwater.sql.frontend.lexicon import Lexicon, placed
from headwater.sql.frontend.outline import Outline, Tokens


def repaired(tokens: Tokens, lexicon: Lexicon) -> Iterator[Tokens]:
    yield _level(tokens, lexicon)


def _level(tokens: Tokens, lexicon: Lexicon) -> Tokens:
    tokens = tokens[:]
    for found in reversed(list(Outline(tokens).search_all("OID lbracket"))):
        tokens[found.start] = placed(TokenType.BIGINT, "BIGINT", tokens[found.start])
    for found in reversed(list(Outline(tokens).search_all("FROM <joined: ()>"))):
        if Outline(found["joined"][1:-1]).match("UNNEST () ... JOIN"):
            tokens[found.start + 1 : found.end] = found["joined"][1:-1]
    for start, end in reversed(list(Outline(tokens).groups())):
        tokens[start + 1 : end - 1] = _level(tokens[start + 1 : end - 1], lexicon)
    return tokens
