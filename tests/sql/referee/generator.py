"""Seeded random PostgreSQL views over a small schema. Every column is an integer, so any shape is typed."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from tests.sql.referee.expressions import Expressions
from tests.sql.referee.from_clauses import COLUMN_NAMES, FromClauses
from tests.sql.referee.visibility import ORDINALITY, Context, Level, spell

TABLES = {"t1": ("k", "a", "b"), "t2": ("c", "k", "d"), "t3": ("b", "e", "c", "f"), "t4": ("g", "a")}
SCHEMA = "\n".join(f"CREATE TABLE {name} ({' int, '.join(names)} int);" for name, names in TABLES.items())
CTE_NAMES = ("c1", "c2", "c3", "t1", "t2")
SET_OPERATORS = ("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "EXCEPT")
GROUPINGS = ("{0}, {1}", "{0}, {1}", "ROLLUP ({0}, {1})", "CUBE ({0}), {1}", "GROUPING SETS (({0}, {1}), ())")


class Query(NamedTuple):
    text: str
    columns: tuple[str, ...]  # distinct


def generate_views(seed, count):
    """`CREATE VIEW` statements by view name. Later views read earlier ones."""
    random = Random(seed)
    queries, views, earlier = Queries(random), {}, []
    for number in range(count):
        known = [*random.sample(earlier, min(2, len(earlier))), *TABLES.items()]
        relations = {prefix + name: columns for prefix in ("public.", "") for name, columns in known}
        query = queries.query(Context(relations, depth=random.choice((0, 1, 1, 2, 2, 3))))
        name, alias_list, columns = f"v{number}", "", query.columns
        if random.random() < 0.15:
            alias_list, columns = queries.sources.renaming(columns)
        views[f"public.{name}"] = f"CREATE VIEW {name}{alias_list} AS {query.text};"
        earlier.append((name, columns))
    return views


class Queries:
    def __init__(self, random):
        self.random = random
        self.expressions = Expressions(random, self.query)
        self.sources = FromClauses(random, self.expressions, self.query)

    def query(self, context, width=None):
        prefix = ""
        if context.depth > 0 and self._chance(0.3):
            prefix, context = self._recursive_cte(context) if self._chance(0.25) else self._ctes(context)
        write = self._set_operation if context.depth > 0 and self._chance(0.2) else self._select
        body = write(context, width)
        return Query(prefix + body.text, body.columns)

    def _ctes(self, context):
        definitions = []
        for name in self.random.sample(CTE_NAMES, self.random.randint(1, 2)):
            query = self.query(context.deeper())
            alias_list, columns = "", query.columns
            if self._chance(0.3):
                alias_list, columns = self.sources.renaming(columns)
            definitions.append(f"{name}{alias_list} AS ({query.text})")
            context = context.naming(name, columns)
        return f"WITH {', '.join(definitions)} ", context

    def _recursive_cte(self, context):
        name = self.random.choice(CTE_NAMES)
        columns = self.random.sample(COLUMN_NAMES, self.random.randint(1, 3))
        inner = context.hiding(name).deeper()
        anchor = self.query(inner, len(columns))
        other, level = self.sources.relation(inner, {name})
        step = inner.within(Level.of(name, columns) + level)
        values = ", ".join(self.expressions.value(step) for _ in columns)
        again = f"SELECT {values} FROM {name} JOIN {other} ON {self.expressions.condition(step)}"
        text = f"WITH RECURSIVE {name} ({', '.join(columns)}) AS (({anchor.text}) UNION ALL {again}) "
        return text, context.naming(name, columns)

    def _set_operation(self, context, width):
        first = self.query(context.deeper(), width)
        text = self._arm(first)
        for _ in range(self.random.randint(1, 2)):
            arm = self.query(context.deeper(), len(first.columns))
            text += f" {self.random.choice(SET_OPERATORS)} {self._arm(arm)}"
        if self._chance(0.2):
            text += f" ORDER BY {self.random.choice(first.columns)}"
        return Query(text, first.columns)

    def _arm(self, query):
        """Bare where that is legal, so that the operators' precedence matters."""
        plain = query.text.startswith("SELECT") and "ORDER BY" not in query.text
        return query.text if plain else f"({query.text})"

    def _select(self, context, width):
        source, level = self.sources.clause(context)
        inside = context.within(level)
        clauses = f" FROM {source}"
        if self._chance(0.4):
            clauses += f" WHERE {self.expressions.condition(inside)}"
        grouped = level.references() and self._chance(0.2)
        items, columns, rest = (self._grouped if grouped else self._ungrouped)(inside, width)
        distinct = self._chance(0.1)
        text = f"SELECT {'DISTINCT ' if distinct else ''}{', '.join(items)}{clauses}{rest}"
        if self._chance(0.15):
            keys = [self.random.choice(columns), str(self.random.randint(1, len(columns)))]
            if not (grouped or distinct):
                keys += [self.expressions.own_column(inside), f"-{self.expressions.own_column(inside)}"]
            text += f" ORDER BY {self.random.choice(keys)} LIMIT 1"
        return Query(text, tuple(columns))

    def _ungrouped(self, context, width):
        items, columns = self._star(context.levels[0]) if width is None and self._chance(0.35) else ([], [])
        window = "w" if self._chance(0.1) else None
        for _ in range(width or self.random.randint(0 if items else 1, 3)):
            if self._chance(0.5 if window else 0.08):
                self._add(self.expressions.window_call(context, window), items, columns)
            else:
                self._add(self.expressions.value(context), items, columns)
        return items, columns, f" WINDOW w AS {self.expressions.window_keys(context)}" if window else ""

    def _star(self, level):
        stars = [("*", level.columns)] * 2 + [(f"{alias}.*", names) for alias, names in level.items]
        legal = [
            (s, names) for s, names in stars if len(set(names)) == len(names) and ORDINALITY not in names
        ]
        if not legal:
            return [], []
        star, names = self.random.choice(legal)
        return [star], list(names)

    def _grouped(self, context, width):
        level = context.levels[0]
        keys = tuple(self.random.choices(level.references(), k=2))
        # PostgreSQL cannot match a subquery's reference to a grouped expression, as FULL JOIN's USING makes.
        after = replace(context, depth=0, levels=(replace(level, group_keys=keys), *context.levels[1:]))
        spelled, items, columns = [spell(key) for key in keys], [], []
        if self._chance(0.3):
            self._add(spelled[0], items, columns)
            is_input_name = columns[0] in level.columns
            spelled[0] = "1" if is_input_name or self._chance(0.5) else columns[0]
        for _ in range((width or self.random.randint(1, 3)) - len(items)):
            choices = (self.expressions.aggregate(context), self.expressions.value(after))
            text = f"GROUPING({spelled[1]})" if self._chance(0.08) else self.random.choice(choices)
            self._add(text, items, columns)
        rest = f" GROUP BY {self.random.choice(GROUPINGS).format(*spelled)}"
        if self._chance(0.3):
            rest += f" HAVING {self.expressions.aggregate(context)} > 1"
        return items, columns, rest

    def _add(self, expression, items, columns):
        """Appends a select item; a plain column often keeps its own name."""
        alias, _, name = expression.rpartition(".")
        is_column = name in COLUMN_NAMES and (not alias or alias.isidentifier())
        if not (is_column and name not in columns and self._chance(0.6)):
            name = self.random.choice([n for n in COLUMN_NAMES if n not in columns] or [self._spare(columns)])
            expression += f" AS {name}"
        items.append(expression)
        columns.append(name)

    def _spare(self, columns):
        return next(f"o{n}" for n in range(len(columns) + 1) if f"o{n}" not in columns)

    def _chance(self, probability):
        return self.random.random() < probability
