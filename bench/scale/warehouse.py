"""A generated warehouse: one file for each object, with 20 columns and some 40 relations to each."""

from pathlib import Path
from random import Random

COLUMNS = 20
LAYERS = 10
HUBS = 10  # tables that one object in ten reads
HUB = "layer0.object0"
RARE_WORD = "quetzal"

_NOUNS = [
    "order",
    "customer",
    "product",
    "invoice",
    "payment",
    "account",
    "region",
    "store",
    "supplier",
    "shipment",
    "campaign",
    "ticket",
]
_FACETS = [
    "id",
    "name",
    "code",
    "date",
    "amount",
    "count",
    "status",
    "type",
    "rate",
    "total",
    "price",
    "cost",
    "score",
    "flag",
    "label",
    "level",
]
_VOCABULARY = [
    f"{stage}{noun}_{facet}" for stage in ("", "net_", "last_") for noun in _NOUNS for facet in _FACETS
]


def write_warehouse(folder: Path, objects: int) -> None:
    random, width = Random(objects), objects // LAYERS
    columns = [random.sample(_VOCABULARY, COLUMNS) for _ in range(objects)]
    columns[width // 2][-1] = f"old_{RARE_WORD}_rate"

    def name(number: int) -> str:
        return f"layer{number // width}.object{number}"

    def query(number: int, left: int, right: int) -> str:
        ones, others = (random.sample(columns[source], COLUMNS) for source in (left, right))
        items = ",\n  ".join(
            f"a.{x} + b.{y} AS {own}" for x, y, own in zip(ones, others, columns[number], strict=True)
        )
        tables = f"{name(left)} a JOIN {name(right)} b ON a.{ones[0]} = b.{others[0]}"
        return f"SELECT {items}\nFROM {tables}\nWHERE a.{ones[1]} > 0 AND b.{others[1]} IS NOT NULL;\n"

    for number in range(objects):
        below = range(number // width * width - width, number // width * width)
        if number < width:
            text = f"CREATE TABLE {name(number)} ({' numeric, '.join(columns[number])} numeric);\n"
            if number % 50 == 49:  # fed back from the top, which closes cycles through every layer
                top = random.sample(range(objects - width, objects), 2)
                text += f"INSERT INTO {name(number)} {query(number, *top)}"
        else:
            left, right = random.sample(below, 2)
            right = random.choice([n for n in range(HUBS) if n != left]) if random.random() < 0.1 else right
            text = f"CREATE VIEW {name(number)} AS\n{query(number, left, right)}"
        file = file_of(folder, number, objects)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def file_of(folder: Path, number: int, objects: int) -> Path:
    return folder / f"layer{number // (objects // LAYERS)}" / f"object{number}.sql"
