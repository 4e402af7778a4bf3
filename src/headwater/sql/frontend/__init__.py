"""The SQL front end: text in, `program.Step`s out."""

from collections.abc import Iterator

from sqlglot import exp

from headwater.sql.frontend.cursor import Cursor
from headwater.sql.frontend.lexicon import lexicon_of
from headwater.sql.frontend.parsing import parse_statement
from headwater.sql.frontend.refusal import Refusal
from headwater.sql.program import Inert, Plain, Step, Unreadable, Use

__all__ = ["condense", "read_script"]


def condense(text: str, dialect: str) -> str:
    return text


def read_script(text: str, dialect: str, first_line: int = 1) -> Iterator[Step]:
    cursor = Cursor(text, lexicon_of(dialect), first_line)
    while cursor.has(cursor.at):
        start, end = cursor.at, cursor.terminator(cursor.at)
        cursor.at = end + 1
        if start == end:
            continue
        passage, word = cursor.passage(start, end), cursor.word(start)
        if word == "USE":
            name = exp.to_identifier(cursor.tokens[end - 1].text)
            yield Use(passage, schemas=(name,)) if dialect == "mysql" else Use(passage, database=name)
        elif word in ("SET", "GRANT", "COMMIT", "COMMENT") or cursor.word(start + 1) in ("SCHEMA", "INDEX"):
            yield Inert(passage)
        else:
            try:
                yield Plain(passage, parse_statement(cursor.tokens[start:end], cursor.lexicon, text))
            except Refusal as refusal:
                yield Unreadable(passage, refusal.code, refusal.message, passage.line)
