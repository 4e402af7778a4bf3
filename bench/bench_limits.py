"""The memory that a scan takes for an input at each stated limit, against that for a one-line file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import report
from tests.support.children import in_child
from tests.support.limits import GIB, LIMITS, MIB, scan

CAP = 4 * GIB


def run() -> bool:
    print(f"Peak memory of a scan at each limit, within a cap of {CAP // GIB} GiB")
    with TemporaryDirectory() as folder:
        (small := Path(folder, "a.sql")).write_text("SELECT a FROM t")
        _, least = in_child(scan, small, CAP)
    met = True
    for name, limit in LIMITS.items():
        with TemporaryDirectory() as folder:
            limit.write(file := Path(folder, limit.file), limit.most)
            said, peak = in_child(scan, file, CAP)
        is_read = limit.refusal not in said and "error:" not in said
        report(f"{limit.most:,} {name}: {peak // MIB:,} MiB{'' if is_read else ', NOT READ'}", peak / least)
        met &= is_read
    return met
