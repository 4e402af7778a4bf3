"""Commands that run the server, and let people and programs into it."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated

import typer

from headwater import open_store
from headwater.cli.options import Db, Json
from headwater.cli.terminal import show, show_json, styled, warn

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8642
DEFAULT_URL = f"http://{LOOPBACK}:{DEFAULT_PORT}"

app = typer.Typer()
users = typer.Typer(help="Manage who may sign in.", rich_markup_mode=None)
tokens = typer.Typer(help="Manage API tokens.", rich_markup_mode=None)
app.add_typer(users, name="user")
app.add_typer(tokens, name="token")

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen; 0.0.0.0 is everywhere.")]
UserName = Annotated[str, typer.Argument(metavar="NAME", help="The user's name.")]
Url = Annotated[
    str,
    typer.Option("--url", metavar="URL", help="The server's address, unless HEADWATER_PUBLIC_URL is set."),
]
_PORT_HELP = "0 takes any free one."


@app.command()
def serve(
    host: Host = LOOPBACK,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help=_PORT_HELP)] = DEFAULT_PORT,
    db: Db = None,
) -> None:
    """Serve the web app and the API. Until there is an admin, print a link that creates one."""
    from headwater.server.running import Server, listen
    from headwater.server.settings import load_settings
    from headwater.store.accounts_links import first_admin_link

    settings = load_settings()
    with listen(host, port) as listener, open_store(db) as store, _until_stopped():
        server = Server(store, settings, host, listener)
        warn(f"Serving {store.location} at {server.url}. Ctrl+C stops it.", None)
        if token := first_admin_link(store):
            show(["Create the first admin with this one-time link:", settings.link(token, server.url)])
        server.run()


@app.command()
def demo(
    host: Host = LOOPBACK,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help=f"By default {DEFAULT_PORT}, or any free one."),
    ] = None,
) -> None:
    """Read the bundled example into a scratch store, serve it, and print a link that signs you in."""
    from headwater.server.demo import demo_store
    from headwater.server.running import Server, listen
    from headwater.server.settings import load_settings
    from headwater.store.accounts import Role, add_user
    from headwater.store.accounts_links import Purpose, link_for

    settings = load_settings()
    listener = listen(host, DEFAULT_PORT if port is None else port, or_any=port is None)
    warn("Reading the example warehouse…", None)
    with listener, demo_store() as store, _until_stopped():
        server = Server(store, settings, host, listener)
        token = link_for(store, add_user(store, "demo", Role.ADMIN), Purpose.SIGN_IN)
        warn(
            f"Other commands read it with --db {store.location}. Ctrl+C stops the demo and deletes it.", None
        )
        show(["Open this one-time link:", settings.link(token, server.url)])
        server.run()


@users.command("add")
def add_user(
    name: UserName,
    role: Annotated[
        str,
        typer.Option(
            "--role", metavar="ROLE", help="viewer, editor, data_manager, data_governance, admin or ingest."
        ),
    ],
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the password from standard input.")
    ] = False,
    url: Url = DEFAULT_URL,
    db: Db = None,
    json: Json = False,
) -> None:
    """Add a user, and print a one-time link on which they choose a password."""
    from headwater.server.settings import load_settings
    from headwater.store import accounts
    from headwater.store.accounts_links import Purpose, link_for

    settings, chosen = load_settings(), accounts.Role.named(role)
    password = sys.stdin.readline().rstrip("\r\n") if password_stdin else None
    with open_store(db) as store:
        user = accounts.add_user(store, name, chosen, password)
        needs_link = password is None and chosen is not accounts.Role.INGEST
        link = settings.link(link_for(store, user, Purpose.SET_PASSWORD), url) if needs_link else None
    if json:
        show_json({"id": user.id, "name": user.name, "role": user.role, "link": link})
    else:
        invitation = ["They choose a password with this one-time link:", link] if link else []
        show([styled(f"Added {user.name} as {user.role}."), *invitation])


@users.command("link")
def link_user(name: UserName, url: Url = DEFAULT_URL, db: Db = None, json: Json = False) -> None:
    """Print a one-time link on which a user chooses a new password."""
    from headwater.server.settings import load_settings
    from headwater.store.accounts import find_user
    from headwater.store.accounts_links import Purpose, link_for

    settings = load_settings()
    with open_store(db, create=False) as store:
        link = settings.link(link_for(store, find_user(store, name), Purpose.SET_PASSWORD), url)
    _show_only("link", link, json=json)


@tokens.command("create")
def create_token(name: UserName, db: Db = None, json: Json = False) -> None:
    """Print a new API token with a user's role. It is stored hashed, and cannot be shown again."""
    from headwater.store import accounts, accounts_tokens

    with open_store(db, create=False) as store:
        token = accounts_tokens.create_token(store, accounts.find_user(store, name))
    _show_only("token", token, json=json)


def _show_only(key: str, value: str, *, json: bool) -> None:
    if json:
        show_json({key: value})
    else:
        show([value])


@contextmanager
def _until_stopped() -> Iterator[None]:
    """SIGTERM ends it as Ctrl+C does, so that the store is closed and the demo's is deleted."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
