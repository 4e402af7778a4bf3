import pytest

from headwater.check import check_paths

SHOP = {
    "tables.sql": """CREATE TABLE orders (id int, customer_id int, amount numeric, status text, note text);
CREATE TABLE customers (id int, name text, region text, referrer_id int);
CREATE TABLE archive (id int, amount numeric, status text);""",
    "all_orders.sql": "CREATE VIEW all_orders AS SELECT * FROM orders;",
    "recent.sql": "CREATE VIEW recent AS SELECT * FROM all_orders;",
    "revenue.sql": """CREATE VIEW revenue AS
WITH paid AS (SELECT customer_id, amount FROM recent WHERE status = 'paid')
SELECT c.region, sum(p.amount) AS total, count(*) AS orders
FROM paid p JOIN customers c ON c.id = p.customer_id
GROUP BY c.region;""",
    "report.sql": "CREATE VIEW report AS SELECT region, total * 2 AS doubled FROM revenue;",
}


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        if text is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(folder)


def edited(files, edits):
    """An edit is a file's new text, None to delete it, or pairs of old and new text."""
    result = dict(files)
    for name, edit in edits.items():
        if isinstance(edit, tuple):
            for old, new in zip(edit[::2], edit[1::2], strict=True):
                assert old in result[name]
                result[name] = result[name].replace(old, new)
        else:
            result[name] = edit
    return result


@pytest.fixture
def check(tmp_path_factory):
    def run(edits, base=SHOP, dialect="postgres", **options):
        folder = tmp_path_factory.mktemp("check")
        old, new = write(folder / "old", base), write(folder / "new", edited(base, edits))
        return check_paths(old, new, dialect=dialect, **options)["findings"]

    return run


def summary(findings):
    return [" ".join(filter(None, (f["severity"], f["change"], name(f)))) for f in findings]


def name(entry):
    return (
        ".".join(filter(None, (entry["object"], entry["column"])))
        .removeprefix("public.")
        .removeprefix("dbo.")
    )


def uses(finding):
    return [(name(one), one["file"], one["line"]) for one in finding["affected"] if one["reason"] == "use"]
