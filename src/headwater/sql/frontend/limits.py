"""What one statement may ask of the parser. Each limit is far above real use."""

from itertools import accumulate, repeat

from sqlglot.tokens import TokenType

from headwater.model import ProblemCode
from headwater.sql.frontend.refusal import Refusal

MAX_STATEMENT_TOKENS = 1_000_000
MAX_NESTING = 200  # brackets and CASE expressions inside one another
MAX_BLOCK_NESTING = 60  # BEGIN, IF and LOOP inside one another
# The parser backtracks exponentially on a few shapes. Counting the nodes that it builds stops it.
NODES_PER_TOKEN = 40
NODES_PER_STATEMENT = 20_000

_DEPTH_CHANGE = {
    **dict.fromkeys((TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE), 1),
    **dict.fromkeys((TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END), -1),
}


def exceeded(what: str) -> Refusal:
    return Refusal(what, code=ProblemCode.LIMIT_EXCEEDED)


def check_statement(kinds: list[TokenType]) -> None:
    """Refuse what would exhaust memory, or the C stack, of which the compiled parser keeps no count."""
    if len(kinds) > MAX_STATEMENT_TOKENS:
        raise exceeded(f"The statement has more than {MAX_STATEMENT_TOKENS:,} words and symbols")
    if len(kinds) > MAX_NESTING and max(accumulate(map(_DEPTH_CHANGE.get, kinds, repeat(0)))) > MAX_NESTING:
        raise exceeded(f"The statement is nested more than {MAX_NESTING} levels deep")
