"""What a sheet would change, worked out against one revision without writing anything."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from headwater.curation.sheets.layout import Fault, Place, SheetRefusedError
from headwater.curation.sheets.naming import Node, Nodes
from headwater.curation.sheets.reading import Named, SheetRow, Statement, read_rows
from headwater.model import HeadwaterError, Kind, OriginType, RelationType
from headwater.store import Asset, Relation, Snapshot

_BATCH = 5000


class Arrow(NamedTuple):
    source: Node
    target: Node
    type: RelationType

    @property
    def key(self) -> tuple[object, ...]:
        ends = (self.source, self.target)
        return frozenset(ends) if self.type is RelationType.RELATED else ends, self.type


class Change(NamedTuple):
    place: Place
    old: Arrow | None  # None inserts
    new: Arrow | None  # None deletes
    relation: Relation | None

    @property
    def moves(self) -> bool:
        """Whether the relation itself changes, and not only the type of one of its nodes."""
        return not (self.old and self.new and self.old.key == self.new.key)


@dataclass(slots=True)
class Plan:
    changes: list[Change] = field(default_factory=list)
    new_nodes: list[Node] = field(default_factory=list)
    retyped: dict[Node, Kind] = field(default_factory=dict)
    unchanged: int = 0


class _Edited(NamedTuple):
    """A row that differs from the store, with its relation's ends if it has an id."""

    row: SheetRow
    relation: Relation | None = None
    ends: tuple[Asset | None, Asset | None] = (None, None)


def plan_sheet(snapshot: Snapshot, path: Path) -> Plan:
    """Raises `SheetRefusedError` with every bad row."""
    return _Planner(snapshot).plan(path)


class _Planner:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._plan = Plan()
        self._faults: list[Fault] = []
        self._seen: dict[int, Place] = {}
        self._expected: list[tuple[Place, Node, Kind]] = []  # right only if another row retypes the node

    def plan(self, path: Path) -> Plan:
        rows = read_rows(path, self._faults)
        edited = [
            one for batch in iter(lambda: list(islice(rows, _BATCH)), []) for one in self._edited(batch)
        ]
        nodes = Nodes(self._snapshot, {named for one in edited for named in _renamed(one)})
        for one in edited:
            self._add(nodes, one)
        self._check_kinds()
        if self._faults:
            raise SheetRefusedError(self._faults)
        self._drop_repeats()
        self._plan.new_nodes = nodes.created
        return self._plan

    def _edited(self, rows: list[SheetRow]) -> Iterator[_Edited]:
        """Untouched rows are only counted, so a large download takes little memory."""
        relations = self._snapshot.relations_numbered([row.relation_id for row in rows if row.relation_id])
        assets = self._snapshot.assets({n for r in relations.values() for n in (r.source_id, r.target_id)})
        current = {n: Named(asset.full_name.strip(), asset.kind) for n, asset in assets.items()}
        for row in rows:
            if row.relation_id is None:
                yield _Edited(row)
            elif (first := self._seen.setdefault(row.relation_id, row.place)) != row.place:
                self._faults.append(Fault(row.place, f"database_id {row.relation_id} is also on {first}"))
            elif (found := relations.get(row.relation_id)) is None:
                self._faults.append(
                    Fault(row.place, f"there is no relation with database_id {row.relation_id}")
                )
            elif row.statement == (current[found.source_id], current[found.target_id], found.type):
                self._plan.unchanged += 1
            else:
                yield _Edited(row, found, (assets[found.source_id], assets[found.target_id]))

    def _add(self, nodes: Nodes, edited: _Edited) -> None:
        (place, statement, _), relation, (source, target) = edited
        old = (
            Arrow(nodes.of(source), nodes.of(target), relation.type)
            if relation and source and target
            else None
        )
        if statement is None:
            self._plan.changes.append(Change(place, old, None, relation))
            return
        ends = []
        for named, was in zip(statement[:2], edited.ends, strict=True):
            try:
                ends.append(self._node(nodes, place, named, was))
            except HeadwaterError as error:
                self._faults.append(Fault(place, str(error)))
        if len(ends) < len(edited.ends):
            return
        change = Change(place, old, Arrow(ends[0], ends[1], statement.type), relation)
        if change.moves and ends[0] is ends[1]:
            self._faults.append(Fault(place, f"it relates {ends[0].full_name} to itself"))
        elif change.moves or _retypes(statement, ends):
            self._plan.changes.append(change)
        else:
            self._plan.unchanged += 1

    def _node(self, nodes: Nodes, place: Place, named: Named, was: Asset | None) -> Node:
        node = nodes.of(was) if was and _is_called(was, named) else nodes.named(named)
        if node.kind is named.kind:
            return node
        if was and node.asset and node.asset.id == was.id:
            self._retype(node, node.asset, named.kind)
        elif not node.parent:
            self._expected.append((place, node, named.kind))
        return node

    def _retype(self, node: Node, asset: Asset, kind: Kind) -> None:
        if asset.is_column or kind in (Kind.COLUMN, Kind.DATASET_FIELD, Kind.SHEET):
            raise HeadwaterError(f"{node.full_name} is a {node.kind}, and cannot become a {kind}")
        if node not in self._plan.retyped and not asset.manual and self._snapshot.found_by_scans(asset.id):
            raise HeadwaterError(
                f"a scan found {node.full_name} to be a {node.kind}, so its type cannot change"
            )
        if self._plan.retyped.setdefault(node, kind) is not kind:
            raise HeadwaterError(f"an earlier row makes {node.full_name} a {self._plan.retyped[node]}")

    def _check_kinds(self) -> None:
        for place, node, kind in self._expected:
            if self._plan.retyped.get(node) is not kind:
                said = f"is a {node.kind}" if node.asset else f"is a {node.kind} on another row"
                self._faults.append(Fault(place, f"{node.full_name} {said}, not a {kind}"))

    def _drop_repeats(self) -> None:
        """An insert that a person has made before, or that the sheet makes twice, adds nothing."""
        changes = self._plan.changes
        leaving = {change.relation.id for change in changes if change.relation and change.moves}
        inserts = [change.new for change in changes if change.new and not change.old]
        standing = {
            (r.source_id, r.target_id, r.type)
            for r in self._snapshot.relations_at(
                "target", _ids(end for a in inserts for end in a[:2]), direct_only=True
            )
            if r.id not in leaving and any(method.origin_type is not OriginType.AUTO for method in r.methods)
        }
        made: set[tuple[object, ...]] = set()
        kept = []
        for change in changes:
            if (arrow := change.new) and not change.old:
                ids = _ids(arrow[:2])
                stored = (*(sorted(ids) if arrow.type is RelationType.RELATED else ids), arrow.type)
                if arrow.key in made or stored in standing:
                    continue
                made.add(arrow.key)
            kept.append(change)
        self._plan.unchanged += len(changes) - len(kept)
        self._plan.changes = kept


def _is_called(asset: Asset, named: Named) -> bool:
    return asset.full_name.strip() == named.name


def _renamed(edited: _Edited) -> Iterator[Named]:
    """The names that have to be looked up."""
    if statement := edited.row.statement:
        pairs = zip(statement[:2], edited.ends, strict=True)
        yield from (named for named, was in pairs if not (was and _is_called(was, named)))


def _retypes(statement: Statement, ends: list[Node]) -> bool:
    return any(named.kind is not node.kind for named, node in zip(statement[:2], ends, strict=True))


def _ids(nodes: Iterable[Node]) -> list[int]:
    return [node.asset.id for node in nodes if node.asset]
