import gzip
import io
import json
import shutil
import subprocess
import zipfile

import pytest

from headwater.cli import main
from tests.support.findings import asset_ids
from tests.support.serving import api_client, client_as, finished, serving, token_for

TABLE = b"CREATE TABLE orders (id int, amount numeric);"
VIEW = b"CREATE VIEW revenue AS SELECT sum(amount) AS total FROM orders;"


@pytest.fixture
def store_location(tmp_path):
    """Nothing here depends on the kind of database."""
    return str(tmp_path / "store.db")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.fixture
def admin(store, scratch):
    with client_as(store, "admin", upload_mb=2) as client:
        yield client
    assert list(scratch.iterdir()) == []


def upload(client, files, **fields):
    return client.post("/scans", files=[("files", pair) for pair in files.items()], data=fields)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def objects(store):
    return sorted(name for name in asset_ids(store) if name.count(".") == 1)


def test_a_file_replaces_the_one_of_its_name_and_no_other(admin, store):
    run = finished(
        admin, upload(admin, {"t.sql": TABLE, "v.sql.gz": gzip.compress(VIEW)}, dialect="postgres")
    )
    assert (run["status"], run["started_by"]) == ("succeeded", "admin")
    assert objects(store) == ["public.orders", "public.revenue"]
    files = {"v.sql.gz": gzip.compress(VIEW.replace(b"revenue", b"sales")), "t.sql": TABLE}
    scan = finished(admin, upload(admin, files))["steps"][0]["scan"]
    assert (scan["inputs_read"], scan["inputs_unchanged"]) == (1, 1)
    assert objects(store) == ["public.orders", "public.sales"]
    with store.read() as snapshot:
        assert [state.origin.name for state in snapshot.origins()] == ["t.sql", "v.sql.gz"]
        assert snapshot.history(1)[0].author == "admin"


def test_a_run_that_fails_names_the_cause_and_changes_nothing(admin, store, scratch):
    assert "dialect" in finished(admin, upload(admin, {"t.sql": TABLE}))["error"]
    error = finished(admin, upload(admin, {"t.sql": TABLE, "a.png": b"\x89PNG"}, dialect="postgres"))["error"]
    assert "a.png" in error and str(scratch) not in error
    assert asset_ids(store) == {}


@pytest.mark.parametrize(
    ("files", "fields", "status", "cause"),
    [
        ({"big.sql": b" " * (2 * 2**20 + 1)}, {}, 413, "at most 2,097,152 bytes"),
        ({"big.sql.gz": gzip.compress(b" " * 9 * 2**20)}, {}, 413, "Decompressed"),
        ({"big.zip": zipped({"a.sql": b" " * 9 * 2**20})}, {}, 413, "Decompressed"),
        ({"big.zip": zipped({"a.sql.gz": gzip.compress(b" " * 9 * 2**20)})}, {}, 413, "Decompressed"),
        ({"../t.sql": TABLE}, {}, 422, "cannot be the name"),
        ({"a.zip": zipped({"../t.sql": TABLE})}, {}, 422, "cannot be the name"),
        ({"t.sql": TABLE}, {"paths": ".."}, 422, "cannot be the name"),
        ({"a.zip": zipped({"t.sql": TABLE})[:40]}, {}, 422, "annot unpack a.zip"),
        ({"t.sql": TABLE, "./t.sql": TABLE}, {}, 422, "two files named t.sql"),
        ({"t.sql": TABLE}, {"dialect": "klingon"}, 422, "klingon"),
        ({"t.sql": TABLE}, {"kind": "poem"}, 422, "poem"),
        ({}, {"dialect": "postgres"}, 422, "one or more files"),
    ],
)
def test_bad_uploads_are_refused_at_once(admin, files, fields, status, cause):
    answer = upload(admin, files, **fields)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert admin.get("/runs").json()["total"] == 0


def test_ci_publishes_from_any_checkout_with_only_an_ingest_token(store, tmp_path, monkeypatch, capsys):
    first, second = tmp_path / "build-1", tmp_path / "build-2"
    (first / "sql").mkdir(parents=True)
    for git in (["init", "-q"], ["remote", "add", "origin", "git@git.test:data/warehouse.git"]):
        subprocess.run(["git", "-C", first, *git], check=True)
    (first / "sql/t.sql").write_bytes(TABLE)
    (first / "sql/v.sql").write_bytes(VIEW)
    shutil.copytree(first, second)
    (second / "sql/v.sql").unlink()
    (second / "sql/bad.sql").write_text("SELECT FROM FROM")
    monkeypatch.setenv("HEADWATER_TOKEN", token := token_for(store, "ingest"))
    monkeypatch.chdir(second)

    with serving(store) as url:
        assert main(["scan", str(first / "sql"), "--server", url, "--dialect", "postgres"]) == 0
        assert "Stored as revision 1" in capsys.readouterr().out
        assert main(["scan", "sql", "--server", url, "--strict", "--json"]) == 1
        summary = json.loads(capsys.readouterr().out)
        assert api_client(url, token).get("/runs/1").status_code == 200
        assert api_client(url, token_for(store, "ingest", "other")).get("/runs/1").status_code == 403

        monkeypatch.setenv("HEADWATER_TOKEN", token_for(store, "editor"))
        assert main(["scan", "sql", "--server", url]) == 2
        assert "403: This needs the role ingest" in capsys.readouterr().err
    assert main(["scan", "sql", "--server", url]) == 2
    assert "cannot reach" in capsys.readouterr().err

    assert [summary[f"inputs_{state}"] for state in ("read", "unchanged", "removed")] == [1, 1, 1]
    assert [problem["file"] for problem in summary["problems"]] == ["bad.sql"]
    assert objects(store) == ["public.orders"]
    assert not (second / "headwater.db").exists()
