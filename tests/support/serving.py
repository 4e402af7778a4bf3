"""The real server, on a free loopback port, in a thread."""

from contextlib import contextmanager
from threading import Thread

from headwater.server.running import Server
from headwater.server.settings import Settings


@contextmanager
def serving(store, **settings):
    """Yields the server's URL."""
    server = Server(store, Settings(**settings), "127.0.0.1", 0)
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()
