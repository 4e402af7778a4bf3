"""Processes to kill, starve or race. They are forked from one that has done the imports, to start at once."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

children = multiprocessing.get_context("forkserver")
children.set_forkserver_preload(["tests.support.preloaded"])


def in_child(function, *arguments):
    """Returns its result, or raises its error. It must be a module's function."""
    with ProcessPoolExecutor(1, children) as pool:
        return pool.submit(function, *arguments).result()
