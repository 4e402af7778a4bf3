"""A large query log against parsing each of its rows, and each kind of source against scanning it again."""

import csv
import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psycopg
import sqlglot

import headwater
from bench.measure import report
from tests.support.postgres import running_cluster, unavailable

ROWS, SHAPES, TABLES = 1_000_000, 2_000, 400
TURN_SECONDS, ROWS_A_TURN = 0.5, 1_000

# What a warehouse's log holds: loads, upkeep and reports, 150 to 600 characters each.
STATEMENTS = (
    "INSERT INTO mart.daily_{n} (day, region, revenue, orders)\nSELECT o.ordered_on, c.region, "
    "sum(o.amount * (1 - o.discount)), count(*)\nFROM raw.orders_{n} o JOIN raw.customers c ON c.id = "
    "o.customer_id\nWHERE o.ordered_on = '{day}' AND o.status <> 'void' AND o.amount > {a}\nGROUP BY 1, 2",
    "UPDATE mart.customers_{n} m SET lifetime_value = s.total, updated_at = '{day} 02:00'\nFROM (SELECT "
    "customer_id, sum(amount) AS total FROM raw.orders_{n} WHERE batch = {b} GROUP BY customer_id) s\n"
    "WHERE s.customer_id = m.id",
    "MERGE INTO core.stock_{n} t USING (SELECT sku, warehouse, sum(quantity) AS quantity FROM raw.moves_{n} "
    "WHERE batch = {b} GROUP BY sku, warehouse) s ON t.sku = s.sku AND t.warehouse = s.warehouse\n"
    "WHEN MATCHED THEN UPDATE SET quantity = t.quantity + s.quantity\nWHEN NOT MATCHED THEN INSERT (sku, "
    "warehouse, quantity) VALUES (s.sku, s.warehouse, s.quantity)",
    "/* request {b} */ WITH recent AS (SELECT o.customer_id, o.amount, row_number() OVER (PARTITION BY "
    "o.customer_id ORDER BY o.ordered_on DESC) AS place FROM raw.orders_{n} o "
    "WHERE o.ordered_on >= '{day}')\nINSERT INTO mart.segments_{n} (customer_id, segment) SELECT "
    "r.customer_id, CASE WHEN avg(r.amount) > {a} "
    "THEN 'high' ELSE 'low' END FROM recent r WHERE r.place <= 5 GROUP BY r.customer_id",
    "SELECT c.region, d.day, sum(d.revenue) AS revenue FROM mart.daily_{n} d JOIN raw.regions c ON c.code = "
    "d.region WHERE d.day >= '{day}' AND c.id IN ({a}, {b}) GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 100",
)
_PEAK = (
    "import sys; from headwater.cli import main; main(sys.argv[1:]); "
    "print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"
)


def statements(rows: int) -> Iterator[str]:
    chance = random.Random(1)
    for _ in range(rows):
        n, sort = divmod(chance.randrange(SHAPES), len(STATEMENTS))
        day = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        yield STATEMENTS[sort].format(n=n, day=day, a=chance.randrange(1000), b=chance.randrange(10**7))


def write_log(path: Path, rows: int) -> Path:
    """As csvlog, from 40 sessions at a time that each run about 50 statements."""
    start = datetime(2026, 1, 1)
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        for n, text in enumerate(statements(rows)):
            at = f"{(start + timedelta(milliseconds=37 * n)).isoformat(' ', 'milliseconds')} UTC"
            session = f"6b2e{n // 2000:04x}.{n % 40:x}"
            before = [at, "etl", "shop", 19606, "127.0.0.1:58832", session, n, "idle", at, "3/19", 0]
            writer.writerow(
                [*before, "LOG", "00000", f"statement: {text}", *[""] * 8, "etl", "client backend", "", 0]
            )
    return path


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def scans(folder: Path, target: Path | str) -> tuple[float, float]:
    """The CPU time of a first scan and of a second."""
    with TemporaryDirectory(dir=folder) as own, headwater.open_store(Path(own, "store.db")) as store:
        first, second = (seconds(lambda: headwater.scan(store, target)) for _ in range(2))
    return first, second


def scans_and_parsing(folder: Path, log: Path) -> tuple[float, float, float]:
    """The CPU time of both scans, and of parsing each row.

    They take short turns, so that they meet the same load and neither runs while the other does.
    """
    rows, parsing, parsed = statements(ROWS), 0.0, 0
    sqlglot.parse_one(next(rows), read="postgres")
    with ProcessPoolExecutor(1) as pool:
        scanner = pool.submit(os.getpid).result()
        scanned = pool.submit(scans, folder, log)
        while not wait([scanned], timeout=TURN_SECONDS).done or not parsed:
            batch = list(islice(rows, ROWS_A_TURN))
            os.kill(scanner, signal.SIGSTOP)
            try:
                parsing += seconds(partial(parse_each, batch))
            finally:
                os.kill(scanner, signal.SIGCONT)
            parsed += len(batch)
    return *scanned.result(), parsing / parsed * ROWS


def parse_each(texts: list[str]) -> None:
    for text in texts:
        sqlglot.parse_one(text, read="postgres")


def peak_memory(log: Path) -> int:
    command = [sys.executable, "-c", _PEAK, "scan", str(log), "--db", f"{log}.db", "--jobs", "1"]
    return int(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1])


def schema() -> str:
    columns = ", ".join(f"c{n} int" for n in range(15))
    sums = ", ".join(f"sum(a.c{n} + b.c{n}) AS c{n}" for n in range(15))
    return "".join(
        f"CREATE TABLE t{n} (id int PRIMARY KEY, parent int REFERENCES t0 (id), {columns});"
        f"CREATE VIEW v{n} AS SELECT a.id, {sums} FROM t{n} a JOIN t0 b ON b.id = a.parent GROUP BY a.id;"
        for n in range(TABLES)
    )


def other_sources(folder: Path) -> Iterator[tuple[str, Path | str]]:
    export, data = folder / "columns.csv", folder / "data.csv"
    rows = (f"shop,raw,t{n // 20},c{n},{n % 20},integer\n" for n in range(20_000))
    export.write_text(
        "table_catalog,table_schema,table_name,column_name,ordinal_position,data_type\n" + "".join(rows)
    )
    duckdb.sql("SELECT range AS id, md5(range::text) AS code, range % 97 AS n FROM range(300000)").to_csv(
        str(data)
    )
    yield "column export, 20,000 columns", export
    yield "CSV file, 300,000 rows", data
    if not unavailable():
        with running_cluster() as cluster, cluster.database() as url:
            with psycopg.connect(url) as connection:
                connection.execute(schema())
            yield f"PostgreSQL, {TABLES} tables and as many views", url


def run() -> bool:
    print("Sources")
    with TemporaryDirectory() as name:
        folder = Path(name)
        scans(folder, write_log(folder / "warm.csv", 100))
        log = write_log(folder / "log.csv", ROWS)
        first, second, parsing = scans_and_parsing(folder, log)
        print(f"  {ROWS:,} rows: {first:.1f} s to scan and store, {parsing:.0f} s to parse each")
        met = [report(f"parsing each row / scanning the log ({SHAPES:,} shapes)", parsing / first, least=20)]
        if Path("/proc/self/status").exists():
            growth = peak_memory(log) / peak_memory(write_log(folder / "tenth.csv", ROWS // 10))
            met.append(report("peak memory of the whole log / of a tenth of it", growth, most=1.15))
        met.append(report("second scan / first: query log", second / first, most=0.2))
        for label, target in other_sources(folder):
            first, second = scans(folder, target)
            met.append(report(f"second scan / first: {label}", second / first, most=0.2))
    return all(met)
