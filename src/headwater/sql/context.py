"""What resolving one statement needs at hand."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sqlglot import exp

from headwater.model import ObjectName, Problem, ProblemCode
from headwater.sql.flow import MENTIONED, Edge, Evidence, Rowset, Value

if TYPE_CHECKING:
    from headwater.sql.session import Session
    from headwater.sql.tables import Table


class Unsupported(Exception):
    """The statement parses, but has a shape whose lineage cannot be told."""

    def __init__(self, what: str, node: exp.Expr | None = None) -> None:
        super().__init__(f"Headwater cannot follow {what}, so this statement was skipped.")
        self.node = node


class Context:
    __slots__ = ("evidence", "named", "naming", "reads", "session", "subject", "traits")

    def __init__(self, session: Session, evidence: Evidence) -> None:
        self.session = session
        self.naming = session.naming
        self.traits = session.naming.traits
        self.evidence = evidence
        self.named: dict[Value, Edge] = {}  # the stored columns that the statement names
        self.reads: list[tuple[Table, Rowset]] = []
        self.subject: ObjectName | None = evidence.process  # whose lineage a problem leaves incomplete

    def note(self, value: Value, node: exp.Expr) -> Value:
        if value.end is not None and value not in self.named:
            self.named[value] = (value, MENTIONED, node, node)
        return value

    def problem(self, code: ProblemCode, message: str, node: exp.Expr | None = None) -> None:
        self.evidence.has_problem = True
        if not self.evidence.borrowed:
            message = self.session.holes.readable(message)
            self.session.recorder.problem(Problem(code, message, self.evidence.line_of(node), self.subject))
