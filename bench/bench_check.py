"""`headwater check` against `headwater parse` of both sides."""

import contextlib
import io
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.measure import SHARED, cpu_seconds, report
from headwater.cli import main

CHANGES: dict[str, Callable[[str], str]] = {
    "a column of the most used table renamed": lambda text: text.replace(
        "ss_net_profit decimal", "gone decimal"
    ),
    "the views that use one column edited": lambda text: text.replace("d_year = ", "d_year = 1 + "),
    "every file reformatted": lambda text: f"-- reformatted\n{text}",
}


def run() -> bool:
    old = SHARED / "corpus/tpcds"
    print("check, in CPU time, on TPC-DS")
    if not old.exists():
        print("  skipped: the shared corpus is not here")
        return True
    met = True
    for label, change in CHANGES.items():
        with TemporaryDirectory() as folder:
            new = Path(shutil.copytree(old, Path(folder, "new")))
            for file in new.rglob("*.sql"):
                file.write_text(change(file.read_text(encoding="utf-8")), encoding="utf-8")
            assert any(
                file.read_bytes() != (old / file.relative_to(new)).read_bytes() for file in new.rglob("*.sql")
            )
            jobs = {
                "check": partial(_commands, ["check", old, new]),
                "parse": partial(_commands, ["parse", old], ["parse", new]),
            }
            seconds = cpu_seconds(jobs)
        met &= report(f"{label} / parsing both sides", seconds["check"] / seconds["parse"], most=1)
    return met


def _commands(*commands: list[object]) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        for command in commands:
            main([*map(str, command), "--dialect", "postgres", "--json", "--jobs", "1"])
