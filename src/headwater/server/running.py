"""Listens on a port and runs the app there."""

import errno
import socket

import uvicorn

from headwater.model.problems import HeadwaterError
from headwater.server.app import create_app
from headwater.server.settings import Settings
from headwater.store import Store

_EVERY_ADDRESS = ("0.0.0.0", "::", "")


class Server:
    """Takes the port at once: a link printed from `url` works even if it is opened before `run`."""

    def __init__(self, store: Store, settings: Settings, host: str, port: int) -> None:
        self._socket = _listen(host, port)
        name = "localhost" if host in _EVERY_ADDRESS else host
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{self._socket.getsockname()[1]}"
        app = create_app(
            store, settings.model_copy(update={"allowed_hosts": f"{settings.allowed_hosts},{name}"})
        )
        config = uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=5)
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


class PortTakenError(HeadwaterError):
    pass


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise PortTakenError(f"port {port} is in use; choose another with --port") from None
        raise HeadwaterError(f"cannot listen on {host}:{port}: {error.strerror}") from None
    # asyncio sets this only on sockets that it made; without it, a small answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
