"""PostgreSQL crashes and comes back, under a server that is in use."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event

from headwater.store import Store
from tests.support.events import event
from tests.support.graph import objects
from tests.support.serving import client_as, eventually, finished


def test_the_server_says_503_meanwhile_and_loses_nothing(postgres, postgres_url):
    enough, answers = Event(), {"event": [], "node": []}

    def write(kind):
        for name in (f"{kind}{number}" for number in count()):
            if kind == "event":
                answer = api.post("/lineage", json=event(job=name, outputs=[name]))
            else:
                answer = api.post("/lineage/nodes", json={"name": name, "type": "table"})
            answers[kind].append((name, answer.status_code))
            assert "127.0.0.1" not in answer.text
            if enough.wait(0.02):
                return

    def both_hear(*statuses):
        eventually(lambda: all(some and some[-1][1] in statuses for some in answers.values()), 30)

    def upload():
        return api.post(
            "/scans", files={"files": ("a.sql", "CREATE TABLE t (a int)")}, data={"dialect": "postgres"}
        )

    with Store(postgres_url) as store, client_as(store, "admin", edit_rate=10_000) as api:
        with ThreadPoolExecutor() as threads:
            writers = threads.map(write, answers)
            try:
                both_hear(200, 201)
                under_way = upload()
                postgres.stop()
                try:
                    both_hear(503)
                finally:
                    postgres.start()
                both_hear(200, 201)
            finally:
                enough.set()
            list(writers)
        heard = answers["event"] + answers["node"]
        assert {status for _, status in heard} == {200, 201, 503}
        eventually(lambda: {name for name, status in heard if status != 503} <= set(objects(store)))
        assert finished(api, under_way)["status"] != "failed"
        assert finished(api, upload())["status"] == "succeeded"
        assert "public.t" in objects(store)
