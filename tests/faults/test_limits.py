"""Past each stated limit, within a cap on memory. `make bench ARGS=limits` tries inputs at each limit."""

import gzip
import http.client
import io
import zipfile

import pytest

from headwater.store import Store
from tests.support.children import in_child
from tests.support.limits import GIB, LIMITS, MIB, cap_memory, long_row, scan
from tests.support.serving import client_as

CAP = 768 * MIB


@pytest.mark.parametrize("name", LIMITS)
def test_a_file_past_a_limit_is_refused_by_name(name, tmp_path):
    limit = LIMITS[name]
    limit.write(file := tmp_path / limit.file, limit.most + max(2, limit.most // 20))
    said, _ = in_child(scan, file, CAP)
    assert limit.refusal in said


def test_a_row_without_end_is_not_held_in_memory(tmp_path):
    long_row(file := tmp_path / "a.csv.gz", 400 * MIB)
    assert "too long" in in_child(scan, file, CAP)[0]


def test_too_little_memory_is_named(tmp_path):
    LIMITS["bytes of gzipped SQL"].write(file := tmp_path / "a.sql.gz", 200 * MIB)
    assert "out of memory" in in_child(scan, file, 256 * MIB)[0]


def bomb(size):
    return gzip.compress(b" " * MIB) * (size // MIB + 1)


def archive(files, each_bytes):
    """Only its table of contents, which is all that is needed to refuse it."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as packed:
        packed.writestr("a.sql", "")
        packed.infolist()[0].file_size = each_bytes
        packed.infolist().extend(packed.infolist() * (files - 1))
    return content.getvalue()


def refusals_of_a_server(location):
    def announcing(path, size):
        connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port, timeout=60)
        connection.request("POST", f"/api/v1{path}", headers={**api.headers, "Content-Length": str(size)})
        answer = connection.getresponse()
        return answer.status, answer.read().decode()

    def sending(path, **request):
        answer = api.post(path, **request)
        return answer.status_code, answer.text

    cap_memory(CAP)
    with Store(location) as store, client_as(store, "admin", upload_mb=16) as api:
        zipped, form = {"Content-Encoding": "gzip"}, {"dialect": "postgres"}
        return [
            ("1,048,576 bytes", announcing("/lineage/nodes", MIB + 1)),
            ("4,194,304 bytes", announcing("/check/beyond", 4 * MIB + 1)),
            ("33,554,432 bytes", announcing("/lineage/batch", 32 * MIB + 1)),
            ("16,777,216 bytes", announcing("/scans", GIB)),
            ("16,777,216 bytes", announcing("/sheets", GIB)),
            ("", sending("/lineage/nodes", content=iter([b" " * MIB] * 2))),
            ("33,554,432 bytes", sending("/lineage", content=bomb(8 * GIB), headers=zipped)),
            ("50,000 events", sending("/lineage/batch", json=[{}] * 50_001)),
            ("67,108,864 bytes", sending("/scans", files={"files": ("a.sql.gz", bomb(8 * GIB))}, data=form)),
            ("67,108,864 bytes", sending("/scans", files={"files": ("a.zip", archive(1, GIB))}, data=form)),
            ("67,108,864 bytes", sending("/sheets", files={"file": ("a.csv.gz", bomb(8 * GIB))})),
            ("100,000 files", sending("/scans", files={"files": ("a.zip", archive(100_001, 0))}, data=form)),
            ("10000", sending("/scans", files=[("files", ("a.sql", b""))] * 10_001, data=form)),
        ]


def test_a_request_past_a_limit_is_refused_by_name(tmp_path):
    for limit, (status, said) in in_child(refusals_of_a_server, tmp_path / "store.db"):
        assert (status, limit in said) == (400 if limit == "10000" else 413, True), said
