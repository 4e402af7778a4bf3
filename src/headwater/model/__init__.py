"""Typed values shared by every layer. Imports nothing else of Headwater."""

from headwater.model.briefings import Briefing
from headwater.model.declarations import KIND_ASSUMED, Alteration, Column, Declaration, Rank, altered, settle
from headwater.model.findings import Findings, Note, Reference, Statement, Usage
from headwater.model.kinds import (
    CHILD_KINDS,
    CONTAINER_KINDS,
    FLOW_TYPES,
    OBJECT_KINDS,
    PROCESS_KINDS,
    SUBTYPE_STRENGTH,
    Action,
    Effect,
    Kind,
    Method,
    OriginType,
    RelationType,
    Subtype,
)
from headwater.model.names import ColumnName, End, ForeignName, ObjectName, dotted, quote_part
from headwater.model.origins import DEFAULT_CONNECTION, DEFAULT_SPACE, Origin, Reading
from headwater.model.problems import UNREAD_CODES, HeadwaterError, Problem, ProblemCode

__all__ = [
    "CHILD_KINDS",
    "CONTAINER_KINDS",
    "DEFAULT_CONNECTION",
    "DEFAULT_SPACE",
    "FLOW_TYPES",
    "KIND_ASSUMED",
    "OBJECT_KINDS",
    "PROCESS_KINDS",
    "SUBTYPE_STRENGTH",
    "UNREAD_CODES",
    "Action",
    "Alteration",
    "Briefing",
    "Column",
    "ColumnName",
    "Declaration",
    "Effect",
    "End",
    "Findings",
    "ForeignName",
    "HeadwaterError",
    "Kind",
    "Method",
    "Note",
    "ObjectName",
    "Origin",
    "OriginType",
    "Problem",
    "ProblemCode",
    "Rank",
    "Reading",
    "Reference",
    "RelationType",
    "Statement",
    "Subtype",
    "Usage",
    "altered",
    "dotted",
    "quote_part",
    "settle",
]
