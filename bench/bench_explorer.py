"""The explorer beside React Flow: the same fitted graph, in the same Chromium."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import NamedTuple

from playwright.sync_api import Browser, Page

from bench.measure import report
from tests.support.browser import chromium

WEB = Path(__file__).resolve().parents[1] / "web"
GRAPHS = {"objects": "5,000 objects", "columns": "10,000 column edges"}
ROUNDS = 3
PAN_FRAMES = 30
TARGET = 10
# The explorer slides a crowded picture and draws it again when the pointer rests: that counts too.
SETTLED = "() => !document.querySelector('.graph-surface canvas')?.style.transform"


class Cost(NamedTuple):
    """In milliseconds."""

    main_thread: float  # CPU time, during which the page answers nothing
    elapsed: float


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def bench_page() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        build = ["node_modules/.bin/vite", "build", "bench", "--config", "vite.config.ts", "--outDir", folder]
        subprocess.run([*build, "--logLevel", "error"], cwd=WEB, check=True)
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}"
            server.shutdown()


def cost_of(page: Page, job: Callable[[], object], times: int = 1) -> Cost:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")

    def thread_seconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))

    before, start = thread_seconds(), time.perf_counter()
    job()
    elapsed = time.perf_counter() - start
    return Cost(1000 * (thread_seconds() - before) / times, 1000 * elapsed / times)


def measure(browser: Browser, url: str, side: str, graph: str) -> dict[str, Cost]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        page.goto(url)
        page.evaluate("([side, graph]) => prepare(side, graph)", [side, graph])
        first_paint = cost_of(page, lambda: page.evaluate("draw()"))

        def pan() -> None:
            for step in range(1, PAN_FRAMES + 1):
                page.mouse.move(20 + 10 * step, 400 + 3 * step)
                page.evaluate("painted()")
            page.wait_for_function(SETTLED)

        moving = page.locator(".graph-world, .react-flow__viewport")
        page.mouse.move(20, 400)
        page.mouse.down()
        page.evaluate("painted()")
        before = moving.get_attribute("style")
        panning = cost_of(page, pan, PAN_FRAMES)
        if moving.get_attribute("style") == before:
            raise RuntimeError(f"the {side} did not pan")
    return {"first paint": first_paint, "a frame of panning": panning}


def run() -> bool:
    print(f"Explorer: times faster than React Flow, by main-thread CPU time (the least of {ROUNDS} runs)")
    met = []
    with bench_page() as url, chromium() as browser:
        for graph, title in GRAPHS.items():
            rounds = [
                [measure(browser, url, side, graph) for side in ("explorer", "baseline")]
                for _ in range(ROUNDS)
            ]
            for what in rounds[0][0]:
                ours, theirs = (Cost(*map(min, *(each[side][what] for each in rounds))) for side in (0, 1))
                label = f"{title}, {what}: {ours.main_thread:.0f} ms against {theirs.main_thread:.0f}"
                met.append(report(label, theirs.main_thread / ours.main_thread, least=TARGET))
                report(
                    f"  by the clock: {ours.elapsed:.0f} ms against {theirs.elapsed:.0f}",
                    theirs.elapsed / ours.elapsed,
                )
    return all(met)
