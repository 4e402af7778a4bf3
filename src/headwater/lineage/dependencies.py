"""Every column upstream and downstream of a column, or of an object's columns, with a way to it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from headwater.lineage.reach import NEAR_SIDE, Direction
from headwater.model import FLOW_TYPES, Effect
from headwater.store import Asset, Snapshot

MAX_RELATIONS = 200_000  # in each direction

Sort = Literal["level", "name", "object", "direction"]


class Dependency(NamedTuple):
    column: Asset
    direction: Direction
    level: int
    effect: Effect  # indirect if a step of its path is
    parent_id: int  # the next asset toward the start


@dataclass(slots=True)
class Dependencies:
    found: dict[tuple[Direction, int], Dependency]
    assets: dict[int, Asset]
    cut: bool = False

    def listed(
        self, text: str = "", direction: Direction | None = None, sort: Sort = "level", reverse: bool = False
    ) -> list[Dependency]:
        terms = text.lower().split()
        matching = (
            each
            for each in self.found.values()
            if direction in (None, each.direction) and all(t in each.column.full_name.lower() for t in terms)
        )

        def order(each: Dependency) -> tuple[Any, ...]:
            path, name = each.column.path.lower(), each.column.name.lower()
            first = {"level": each.level, "name": name, "object": path, "direction": 0}[sort]
            return first, each.direction != "upstream", each.level, path, name, each.column.id

        return sorted(matching, key=order, reverse=reverse)

    def path(self, dependency: Dependency) -> list[Asset]:
        """A shortest one, in the order that data flows."""
        steps = [dependency.column]
        while dependency.level > 1:
            dependency = self.found[dependency.direction, dependency.parent_id]
            steps.append(dependency.column)
        steps.append(self.assets[dependency.parent_id])
        return steps if dependency.direction == "upstream" else steps[::-1]


def dependencies(snapshot: Snapshot, start: Asset, max_relations: int = MAX_RELATIONS) -> Dependencies:
    """From an object, the columns that decide its rows count too."""
    own = {asset.id: asset for asset in (start, *snapshot.children([start.id]))}
    result = Dependencies({}, dict(own))
    for direction in NEAR_SIDE:
        _follow(snapshot, result, own, direction, max_relations)
    return result


def _follow(
    snapshot: Snapshot, result: Dependencies, own: Collection[int], direction: Direction, room: int
) -> None:
    frontier = dict.fromkeys(own, Effect.DIRECT)
    level = 0
    while frontier:
        level += 1
        relations = snapshot.relations_at(NEAR_SIDE[direction], frontier, types=FLOW_TYPES, limit=room + 1)
        result.cut |= len(relations) > room
        arrivals: dict[int, tuple[Effect, int]] = {}
        for r in relations[:room]:
            near, far = (r.target_id, r.source_id) if direction == "upstream" else (r.source_id, r.target_id)
            is_column = far not in (r.source_object_id, r.target_object_id)
            if is_column and far not in own and (direction, far) not in result.found:
                way = (max(r.effect, frontier[near]), near)
                arrivals[far] = min(way, arrivals.get(far, way))  # a direct way, if there is one
        room = max(0, room - len(relations))
        result.assets |= snapshot.assets(arrivals.keys() - result.assets.keys())
        for n, (effect, parent_id) in arrivals.items():
            result.found[direction, n] = Dependency(result.assets[n], direction, level, effect, parent_id)
        frontier = {n: effect for n, (effect, _) in arrivals.items()}
