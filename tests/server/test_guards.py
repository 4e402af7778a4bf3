import json
from pathlib import Path

import pytest

from headwater.server import page
from headwater.server.limits import MAX_BODY_BYTES
from headwater.server.openapi import Api
from tests.support.serving import http_client, serving


@pytest.fixture
def store_location(tmp_path):
    """Nothing here depends on the kind of database."""
    return str(tmp_path / "store.db")


def is_problem(answer, status):
    return (answer.status_code, answer.headers["content-type"], answer.json()["status"]) == (
        status,
        "application/problem+json",
        status,
    )


def test_only_known_host_names_are_answered(store):
    settings = {"public_url": "https://lineage.test", "allowed_hosts": "One.test, two.test"}
    with serving(store, **settings) as url, http_client(base_url=url) as client:

        def status(host, path="/api/v1/session"):
            return client.get(path, headers={"Host": host}).status_code

        assert {
            status(h) for h in ("localhost:9", "[::1]:9", "[::1]", "LINEAGE.test", "one.test", "two.test")
        } == {401}
        assert {status(h) for h in ("other.test", "localhost.other.test", "localhost:9@other.test")} == {400}
        assert status("other.test", "/healthz") == 200


def test_a_page_of_another_site_cannot_write(client):
    for site in ("cross-site", "same-site"):
        assert is_problem(client.post("/api/v1/session", headers={"Sec-Fetch-Site": site}), 403)


def test_a_large_body_is_refused_whether_or_not_it_says_its_length(client):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body])):
        answer = client.post("/api/v1/session", content=content, headers={"Content-Type": "application/json"})
        assert is_problem(answer, 413)


def test_refusals_are_problem_details_and_repeat_no_password(client):
    assert is_problem(client.get("/api/v1/nothing"), 404)
    assert is_problem(client.put("/api/v1/session"), 405)
    assert is_problem(client.post("/api/v1/session", content="{"), 422)
    answer = client.post("/api/v1/session", json={"password": "hunter2hunter2"})
    assert is_problem(answer, 422)
    assert answer.json()["detail"] == "body.name: Field required"
    assert "hunter2" not in answer.text


def test_the_page_has_a_strict_policy_and_only_built_files_are_served(client, tmp_path, monkeypatch):
    static = tmp_path / "static"
    monkeypatch.setattr(page, "STATIC", static)
    assert "make web" in client.get("/").json()["detail"]
    (static / "assets").mkdir(parents=True)
    (static / "index.html").write_text("CSP_NONCE")
    (static / "assets" / "app.js").write_text("script")

    first, second = client.get("/"), client.get("/lineage/7")
    policy = first.headers["content-security-policy"]
    assert f"'nonce-{first.text}'" in policy and "script-src 'self';" in policy and "unsafe" not in policy
    assert first.text != second.text
    assert "immutable" in client.get("/assets/app.js").headers["cache-control"]
    assert client.get("/assets/%2e%2e/%2e%2e/store.db").status_code == 404


def test_the_web_client_is_generated_from_the_current_api():
    committed = json.loads((Path(__file__).parents[2] / "web" / "openapi.json").read_text())
    assert committed == Api().openapi(), "run `make client`"
