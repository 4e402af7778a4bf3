"""Tokens to trees: sqlglot's parser, within limits, and again after repairs when it fails."""

from collections.abc import Callable
from typing import TypeVar

from sqlglot import exp
from sqlglot.errors import ParseError
from sqlglot.tokens import Token, TokenType

from headwater.sql.frontend import limits
from headwater.sql.frontend.lexicon import Lexicon
from headwater.sql.frontend.outline import Tokens
from headwater.sql.frontend.refusal import Refusal, describe, unsupported
from headwater.sql.frontend.repairs import repaired

T = TypeVar("T")

_STATEMENTS = (
    exp.Query,
    exp.Values,
    exp.Insert,
    exp.MultitableInserts,
    exp.Update,
    exp.Delete,
    exp.Merge,
    exp.Create,
    exp.Alter,
    exp.Drop,
    exp.TruncateTable,
    exp.Pivot,
)


def parse_statement(tokens: Tokens, lexicon: Lexicon, text: str) -> exp.Expr:
    """A query, DML or DDL."""

    def attempt(tokens: Tokens) -> exp.Expr:
        tree = _parse(tokens, lexicon, text, None)
        if isinstance(tree, exp.Command):
            raise unsupported(f"This form of {tokens[0].text.upper()[:20]}")
        if not isinstance(tree, _STATEMENTS):
            raise Refusal(f"No statement starts with {describe(tokens[0])}", tokens[0])
        return tree

    return _with_repairs(attempt, tokens, lexicon)


def parse_as(kind: type[exp.Expr], tokens: Tokens, lexicon: Lexicon, text: str) -> exp.Expr:
    """A part of a statement, such as an `exp.Condition` or an `exp.Table`."""
    return _with_repairs(lambda tokens: _parse(tokens, lexicon, text, kind), tokens, lexicon)


def _with_repairs(attempt: Callable[[Tokens], T], tokens: Tokens, lexicon: Lexicon) -> T:
    if not tokens:
        raise Refusal("The statement is incomplete")
    try:
        return attempt(tokens)
    except Refusal as first:
        refusal = first
    for candidate in repaired(tokens, lexicon):
        try:
            return attempt(candidate)
        except Refusal as later:
            # The attempt that got furthest points at the real fault.
            if later.token and (not refusal.token or later.token.start > refusal.token.start):
                refusal = later
    raise refusal


def _parse(tokens: Tokens, lexicon: Lexicon, text: str, kind: type[exp.Expr] | None) -> exp.Expr:
    parser = lexicon.parser
    parser.max_nodes = limits.NODES_PER_STATEMENT + limits.NODES_PER_TOKEN * len(tokens)
    try:
        trees = parser.parse_into(kind, tokens, text) if kind else parser.parse(tokens, text)
    except ParseError as error:
        if parser._node_count > parser.max_nodes:
            raise limits.exceeded("The statement takes too many steps to parse") from None
        raise _refusal(error, tokens) from None
    except RecursionError:
        raise limits.exceeded("The statement is nested too deeply") from None
    except Exception:  # noqa: BLE001 - on damaged input, sqlglot's builders raise whatever they run into
        raise Refusal("The statement is not valid SQL", tokens[0]) from None
    if len(trees) != 1 or trees[0] is None:
        raise Refusal(f"Syntax error at {describe(tokens[0])}", tokens[0])
    return trees[0]


def _refusal(error: ParseError, tokens: Tokens) -> Refusal:
    """sqlglot's own message quotes the text around the fault, which may hold a secret."""
    details = error.errors[0] if error.errors else {}
    place = (details.get("line"), details.get("col"))
    token: Token = next((token for token in tokens if (token.line, token.col) == place), tokens[-1])
    if token.token_type is TokenType.UNKNOWN:
        return Refusal("A quote or a comment is not closed", token)
    return Refusal(f"Syntax error near {describe(token)}", token)
