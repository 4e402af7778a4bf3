"""CREATE TABLE, CREATE VIEW and their relatives.

When the parser refuses one, it is rebuilt from the parts that bear on lineage, and its options are left out.
"""

from sqlglot import exp

from headwater.model import ProblemCode
from headwater.sql.frontend import columns, loads
from headwater.sql.frontend.outline import Found, Outline, Tokens
from headwater.sql.frontend.piece import Piece, column_names, syntax_error
from headwater.sql.frontend.refusal import Refusal

DEFINER = "DEFINER = _ [()] [@ _]"
_MODIFIERS = (
    "{OR {REPLACE|ALTER|REFRESH}|GLOBAL|LOCAL|PRIVATE|TEMP|TEMPORARY|VOLATILE|TRANSIENT|UNLOGGED|EXTERNAL|FOREIGN"
    "|DYNAMIC|ICEBERG|HYBRID|EVENT|SECURE|RECURSIVE|MATERIALIZED|STREAMING|LIVE|INCREMENTAL|WINDOW|VIRTUAL|SNAPSHOT"
    "|NO|FORCE|NOFORCE|EDITIONABLE|NONEDITIONABLE|EDITIONING|TRANSACTIONAL|MANAGED|SET|MULTISET|SHARDED|DUPLICATED"
    f"|IMMUTABLE|BLOCKCHAIN|READABLE|WRITABLE|WEB|INTERACTIVE|ALGORITHM = _|SQL SECURITY _|{DEFINER}}}*"
)
CREATE = f"{{CREATE|REPLACE|ATTACH}} <modifiers: {_MODIFIERS}> <kind: TABLE|VIEW|DICTIONARY>"
_HEAD = (
    f"{CREATE} [IF NOT EXISTS] <name> [UUID '] [ON CLUSTER _] [SHARING = _] [COPY GRANTS] [TO <to>]"
    " [<columns: ()>]"
)
_QUERY = "{AS <query: {SELECT|WITH|()|VALUES|TABLE|FROM} ...> | <bare: SELECT ...>}"
_AFTER_QUERY = (
    "{WITH [NO] DATA | WITH [CASCADED|LOCAL] CHECK OPTION | WITH READ ONLY | WITH NO SCHEMA BINDING"
    "| DISTRIBUTED {BY|RANDOMLY|REPLICATED} | COMMENT ' $ | $}"
)
_NOT_AN_OPTION = "{SELECT|INSERT|CREATE|ALTER|DROP|JOIN|(|)|?!} | {!VALUES} _ FROM | {!STORED|STORE} _ AS"
_COPIES = "{LIKE|PARTITION OF|AS} <like> {!()} | [DEEP|SHALLOW] {CLONE|COPY} {!GRANTS} [AS] <clone>"
_ALIAS_FORMS = (
    "CREATE [OR REPLACE] [EDITIONABLE|NONEDITIONABLE] [PUBLIC] SYNONYM [IF NOT EXISTS] <name> FOR <base>",
    "CREATE [OR REPLACE] STREAM [IF NOT EXISTS] <name> ... ON [EXTERNAL|DYNAMIC|EVENT] {TABLE|VIEW} <base>",
    "CREATE [OR REPLACE] MATERIALIZED VIEW [IF NOT EXISTS] <name> ... AS REPLICA OF <base>",
)


def read_create(piece: Piece) -> exp.Expr:
    try:
        tree = piece.tree(piece.tokens)
    except Refusal as refusal:
        found = piece.outline.match(_HEAD)
        if not found or refusal.code is ProblemCode.LIMIT_EXCEEDED:
            raise
        rebuilt = _rebuilt(piece, found)
        if rebuilt is None:
            raise
        return rebuilt
    if not (tree.args.get("expression") or tree.this.args.get("expressions") or tree.args.get("clone")):
        _check_has_content(piece, tree)
    return tree


def _check_has_content(piece: Piece, tree: exp.Expr) -> None:
    if tree.args.get("kind") == "VIEW" or not (
        tree.args.get("properties") or isinstance(tree.this, exp.Schema)
    ):
        raise syntax_error(piece)


def read_alias(piece: Piece) -> exp.Expr | None:
    """A synonym, a stream or a replica, as a view of everything in its base."""
    for form in _ALIAS_FORMS:
        if found := piece.outline.match(form):
            return piece.tree(
                found.fill("CREATE OR REPLACE VIEW <name> AS SELECT * FROM <base>", piece.lexicon)
            )
    return None


def read_stage(piece: Piece, found: Found) -> exp.Expr:
    url = piece.outline.search("URL = <url: '>")
    properties = [exp.Property(this=exp.var("url"), value=loads.paths(url["url"])[0])] if url else []
    return exp.Create(
        this=piece.table(found["name"]), kind="STAGE", properties=exp.Properties(expressions=properties)
    )


def _rebuilt(piece: Piece, head: Found) -> exp.Create | None:
    rest = Outline(head.rest)
    body = rest.search(f"{_QUERY} {_AFTER_QUERY}")
    options = Outline(head.rest[: body.start] if body else head.rest)
    copied = options.match(_COPIES) or options.search("CLONE <clone>")
    if not copied and (options.search(_NOT_AN_OPTION) or options.match("AS")):
        return None
    is_view, modifiers = head.words("kind") == "VIEW", head.words("modifiers").split()
    create = exp.Create(
        kind="VIEW" if is_view else "TABLE",
        replace=piece.word(0) == "REPLACE" or "OR" in modifiers,
        exists=bool(piece.head.search("IF NOT EXISTS")),
    )
    listed = head["columns"] or _later_columns(options)
    if body:
        create.set("expression", piece.tree(body["query"] or body["bare"]))
    elif is_view or not (listed or copied or options.search("USING|LOCATION|OF|OPTIONS")):
        return None
    table = piece.table(head["name"])
    if listed:
        names = list(column_names(listed)) if is_view else columns.elements(piece, listed)
        create.set("this", exp.Schema(this=table, expressions=names))
    else:
        create.set("this", table)
    properties = _properties(piece, head, options)
    if copied and copied["clone"]:
        create.set("clone", exp.Clone(this=piece.table(copied["clone"])))
    elif copied:
        properties.append(exp.LikeProperty(this=piece.table(copied["like"])))
    create.set("properties", exp.Properties(expressions=properties) if properties else None)
    return create


def _later_columns(options: Outline) -> Tokens:
    found = options.match("USING _ <columns: ()>") or options.search("TO name <columns: ()>")
    return found["columns"] if found and not any(token.text == "=" for token in found["columns"]) else []


def _properties(piece: Piece, head: Found, options: Outline) -> list[exp.Expr]:
    modifiers = set(head.words("modifiers").split())
    properties: list[exp.Expr] = []
    if modifiers & {"TEMP", "TEMPORARY", "VOLATILE"} or head["name"][0].text.startswith("#"):
        properties.append(exp.TemporaryProperty())
    if "MATERIALIZED" in modifiers:
        properties.append(exp.MaterializedProperty())
    if "EXTERNAL" in modifiers or options.search("ORGANIZATION EXTERNAL"):
        properties.append(exp.ExternalProperty())
    if piece.family == "clickhouse" and (to := head if head["to"] else options.search("TO <to>")):
        properties.append(exp.ToTableProperty(this=piece.table(to["to"])))
    if parents := options.search("INHERITS <parents: ()>"):
        tables = [
            piece.table(name["name"]) for name in Outline(parents["parents"][1:-1]).search_all("<name>")
        ]
        properties.append(exp.InheritsProperty(expressions=tables))
    if partitions := options.search("PARTITIONED BY <columns: ()>"):
        if Outline(partitions["columns"][1:-1]).match("name name"):
            added = exp.Schema(expressions=columns.elements(piece, partitions["columns"]))
            properties.append(exp.PartitionedByProperty(this=added))
        elif Outline(partitions["columns"][1:-1]).match("name {, name}* $"):
            named = exp.Schema(expressions=list(column_names(partitions["columns"])))
            properties.append(exp.PartitionedByProperty(this=named))
    return properties + [exp.LocationProperty(this=place) for place in _locations(piece, options)]


def _locations(piece: Piece, options: Outline) -> list[exp.Expr]:
    if found := options.search("LOCATION [=] {<path: '|()> | <stage: @>}"):
        return [loads.stage_at(piece, found["stage"])] if found["stage"] else loads.paths(found["path"])
    if found := options.search("ORGANIZATION EXTERNAL <group: ()>"):
        return _locations(piece, Outline(found["group"][1:-1]))
    groups = options.search_all("{OPTIONS|WITH} <group: ()>")
    return [path for found in groups for path in loads.option_paths(found["group"])]
