"""Two real server processes on one PostgreSQL database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from headwater.cli import main
from headwater.store import Store
from tests.support.serving import api_client, command, eventually, http_client, token_for

PASSWORD = "a long password"


@pytest.fixture(scope="module")
def location(postgres):
    with postgres.database() as url:
        yield url


@pytest.fixture(scope="module")
def servers(location):
    """An admin's client for each."""
    with Store(location) as store, ExitStack() as stack:
        token = token_for(store, "admin")
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("HEADWATER_DAILY_AT", "off")
        links = [stack.enter_context(command("serve", "--db", location)) for _ in range(2)]
        yield [stack.enter_context(api_client(link.partition("/welcome")[0], token)) for link in links]


def test_a_session_and_wrong_passwords_count_on_both(servers):
    one, other = (str(server.base_url) for server in servers)
    servers[0].post("/users", json={"name": "ada", "role": "viewer", "password": PASSWORD})
    with http_client() as browser:
        csrf = browser.post(f"{one}session", json={"name": "ada", "password": PASSWORD}).json()["csrf_token"]
        cookies = dict(browser.cookies)
        assert browser.get(f"{other}session").json()["user"]["name"] == "ada"
        assert browser.delete(f"{other}session", headers={"X-CSRF-Token": csrf}).status_code == 204
        browser.cookies = cookies
        assert browser.get(f"{one}session").status_code == 401
        guess = {"name": "ada", "password": "wrong"}
        statuses = [browser.post(f"{url}session", json=guess).status_code for url in (one, other) * 3]
    assert statuses == [401] * 5 + [429]


def test_twenty_edits_a_minute_are_shared(servers):
    def create(number):
        return servers[number % 2].post("/lineage/nodes", json={"name": f"n{number}", "type": "table"})

    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(create, range(26)))
    assert sorted(answer.status_code for answer in answers) == [201] * 20 + [429] * 6
    assert all(0 < int(a.headers["Retry-After"]) <= 60 for a in answers if a.status_code == 429)
    assert servers[0].post("/tokens", json={}).status_code == 201


def test_a_scheduled_run_happens_once(servers):
    soon = f"{datetime.now(UTC) + timedelta(seconds=5):%H:%M:%S}"
    servers[0].put("/jobs/daily/schedule", json={"at": soon})
    assert servers[1].get("/jobs").json()["items"][0]["schedule"]["at"] == soon.removesuffix(":00")
    eventually(lambda: servers[1].get("/runs", params={"status": "succeeded"}).json()["total"])
    looked_again = datetime.now(UTC) + timedelta(seconds=2.5)
    eventually(lambda: datetime.now(UTC) > looked_again)
    runs = servers[0].get("/runs").json()["items"]
    assert [(run["job"], run["started_by"]) for run in runs] == [("daily", None)]


def test_both_show_what_the_command_line_scans(servers, location, tmp_path):
    (tmp_path / "a.sql").write_text("CREATE TABLE orders (id int)")
    assert (
        main(["scan", str(tmp_path), "--dialect", "postgres", "--connection", "shop", "--db", location]) == 0
    )
    for server in servers:
        nodes = server.get("/lineage/graph", params={"connection": "shop"}).json()["nodes"]
        assert [node["name"] for node in nodes] == ["orders"]
