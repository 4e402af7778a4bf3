"""Follows columns through a bound query. The node layout is PostgreSQL 15's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from tests.sql.referee.node_tree import Node, nodes

RELATION, SUBQUERY, JOIN, FUNCTION, TABLEFUNC, VALUES, CTE = "0123456"  # RTEKind
SCALAR_OR_ARRAY = ("4", "6")  # SubLinkType
UNION = "1"  # SetOperation


@dataclass(eq=False)
class Scope:
    """One query level; nested levels are made once, so that slots compare equal."""

    query: Node
    parent: Scope | None = None

    def __post_init__(self) -> None:
        self.children: dict[int, Scope] = {}
        self.using: dict[tuple[int, int], set[tuple[int, int]]] = {}
        for join in nodes(self.query["jointree"], "JOINEXPR"):
            if join["usingClause"] or join["isNatural"] == "true":
                for test in nodes(join["quals"], "OPEXPR"):
                    sides = {(int(v["varno"]), int(v["varattno"])) for v in nodes(test, "VAR")}
                    group = sides.union(*(self.using.get(side, ()) for side in sides))
                    self.using.update(dict.fromkeys(group, group))

    def child(self, query: Node) -> Scope:
        if id(query) not in self.children:
            self.children[id(query)] = Scope(query, self)
        return self.children[id(query)]

    def up(self, levels: str | int) -> Scope:
        if int(levels) == 0:
            return self
        assert self.parent
        return self.parent.up(int(levels) - 1)

    def entry(self, index: int) -> Node:
        return self.query["rtable"][index - 1]


class Slot(NamedTuple):
    """Column `number` (0: the whole row) of FROM item `item` (0: the query's own output)."""

    scope: Scope
    item: int
    number: int


Edges = Iterator[tuple[Slot, bool]]  # True: the value flows. False: it only steers.


def reads(tree: Any, scope: Scope, flows: bool) -> Edges:
    """The slots that an expression (or a whole query) reads."""
    if isinstance(tree, list):
        for item in tree:
            yield from reads(item, scope, flows)
    if not isinstance(tree, dict):
        return
    kind, steering = tree["@"], ()
    if kind == "VAR":
        home, key = scope.up(tree["varlevelsup"]), (int(tree["varno"]), int(tree["varattno"]))
        yield Slot(home, *key), flows
        yield from ((Slot(home, *other), False) for other in home.using.get(key, ()))
    elif kind == "QUERY":
        scope, flows = scope.child(tree), False
    elif kind == "SUBLINK" and tree["subLinkType"] in SCALAR_OR_ARRAY:
        yield Slot(scope.child(tree["subselect"]), 0, 1), flows
    elif kind == "WINDOWFUNC":
        window = next(w for w in scope.query["windowClause"] if w["winref"] == tree["winref"])
        keys = {key["tleSortGroupRef"] for key in nodes(window, "SORTGROUPCLAUSE")}
        targets = [t for t in scope.query["targetList"] if t["ressortgroupref"] in keys]
        yield from reads(targets, scope, False)
        steering = ("aggfilter",)
    elif kind == "TARGETENTRY" and tree["resjunk"] == "true":  # an aggregate's ORDER BY
        flows = False
    else:
        steering = {
            "CASEEXPR": ("arg",),
            "CASEWHEN": ("expr",),
            "AGGREF": ("aggfilter",),
            "GROUPINGFUNC": ("args",),
        }.get(kind, ())
    for field, child in tree.items():
        if field != "joinaliasvars":  # lists every column of a join, read or not
            yield from reads(child, scope, flows and field not in steering)


def branches(operation: Node, scope: Scope, number: int, flows: bool) -> Edges:
    if operation["@"] == "RANGETBLREF":
        yield Slot(scope, int(operation["rtindex"]), number), flows
    else:
        yield from branches(operation["larg"], scope, number, flows)
        yield from branches(operation["rarg"], scope, number, flows and operation["op"] == UNION)


def feeds(slot: Slot) -> Edges:
    """The slots one step above a slot."""
    scope, item, number = slot
    if item == 0:
        if scope.query["setOperations"]:
            yield from branches(scope.query["setOperations"], scope, number, True)
        else:
            yield from reads(scope.query["targetList"][number - 1], scope, True)
        return
    entry = scope.entry(item)
    kind = entry["rtekind"]
    if number == 0:
        names = enumerate(entry["eref"]["colnames"], 1)
        yield from ((Slot(scope, item, n), False) for n, name in names if name != '""')
    elif kind == SUBQUERY:
        yield Slot(scope.child(entry["subquery"]), 0, number), True
    elif kind == CTE:
        home = scope.up(entry["ctelevelsup"])
        cte = next(c for c in home.query["cteList"] if c["ctename"] == entry["ctename"])
        if cte["search_clause"] or cte["cycle_clause"]:
            raise NotImplementedError("SEARCH and CYCLE clauses")
        yield Slot(home.child(cte["ctequery"]), 0, number), True
    elif kind == JOIN:
        yield from reads(entry["joinaliasvars"][number - 1], scope, True)
    elif kind == VALUES:
        yield from reads([row[number - 1] for row in entry["values_lists"]], scope, True)
    elif kind == TABLEFUNC:
        yield from reads(entry["tablefunc"]["docexpr"], scope, True)
        yield from reads(entry["tablefunc"], scope, False)
    elif kind == FUNCTION:
        owners = [f for f in entry["functions"] for _ in range(int(f["funccolcount"]))]
        ordinality = number > len(owners)
        yield from reads(owners if ordinality else owners[number - 1], scope, not ordinality)
    elif kind != RELATION:
        raise NotImplementedError(f"range table entry of kind {kind}")


def reach(start: Slot, steering_too: bool) -> set[Slot]:
    seen, todo = {start}, [start]
    while todo:
        for slot, flows in feeds(todo.pop()):
            if (flows or steering_too) and slot not in seen:
                seen.add(slot)
                todo.append(slot)
    return seen


def stored(slots: Any) -> set[tuple[int, int]]:
    """The slots that are columns of a table or view, as (oid, attnum)."""
    entries = ((s.scope.entry(s.item), s.number) for s in slots if s.item and s.number)
    return {(int(e["relid"]), n) for e, n in entries if e["rtekind"] == RELATION}
