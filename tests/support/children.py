"""Processes to kill, starve or race. Each is forked from one that has imported Headwater, so it starts at once."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

children = multiprocessing.get_context("forkserver")
children.set_forkserver_preload(
    [
        "headwater.cli",
        "headwater.server.running",
        "alembic.command",
        "psycopg",
        "pytest",
        "tests.support.everything",
    ]
)


def in_child(function, *arguments):
    """Returns its result, or raises its error. It must be a module's function."""
    with ProcessPoolExecutor(1, children) as pool:
        return pool.submit(function, *arguments).result()
