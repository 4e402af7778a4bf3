"""A real Dask cluster on loopback, a process for each part, with no dashboard."""

import json
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from tests.support.serving import eventually

_PRIVATE = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        said = eventually(lambda: file.exists() and (text := file.read_text()).endswith("}") and text)
        self.address = json.loads(said)["address"]

    def add_worker(self, *options):
        """Without a nanny, so that a killed one stays dead."""
        alone = ("--no-nanny", "--nthreads", "1", "--local-directory", self._folder)
        return self._start("worker", self.address, *alone, *options)

    def _start(self, part, *options):
        log = self._stack.enter_context((self._folder / "log").open("a"))
        command = [sys.executable, "-m", "dask", part, *_PRIVATE, *options]
        process = self._stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        self._stack.callback(process.kill)
        return process


@contextmanager
def running_cluster(folder):
    with ExitStack() as stack:
        yield Cluster(folder, stack)
