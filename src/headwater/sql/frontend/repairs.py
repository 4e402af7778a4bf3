"""Token edits that turn syntax which sqlglot lacks into syntax with the same lineage."""

from collections.abc import Iterator

from sqlglot.tokens import TokenType

from headwater.sql.frontend.lexicon import Lexicon
from headwater.sql.frontend.outline import Outline, Tokens
from headwater.sql.frontend.repair_rules import PSEUDO_VALUES, Rule, rules_of


def repaired(tokens: Tokens, lexicon: Lexicon) -> Iterator[Tokens]:
    """Other spellings of a statement that did not parse."""
    edited = _rewritten(tokens, rules_of(lexicon.family), lexicon)
    if edited != tokens:
        yield edited


def without_pseudo_values(tokens: Tokens, lexicon: Lexicon) -> Tokens:
    """`SQL%ROWCOUNT` and its like would parse, as columns."""
    rules = PSEUDO_VALUES.get(lexicon.family)
    return _rewritten(tokens, rules, lexicon) if rules else tokens


def _rewritten(tokens: Tokens, rules: tuple[Rule, ...], lexicon: Lexicon) -> Tokens:
    """Innermost parentheses first."""
    edited: Tokens = []
    position = 0
    for start, end in Outline(tokens).groups():
        inner = _rewritten(tokens[start + 1 : end - 1], rules, lexicon) if end - start > 2 else []
        if _is_join_from_function(inner):
            edited += tokens[position:start] + inner
            position = end
        else:
            edited += tokens[position : start + 1] + inner
            position = end - 1
    outline = Outline(edited + tokens[position:])
    for rule in rules:
        outline = _applied(rule, outline, lexicon)
    return outline.tokens


def _is_join_from_function(tokens: Tokens) -> bool:
    """`(unnest(a) k JOIN b ON ...)` means the same without its parentheses."""
    starts_so = bool(tokens) and tokens[0].token_type in (TokenType.UNNEST, TokenType.LATERAL)
    return starts_so and Outline(tokens).search("JOIN") is not None


def _applied(rule: Rule, outline: Outline, lexicon: Lexicon) -> Outline:
    edited: Tokens = []
    position = 0
    for found in outline.search_all(rule.pattern):
        edited += outline.tokens[position : found.start]
        edited += found.fill(rule.template, lexicon)
        position = found.end
    return Outline(edited + outline.tokens[position:]) if position else outline
