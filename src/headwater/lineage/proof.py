"""The relations into an asset, or between two, and the statements that show them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from headwater.model import FLOW_TYPES, SUBTYPE_STRENGTH, RelationType
from headwater.store import Asset, Definition, Evidence, Relation, Snapshot


@dataclass(slots=True)
class Passage:
    """A statement at its place in a file."""

    id: int
    file: str
    line: int
    text: str
    dialect: str
    stale: bool
    lines: list[int] = field(default_factory=list)  # of the references in it, the strongest first


def relations_into(snapshot: Snapshot, target: Asset, source: Asset | None = None) -> list[Relation]:
    """Strongest first. An object stands for its columns too. With no source, only flows count."""
    if source is None:
        found = snapshot.relations_at("target", [target.id], whole_objects=target.is_object, types=FLOW_TYPES)
    else:
        backward = _between(snapshot, target, source)
        found = [
            *{*_between(snapshot, source, target), *(r for r in backward if r.type is RelationType.RELATED)}
        ]
    return sorted(
        found, key=lambda relation: (-SUBTYPE_STRENGTH[relation.subtype], relation.target_id, relation.id)
    )


def _between(snapshot: Snapshot, source: Asset, target: Asset) -> list[Relation]:
    return [
        relation
        for relation in snapshot.relations_between([source.object_id or 0], [target.object_id or 0])
        if (source.is_object or relation.source_id == source.id)
        and (target.is_object or relation.target_id == target.id)
    ]


def passages(
    snapshot: Snapshot, relations: Sequence[Relation], definitions: Sequence[Definition] = ()
) -> list[Passage]:
    """Each statement once: those behind the relations, in their order, then those of the definitions."""
    evidence = snapshot.evidence([relation.id for relation in relations])
    claims: list[Evidence | Definition] = [each for relation in relations for each in evidence[relation.id]]
    claims += definitions
    statements = snapshot.statements({claim.statement_id for claim in claims})
    found: dict[tuple[int, int], Passage] = {}
    for claim in claims:
        if statement := statements.get(claim.statement_id or 0):
            line = claim.statement_line or 1
            new = Passage(
                statement.id, claim.origin.name, line, statement.text, statement.dialect, claim.stale
            )
            passage = found.setdefault((statement.id, line), new)
            if isinstance(claim, Evidence) and claim.line and claim.line not in passage.lines:
                passage.lines.append(claim.line)
    return list(found.values())
