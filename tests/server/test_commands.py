import io
import json

import httpx
import pytest

from headwater.cli import main
from headwater.server.running import listen
from tests.support.serving import command, http_client


@pytest.fixture(autouse=True)
def db(tmp_path, monkeypatch):
    monkeypatch.setenv("HEADWATER_DB", str(tmp_path / "store.db"))
    return tmp_path / "store.db"


def test_a_user_and_a_token_made_by_command_work_on_a_running_server(capsys, monkeypatch):
    with command("serve") as link:
        url = link.partition("/welcome#")[0]
        assert url.startswith("http://127.0.0.1:")
        client = http_client(base_url=f"{url}/api/v1")
        assert client.get("/summary").status_code == 401

        assert main(["user", "add", "ada", "--role", "editor", "--url", url, "--json"]) == 0
        invitation = json.loads(capsys.readouterr().out)["link"].removeprefix(f"{url}/welcome#")
        assert client.post("/links/inspect", json={"token": invitation}).json()["user_name"] == "ada"

        assert main(["token", "create", "ada"]) == 0
        headers = {"Authorization": f"Bearer {capsys.readouterr().out.rstrip()}"}
        assert client.get("/session", headers=headers).json()["user"]["role"] == "editor"

        monkeypatch.setattr("sys.stdin", io.StringIO("a long password\n"))
        assert main(["user", "add", "grace", "--role", "Viewer", "--password-stdin"]) == 0
        assert capsys.readouterr().out == "Added grace as viewer.\n"
        assert client.post("/session", json={"name": "grace", "password": "a long password"}).is_success


def test_the_demo_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with command("demo") as link:
        assert httpx.get(link.replace("/welcome", "/healthz"), trust_env=False).is_success
        assert len(list(tmp_path.rglob("demo.db"))) == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("user add ADA --role viewer", "already a user named 'ADA'"),
        ("user add grace --role boss", "the roles are viewer, editor"),
        ("token create grace", "no user named 'grace'"),
        ("user link grace", "no user named 'grace'"),
    ],
)
def test_bad_input_is_one_line(capsys, arguments, message):
    main(["user", "add", "ada", "--role", "admin"])
    assert main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_taken_port_or_a_bad_setting_is_refused_before_a_store_is_made(capsys, monkeypatch, db):
    with listen("127.0.0.1", 0) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "is in use" in capsys.readouterr().err
    monkeypatch.setenv("HEADWATER_PUBLIC_URL", "lineage")
    assert main(["serve"]) == 2
    assert "HEADWATER_PUBLIC_URL" in capsys.readouterr().err
    assert not db.exists()
