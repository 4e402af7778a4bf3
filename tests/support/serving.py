"""The real server, on a free loopback port, in a thread."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from headwater.server.running import Server, listen
from headwater.server.settings import Settings


@contextmanager
def serving(store, **settings):
    """Yields the server's URL."""
    server = Server(store, Settings(**settings), "127.0.0.1", listen("127.0.0.1", 0))
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()


@contextmanager
def command(*arguments):
    """Runs `headwater serve` or `headwater demo` as a process on a free port, and yields its link."""
    program = Path(sys.executable).with_name("headwater")
    with subprocess.Popen([program, *arguments, "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if line.startswith("http"))
        finally:
            process.terminate()
    assert process.returncode == 0
