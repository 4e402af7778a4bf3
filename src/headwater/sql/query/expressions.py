"""From an expression to the values that it is made of, each with its role."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from sqlglot import exp

from headwater.model import ColumnName
from headwater.sql.flow import (
    AGGREGATION,
    CONDITIONAL,
    CONSTANT,
    COUNTED,
    IDENTITY,
    JOIN,
    TRANSFORMATION,
    WINDOW,
    Edge,
    Rowset,
    Value,
    as_struct,
)
from headwater.sql.naming import dotted_parts
from headwater.sql.query import columns, selects, stars
from headwater.sql.query.scope import Scope
from headwater.sql.query.structs import members_of_type
from headwater.sql.routines import calls

# Node, role, scope, the edges to add to, and the expression to show for them.
Handler = Callable[[Any, int, Scope, list[Edge], exp.Expr], None]

_HANDLERS: dict[type, Handler] = {}
_NO_VALUES = frozenset(
    {exp.Identifier, exp.DataType, exp.Null, exp.Boolean, exp.Var, exp.JSONPath, exp.NextValueFor, exp.Table}
)
_COMPARISONS = frozenset({exp.EQ, exp.NullSafeEQ, exp.NEQ, exp.NullSafeNEQ, exp.LT, exp.LTE, exp.GT, exp.GTE})
_ARITHMETIC = frozenset({exp.Add, exp.Sub, exp.Mul, exp.Div, exp.And, exp.Or})
_KEEPS_KEY = frozenset(
    {exp.Paren, exp.Cast, exp.TryCast, exp.Lower, exp.Upper, exp.Trim, exp.Collate, exp.Prior}
)
_METHODS = frozenset({"value", "query", "exist", "nodes", "modify"})  # of T-SQL's xml columns
_NAME_HOLDERS = (exp.Table, exp.TableAlias, exp.Column, exp.Dot, exp.Lambda, exp.ColumnDef, exp.DataType)
_NO_LAMBDAS = frozenset({"postgres", "redshift", "mysql", "sqlite"})
_STRUCT_BUILDERS = frozenset(
    {"json_build_object", "jsonb_build_object", "named_struct", "object_construct_keep_null"}
)


def value_of(node: exp.Expr, scope: Scope) -> Value:
    """The value of a select item or of an assignment's right side."""
    inner = node
    while type(inner) is exp.Paren or type(inner) is exp.Alias:
        inner = inner.args["this"]
    edges: list[Edge] = []
    kind = type(inner)
    if kind is exp.Column and type(inner.args["this"]) is not exp.Star:
        edges.append((columns.resolve(inner, scope), IDENTITY, inner, inner))
    else:
        collect(inner, IDENTITY if kind in _PASS_THROUGH else TRANSFORMATION, scope, edges, inner)
        if not edges:
            scope.cx.mark(edges, TRANSFORMATION, inner)
    return Value(edges, scope.cx.evidence)


def collect(root: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    pending = [root]
    while pending:
        node = pending.pop()
        kind = type(node)
        if kind is exp.Column:
            if type(node.args["this"]) is exp.Star:
                _star(node, role, scope, edges, shown)
            else:
                edges.append((columns.resolve(node, scope), role, shown, node))
        elif kind is exp.Literal:
            if (holes := scope.cx.session.holes).values:
                edges += [(value, role, shown, None) for value in holes.quoted_in(node.name)]
        elif (handler := _HANDLERS.get(kind)) is not None:
            handler(node, role, scope, edges, shown)
        elif kind in _COMPARISONS or kind in _ARITHMETIC:
            pending += (node.args["expression"], node.args["this"])
        elif kind is exp.Paren:
            pending.append(node.args["this"])
        elif kind not in _NO_VALUES:
            pending.extend(node.iter_expressions(True))


def condition(root: exp.Expr, role: int, scope: Scope, edges: list[Edge]) -> None:
    """A WHERE or ON clause. Each of its parts is shown on its own, and compared columns are related."""
    pending = [root]
    while pending:
        node = pending.pop()
        kind = type(node)
        if kind is exp.And or kind is exp.Or:
            pending += (node.args["expression"], node.args["this"])
            if kind is exp.Or and type(node.parent) is not exp.Or:
                scope.cx.mark(edges, role, node)
        elif kind is exp.Paren:
            pending.append(node.args["this"])
        elif (
            kind in _COMPARISONS
            and (right := _key(node.args["expression"]))
            and (left := _key(node.args["this"]))
        ):
            cx = scope.cx
            one, other = columns.resolve(left, scope), columns.resolve(right, scope)
            joins = (
                kind is exp.EQ
                and (one.end or one.evidence is cx.evidence)
                and (other.end or other.evidence is cx.evidence)
            )
            edges += [
                (one, JOIN if joins else role, node, left),
                (other, JOIN if joins else role, node, right),
            ]
            relate(one, other, node, scope)
        else:
            before = len(edges)
            collect(node, role, scope, edges, node)
            if len(edges) == before:
                scope.cx.mark(edges, role, node)


def relate(one: Value, other: Value, shown: exp.Expr, scope: Scope) -> None:
    evidence = scope.cx.evidence
    if not evidence.borrowed:
        scope.cx.session.recorder.comparisons.append((one, other, shown, evidence))


def _key(node: exp.Expr) -> exp.Expr | None:
    while type(node) in _KEEPS_KEY and not node.args.get("expression"):
        node = node.args["this"]
    return node if type(node) is exp.Column and type(node.args["this"]) is not exp.Star else None


def _handles(*kinds: type) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(kinds, handler))
        return handler

    return register


def _each(nodes: Iterable[Any], role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    for node in nodes:
        if isinstance(node, exp.Expr):
            collect(node, role, scope, edges, shown)


def _steering(role: int, steering: int = CONDITIONAL) -> int:
    return steering if role >= IDENTITY else role


def _computing(role: int) -> int:
    return TRANSFORMATION if role == IDENTITY else role


def _aggregating(role: int) -> int:
    return AGGREGATION if role >= IDENTITY else role


def _subclasses(base: type) -> list[type]:
    return [kind for kind in vars(exp).values() if isinstance(kind, type) and issubclass(kind, base)]


@_handles(*set(_subclasses(exp.AggFunc)) - {exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue})
def _aggregate(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    _each(node.iter_expressions(), _aggregating(role), scope, edges, shown)


@_handles(exp.Count)
def _count(node: exp.Count, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    counted = node.this
    if (
        counted is None
        or type(counted) is exp.Literal
        or (counted.is_star and not isinstance(counted, exp.Query))
    ):
        if role >= IDENTITY:
            edges.append((scope.rows, COUNTED, shown, node))
    else:
        _aggregate(node, role, scope, edges, shown)


@_handles(exp.CombinedAggFunc, exp.CombinedParameterizedAgg)
def _combined_aggregate(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    """ClickHouse's `sumIf(amount, paid)`."""
    arguments = list(node.args.get("params") or node.expressions)
    if node.name.endswith("If") and len(arguments) > 1:
        collect(arguments.pop(), _steering(role), scope, edges, shown)
    _each(arguments, _aggregating(role), scope, edges, shown)


@_handles(exp.Case)
def _case(node: exp.Case, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    _each((node.this,), _steering(role), scope, edges, shown)
    _each((*node.args["ifs"], node.args.get("default")), role, scope, edges, shown)


@_handles(exp.If, exp.Nvl2)
def _if(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    _each((node.args.get("true"), node.args.get("false")), role, scope, edges, shown)
    collect(node.this, _steering(role), scope, edges, shown)


@_handles(exp.DecodeCase)
def _decode(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    subject, *rest = node.expressions
    default = [rest.pop()] if len(rest) % 2 else []
    _each((*rest[1::2], *default), role, scope, edges, shown)
    _each((subject, *rest[::2]), _steering(role), scope, edges, shown)


@_handles(exp.Filter, exp.HavingMax)
def _filtered(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    collect(node.this, role, scope, edges, shown)
    collect(node.expression, _steering(role), scope, edges, shown)


@_handles(exp.Order)
def _ordered(node: exp.Order, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    _each((node.this,), role, scope, edges, shown)
    _each(node.expressions, _steering(role), scope, edges, shown)


@_handles(exp.WithinGroup)
def _within_group(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    """`percentile_cont(0.5) WITHIN GROUP (ORDER BY x)` gives a value of x; `listagg` only orders by it."""
    function = node.this
    collect(function, _aggregating(role), scope, edges, shown)
    orders_only = isinstance(function, exp.GroupConcat | exp.ArrayAgg | exp.JSONArrayAgg | exp.ArrayUniqueAgg)
    keys_role = _steering(role) if orders_only else _aggregating(role)
    _each(node.expression.expressions, keys_role, scope, edges, shown)


@_handles(exp.Grouping, exp.GroupingId)
def _grouping(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    _each(node.iter_expressions(), _steering(role), scope, edges, shown)


@_handles(exp.Window)
def _window(node: exp.Window, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    collect(node.this, role, scope, edges, shown)
    window: exp.Expr | None = node
    remaining = dict(scope.windows or ())
    while window is not None:
        args = window.args
        keys = (*(args.get("partition_by") or ()), args.get("order"), args.get("spec"))
        _each(keys, _steering(role, WINDOW), scope, edges, shown)
        base = args.get("alias")
        window = remaining.pop(scope.cx.naming.column(base).key, None) if isinstance(base, exp.Expr) else None


@_handles(exp.Subquery, exp.Select, exp.Union, exp.Except, exp.Intersect)
def _scalar_subquery(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    result = selects.query(node, scope)
    if len(result.values) == 1 and not result.unknown and node.unnest().args.get("kind") != "STRUCT":
        edges.append((result.values[0], role, shown, None))
    else:
        edges.append((as_struct(result, scope.cx.evidence), role, shown, None))
    edges.append((result.rows, _steering(role), shown, None))


@_handles(exp.Exists)
def _exists(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    if isinstance(node.this, exp.Query):
        edges.append((selects.query(node.this, scope).rows, _steering(role), shown, None))
    else:
        _each(node.iter_expressions(), role, scope, edges, shown)


@_handles(exp.In)
def _in(node: exp.In, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    args = node.args
    _each((node.this, *node.expressions, args.get("unnest")), role, scope, edges, shown)
    subquery, field = args.get("query"), args.get("field")
    if isinstance(field, exp.Column) and (cte := scope.cte(scope.cx.naming.part(field.this)[0])) is not None:
        _tested_against(cte, role, edges, shown)
    elif field is not None:
        collect(field, role, scope, edges, shown)
    elif subquery is not None:
        result = selects.query(subquery, scope)
        _tested_against(result, role, edges, shown)
        if (key := _key(node.this)) and len(result.values) == 1:
            relate(columns.resolve(key, scope), result.values[0], shown, scope)


@_handles(exp.Any, exp.All)
def _quantified(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    if isinstance(node.this, exp.Query):
        _tested_against(selects.query(node.this, scope), role, edges, shown)
    else:
        collect(node.this, role, scope, edges, shown)


def _tested_against(result: Rowset, role: int, edges: list[Edge], shown: exp.Expr) -> None:
    edges += [(value, _steering(role), shown, None) for value in (*result.everything(), result.rows)]


@_handles(exp.Star, exp.Columns)
def _star(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    edges.append((as_struct(stars.expand(node, scope), scope.cx.evidence), role, shown, node))


@_handles(exp.Struct, exp.JSONObject)
def _struct(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    pairs, imposed = _members(node), _imposed_names(node)
    if len(imposed) == len(pairs):
        pairs = [(name or key, member) for name, (key, member) in zip(imposed, pairs, strict=True)]
    _add_struct(pairs, role, scope, edges, shown)


@_handles(exp.Tuple)
def _tuple(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    is_value = role >= IDENTITY and not scope.cx.traits.names_by_function
    if is_value:
        _struct(node, role, scope, edges, shown)
    else:
        _each(node.expressions, role, scope, edges, shown)


def _members(struct: exp.Expr) -> list[tuple[exp.Expr | None, exp.Expr]]:
    return [
        (member.this, member.expression)
        if isinstance(member, exp.PropertyEQ | exp.JSONKeyValue)
        else (member.args["alias"] if isinstance(member, exp.Alias) else None, member)
        for member in struct.expressions
    ]


def _imposed_names(struct: exp.Expr) -> list[exp.Expr | None]:
    """A cast names a struct's fields by position, and so does the first element of its array."""
    holder = struct.parent
    typed = holder.parent if isinstance(holder, exp.Array) else holder
    if isinstance(typed, exp.Cast):
        return [member.this for member in members_of_type(typed.to)]
    if isinstance(holder, exp.Array) and isinstance(first := holder.expressions[0], exp.Struct):
        return [
            key or (member.this if isinstance(member, exp.Column) else None)
            for key, member in _members(first)
        ]
    return []


def _add_struct(
    pairs: list[tuple[exp.Expr | None, exp.Expr]], role: int, scope: Scope, edges: list[Edge], shown: exp.Expr
) -> None:
    naming = scope.cx.naming
    if any(not isinstance(key, exp.Identifier | exp.Literal | None) for key, _ in pairs):
        _each((part for pair in pairs for part in pair), _computing(role), scope, edges, shown)
        return
    struct = Rowset([], [])
    for key, member in pairs:
        if key is None and stars.is_star(member):
            stars.append(struct, stars.expand(member, scope))
            continue
        label = key or (member if isinstance(member, exp.Column) else None)
        name = naming.column(label) if label else naming.plain_column(f"_field_{len(struct.names) + 1}")
        stars.append(struct, Rowset([name], [value_of(member, scope)]))
    edges.append((as_struct(struct, scope.cx.evidence), role, shown, None))


@_handles(exp.Dot)
def _dot(node: exp.Dot, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    cx, base, member = scope.cx, node.this, node.expression
    if isinstance(member, exp.Star):
        _star(node, role, scope, edges, shown)
    elif isinstance(member, exp.Func):
        _qualified_call(node, _computing(role), scope, edges, shown)
    elif isinstance(base, exp.Placeholder):
        record = cx.session.variable(base.name.lower()) or CONSTANT
        edges.append((columns.record_fields(record, [cx.naming.column(member)], node, cx), role, shown, node))
    elif not isinstance(dotted_parts(base)[0], exp.Identifier) or base.find(
        exp.Column
    ):  # not a lambda's parameter
        _add_field(base, [cx.naming.column(member)], role, scope, edges, shown)


def _add_field(
    base: exp.Expr, path: list[ColumnName], role: int, scope: Scope, edges: list[Edge], shown: exp.Expr
) -> None:
    parts: list[Edge] = []
    while isinstance(base, exp.Paren):
        base = base.this
    collect(base, IDENTITY if type(base) in _PASS_THROUGH else TRANSFORMATION, scope, parts, shown)
    value = Value(parts, scope.cx.evidence)
    edges.append((columns.fields(value, path, scope.cx), role, shown, None))


def _qualified_call(node: exp.Dot, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    """`schema.f(x)`, or a method of a column: `doc.value('@id', 'int')`, `name.upper()`."""
    cx, function, parts = scope.cx, node.expression, dotted_parts(node.this)
    if all(type(part) is exp.Identifier for part in parts):
        names = [cx.naming.column(part) for part in parts]
        is_method = (
            (cx.naming.dialect == "tsql" and function.name.lower() in _METHODS)
            or (len(names) == 1 and columns.known_column(names[0], scope) is not None)
            or (len(names) > 1 and scope.source(names[0].key) is not None)
        )
        if isinstance(function, exp.Anonymous) and (result := calls.function(node, scope)) is not None:
            edges.append((result.value(cx), role, shown, function))
            return
        if is_method:
            subject = (
                columns.dotted(names, node, scope)
                if names[1:]
                else columns.unqualified(names[0], node, scope)
            )
            edges.append((cx.note(subject, node), role, shown, node))
    else:
        collect(_with_columns(node.this), role, scope, edges, shown)
    _each(function.iter_expressions(), role, scope, edges, shown)


def _with_columns(subject: exp.Expr) -> exp.Expr:
    """Before a method call, the parser takes every column for part of a function's dotted name."""
    return subject.transform(_column_again, copy=False)


def _column_again(node: exp.Expr) -> exp.Expr:
    parts = dotted_parts(node) if isinstance(node, exp.Identifier | exp.Dot) else []
    is_name = isinstance(node.parent, _NAME_HOLDERS) or node.arg_key in ("alias", "using")
    if is_name or not 0 < len(parts) <= 4 or any(type(part) is not exp.Identifier for part in parts):
        return node
    return exp.Column(
        **dict(
            zip(("this", "table", "db", "catalog"), [part.copy() for part in reversed(parts)], strict=False)
        )
    )


@_handles(exp.Anonymous)
def _call(node: exp.Anonymous, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    cx, name, arguments = scope.cx, node.name.lower(), node.expressions
    if name in _STRUCT_BUILDERS and len(arguments) % 2 == 0:
        _add_struct(list(zip(arguments[::2], arguments[1::2], strict=True)), role, scope, edges, shown)
    elif name == "values" and arguments and (proposed := scope.source("excluded")) is not None:
        edges.append((proposed.find(cx.naming.column(arguments[0])) or CONSTANT, role, shown, node))
    elif name == "identity" and cx.naming.dialect == "tsql":
        return  # IDENTITY(int, 1, 1) numbers the rows of SELECT INTO
    elif name == "multiif":
        _each((*arguments[1::2], *arguments[-1:]), _computing(role), scope, edges, shown)
        _each(arguments[:-1:2], _steering(role), scope, edges, shown)
    elif cx.naming.dialect == "oracle" and (collection := cx.session.variable(name)) is not None:
        edges.append((collection, role, shown, node))
        _each(arguments, _steering(role), scope, edges, shown)
    elif (result := calls.function(node, scope)) is not None:
        edges.append((result.value(cx), _computing(role), shown, node))
    else:
        _each(arguments, _computing(role), scope, edges, shown)


@_handles(exp.Bracket)
def _subscript(node: exp.Bracket, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    keys = node.expressions
    if len(keys) == 1 and keys[0].is_string:
        _add_field(node.this, [scope.cx.naming.plain_column(keys[0].name)], role, scope, edges, shown)
    else:
        _each((node.this, *keys), role, scope, edges, shown)


@_handles(exp.JSONExtract, exp.JSONExtractScalar)
def _json_path(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    path = node.args.get("expression")
    if isinstance(path, exp.JSONPath) and not node.expressions:
        keys = [str(step.this) for step in path.expressions if isinstance(step, exp.JSONPathKey)]
        _add_field(node.this, [scope.cx.naming.plain_column(key) for key in keys], role, scope, edges, shown)
    else:
        _each(node.iter_expressions(), role, scope, edges, shown)


@_handles(exp.Lambda)
def _lambda(node: exp.Lambda, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    """As a function's argument, the parser takes `doc -> 'items'` for a lambda too."""
    cx, first = scope.cx, node.this
    while isinstance(first, exp.Binary | exp.Cast):
        first = first.this
    name = cx.naming.column(node.expressions[0]) if len(node.expressions) == 1 else None
    if name and (
        cx.naming.dialect in _NO_LAMBDAS or (cx.naming.dialect == "duckdb" and _is_json_key(first, node))
    ):
        document = cx.note(columns.unqualified(name, node.expressions[0], scope), node)
        path = [cx.naming.plain_column(first.name)] if first.is_string and first is node.this else []
        edges.append((columns.fields(document, path, cx), _computing(role), shown, node))
    collect(node.this, role, scope, edges, shown)


def _is_json_key(first: exp.Expr, arrow: exp.Lambda) -> bool:
    """Where the arrow has both meanings, a lambda is one whose body uses its parameter."""
    name = arrow.expressions[0].name
    return first.is_string and all(one.name != name for one in arrow.this.find_all(exp.Identifier))


@_handles(exp.Parameter, exp.Placeholder)
def _variable(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    cx, name = scope.cx, node.name.lower()
    if name.isdecimal() and isinstance(node, exp.Parameter) and cx.naming.dialect == "snowflake":
        value: Value | None = columns.by_position(int(name), node, scope)
    elif isinstance(node, exp.Parameter):
        value = cx.session.variable(f"@{name}") or cx.session.variable(f"${name}")
    else:
        value = cx.session.variable(name) or cx.session.variable(f"${name}")
    edges.append((value or CONSTANT, role, shown, node))


@_handles(exp.PositionalColumn)
def _positional(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    edges.append((columns.by_position(int(node.name), node, scope), role, shown, node))


@_handles(exp.DynamicIdentifier)
def _identifier_function(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    edges.append((stars.named_at_run_time(node, scope), role, shown, node))


@_handles(exp.Kwarg, exp.PropertyEQ)
def _named_argument(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    if isinstance(node.this, exp.Parameter):  # MySQL's `@total := @total + amount`
        value = value_of(node.expression, scope)
        scope.cx.session.assign(f"@{node.this.name.lower()}", value)
        edges.append((value, role, shown, None))
    else:
        collect(node.expression, role, scope, edges, shown)


@_handles(exp.Comprehension)
def _comprehension(node: exp.Expr, role: int, scope: Scope, edges: list[Edge], shown: exp.Expr) -> None:
    inner = Scope(scope.cx, scope)
    element = value_of(node.args["iterator"], scope)
    names = [node.args.get(key) for key in ("expression", "position")]
    inner.aliases = {
        scope.cx.naming.column(name).key: element for name in names if isinstance(name, exp.Expr)
    }
    collect(node.this, role, inner, edges, shown)
    edges.append((element, role, shown, None))
    _each((node.args.get("condition"),), _steering(role), inner, edges, shown)


# Expressions that can hand a value on unchanged.
_PASS_THROUGH = frozenset(
    {
        exp.Column,
        exp.Subquery,
        exp.Select,
        exp.Parameter,
        exp.Placeholder,
        exp.Dot,
        exp.PositionalColumn,
        exp.Anonymous,
    }
)
