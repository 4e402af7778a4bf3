"""Lines that psql, SQL*Plus, sqlcmd, Hive and other clients take for themselves."""

import re

from sqlglot import exp

from headwater.sql.program import Assign, Inert, Passage, Step, Use

_CONNECT = re.compile(
    r"""\\c(?:onnect)?\s+(?:-reuse-previous=\w+\s+)?(?:"?dbname='?)?(?P<quote>"?)(?P<name>[^\s"';-][^\s"';]*)"""
)
_USE = re.compile(r"(?:use|\\u)\s+`?([^\s`;]+)", re.I)
_VARIABLE = re.compile(
    r"(?:\\set\s|:setvar\s|def(?:ine)?\s|!define\s|set\s+(?:hivevar|hiveconf):)\s*(?P<name>[\w.]+)[\s=]+(?P<value>.*)",
    re.I,
)
_EXECUTE = re.compile(r"exec(?:ute)?\s(.*?);?$", re.I)
_IMPORT = re.compile(r"""\.import\s+(?:--\w+\s+(?:\d+\s+)?)*['"]?(.+?)['"]?\s+(\S+)$""")


def as_sql(line: str) -> str | None:
    """The statement that a line stands for, if it stands for one."""
    if line[:6].lower() == "\\copy ":
        # psql takes a path without quotes too.
        return re.sub(
            r"(?i)\b(from|to)\s+(?!p?std(?:in|out)|program)([^\s'()]+)([^()]*(?:\([^()]*\))?)$",
            r"\1 '\2'\3",
            line[1:],
            count=1,
        )
    if found := _EXECUTE.match(line):
        return f"BEGIN {found[1]}; END;"
    if found := _IMPORT.match(line):
        return f"COPY {found[2]} FROM '{found[1]}'"
    return None


def read(passage: Passage) -> Step:
    line = passage.text.strip()
    if found := _CONNECT.match(line):
        database = exp.Identifier(this=found["name"], quoted=found["name"] != found["name"].lower())
        return Use(passage, database=database, schemas=())
    if found := _USE.match(line):
        return Use(passage, schemas=(exp.to_identifier(found[1]),))
    if found := _VARIABLE.match(line):
        return Assign(passage, ((found["name"].lower(),),), exp.Literal.string(found["value"].strip("'\"; ")))
    return Inert(passage)
