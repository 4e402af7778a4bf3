"""Random FROM clauses."""

from tests.sql.referee.visibility import ORDINALITY, Level

# Few names, shared between columns, aliases, CTEs and tables, so that they often hide each other.
COLUMN_NAMES = tuple("abcdefgk")
ALIASES = ("p", "q", "r", "s", "u", "x", "y", "z", "a", "k", "t1", "t2", "c1")
LATERAL_JOINS = ("JOIN", "INNER JOIN", "LEFT JOIN")
JOINS = (*LATERAL_JOINS, "RIGHT JOIN", "FULL JOIN")


class FromClauses:
    """Each method gives text, and the `Level` that it offers. `taken` collects one clause's aliases."""

    def __init__(self, random, expressions, query):
        self.random, self.expressions, self.query = random, expressions, query

    def clause(self, context):
        taken = set()
        text, level = self._tree(context, Level(), taken)
        if self.random.random() < 0.15:
            more, other = self._tree(context, level, taken)
            return f"{text}, {more}", level + other
        return text, level

    def relation(self, context, taken):
        spellings = list(context.relations)
        # The newest names are the nearest CTEs, which would otherwise seldom be read.
        name = self.random.choice(spellings[-2:] if self.random.random() < 0.4 else spellings)
        bare, columns = name.removeprefix("public."), context.relations[name]
        if bare not in taken and self.random.random() < 0.35:
            taken.add(bare)
            return name, Level.of(bare, columns)
        return self._aliased(name, columns, taken)

    def renaming(self, columns):
        """An alias list for some leading columns, and the names after it."""
        count = self.random.randint(1, min(len(columns), 4))
        free = [name for name in COLUMN_NAMES if name not in columns[count:]]
        names = self.random.sample(free, min(count, len(free)))
        return (f" ({', '.join(names)})" if names else ""), (*names, *columns[len(names) :])

    def _tree(self, context, earlier, taken):
        text, level = self._item(context, earlier if earlier.items else None, taken)
        for _ in range(self.random.choice((0, 0, 0, 1, 1, 2))):
            kind = self.random.choice(JOINS)
            if self.random.random() < 0.1:
                right = self._nested_join(context, taken)
            else:
                right = self._item(context, earlier + level if kind in LATERAL_JOINS else None, taken)
            text, level = self._join(context, (text, level), kind, right)
        return text, level

    def _join(self, context, left, kind, right):
        (left_text, one), (right_text, other) = left, right
        common = [name for name in dict.fromkeys(one.columns) if name in other.columns]
        keys = [name for name in common if (one + other).columns.count(name) == 2]
        roll = self.random.random()
        if roll < 0.15 and keys == common:
            return f"{left_text} NATURAL {kind} {right_text}", one.joined_using(other, keys)
        if roll < 0.5 and keys:
            keys = self.random.sample(keys, self.random.randint(1, min(2, len(keys))))
            return f"{left_text} {kind} {right_text} USING ({', '.join(keys)})", one.joined_using(other, keys)
        if roll > 0.85:
            return f"{left_text} CROSS JOIN {right_text}", one + other
        condition = self.expressions.condition(context.within(one + other))
        return f"{left_text} {kind} {right_text} ON {condition}", one + other

    def _nested_join(self, context, taken):
        left, right = self.relation(context, taken), self.relation(context, taken)
        text, level = self._join(context, left, self.random.choice(JOINS), right)
        if self.random.random() < 0.5:
            return f"({text})", level
        return self._aliased(f"({text})", level.columns, taken)

    def _item(self, context, beside, taken):
        """`beside` is what a lateral item may read here, or None where there can be none."""
        roll = self.random.random()
        if beside and roll < 0.15:
            return self._function(context.within(beside), taken)
        if context.depth <= 0 or roll > 0.45:
            return self.relation(context, taken)
        lateral = beside and self.random.random() < 0.5
        query = self.query((context.within(beside) if lateral else context).deeper())
        return self._aliased(f"{'LATERAL ' if lateral else ''}({query.text})", query.columns, taken)

    def _function(self, context, taken):
        alias, (x, y) = self._alias(taken), self.random.sample(COLUMN_NAMES, 2)
        one, two = (self.expressions.value(context, 1) for _ in range(2))
        series = f"generate_series(1, {one})"
        text, columns = self.random.choice(
            [
                (f"{series} AS {alias}", [alias]),
                (f"LATERAL unnest(ARRAY[{one}, {two}]) AS {alias} ({x})", [x]),
                (f"unnest(ARRAY[{one}], ARRAY[{two}]) AS {alias} ({x}, {y})", [x, y]),
                (f"{series} WITH ORDINALITY AS {alias} ({x}, {ORDINALITY})", [x, ORDINALITY]),
                (f"ROWS FROM ({series}, unnest(ARRAY[{two}])) AS {alias} ({x}, {y})", [x, y]),
                (f"jsonb_to_recordset(to_jsonb({one})) AS {alias} ({x} int, {y} int)", [x, y]),
                (f"LATERAL (VALUES ({one}, 0), (1, {two})) AS {alias} ({x}, {y})", [x, y]),
            ]
        )
        return text, Level.of(alias, columns)

    def _aliased(self, text, columns, taken):
        alias, alias_list = self._alias(taken), ""
        if self.random.random() < 0.2:
            alias_list, columns = self.renaming(columns)
        return f"{text}{self.random.choice((' ', ' AS '))}{alias}{alias_list}", Level.of(alias, columns)

    def _alias(self, taken):
        alias = self.random.choice([name for name in ALIASES if name not in taken] or [f"n{len(taken)}"])
        taken.add(alias)
        return alias
