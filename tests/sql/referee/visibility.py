"""Which column references are legal at a point in a generated query."""

from dataclasses import dataclass, replace

# The one bigint. Between unequal types, USING keeps whichever side needs no cast, which the text alone
# does not show; so this column is cast wherever it is read, and no star expands it.
ORDINALITY = "ord"


@dataclass(frozen=True)
class Level:
    """What one FROM clause, or a part of it, offers."""

    items: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (alias, columns)
    columns: tuple[str, ...] = ()  # what a star gives; a repeated name is ambiguous
    group_keys: tuple[tuple[str, str], ...] | None = None  # after GROUP BY, all that may be read

    @classmethod
    def of(cls, alias, columns):
        return cls(((alias, tuple(columns)),), tuple(columns))

    def __add__(self, other):
        return Level(self.items + other.items, self.columns + other.columns)

    def joined_using(self, other, keys):
        rest = (column for column in self.columns + other.columns if column not in keys)
        return Level(self.items + other.items, (*keys, *rest))

    @property
    def aliases(self):
        return [alias for alias, _ in self.items]

    def references(self):
        """Each legal (alias or "", column)."""
        if self.group_keys is not None:
            return list(self.group_keys)
        offers = [("", self.columns), *self.items]
        return [(alias, name) for alias, names in offers for name in names if names.count(name) == 1]


@dataclass(frozen=True)
class Context:
    relations: dict[str, tuple[str, ...]]  # tables, views and CTEs, as they are spelled
    depth: int  # how much deeper queries may still nest
    levels: tuple[Level, ...] = ()  # innermost first

    def within(self, level):
        return replace(self, levels=(level, *self.levels))

    def deeper(self):
        return replace(self, depth=self.depth - 1)

    def naming(self, name, columns):
        return replace(self, relations=self.relations | {name: tuple(columns)})

    def hiding(self, name):
        return replace(self, relations={k: v for k, v in self.relations.items() if k != name})

    def references(self):
        """Those of every level that no inner level hides."""
        found, aliases, columns = [], set(), set()
        for level in self.levels:
            found += [(a, c) for a, c in level.references() if (a not in aliases if a else c not in columns)]
            aliases.update(level.aliases)
            columns.update(level.columns)
        return found


def spell(reference):
    alias, column = reference
    text = f"{alias}.{column}" if alias else column
    return f"{text}::int" if column == ORDINALITY else text
