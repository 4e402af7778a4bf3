"""A throwaway MariaDB server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pymysql
from pymysql.constants import CLIENT

_PATH = f"{os.environ.get('PATH', '')}:/usr/sbin"


def unavailable():
    """Why no server can be started here, or None."""
    found = all(shutil.which(program, path=_PATH) for program in ("mariadb-install-db", "mariadbd"))
    return None if found else "no MariaDB server is installed"


class Server:
    def __init__(self, folder):
        self.socket = str(folder / "socket")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]

    def execute(self, sql):
        settings = {"unix_socket": self.socket, "client_flag": CLIENT.MULTI_STATEMENTS, "autocommit": True}
        with pymysql.connect(user="root", **settings) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            while cursor.nextset():
                pass


@contextmanager
def running_server():
    with tempfile.TemporaryDirectory(prefix="headwater-mariadb-") as name:
        folder = Path(name)
        server = Server(folder)
        options = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=4M"]
        options += ["--user=root"] * (os.geteuid() == 0)
        install = [
            "mariadb-install-db",
            *options,
            "--auth-root-authentication-method=normal",
            "--skip-test-db",
        ]
        subprocess.run(install, check=True, capture_output=True)
        options += [f"--socket={server.socket}", f"--port={server.port}", "--bind-address=127.0.0.1"]
        process = subprocess.Popen(
            [shutil.which("mariadbd", path=_PATH), *options], stderr=subprocess.DEVNULL
        )
        try:
            while not Path(server.socket).exists():
                assert process.poll() is None, "MariaDB did not start"
                time.sleep(0.05)
            yield server
        finally:
            process.kill()
            process.wait()
