"""The bundled example, read by the real engine into a store that lasts as long as the demo."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from headwater.ingest.scan import scan
from headwater.store import Store

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the examples inside the package; a checkout has them at its top.
EXAMPLES = _PACKAGE / "examples" if (_PACKAGE / "examples").is_dir() else _PACKAGE.parents[1] / "examples"


@contextmanager
def demo_store() -> Iterator[Store]:
    with TemporaryDirectory(prefix="headwater-demo-") as folder, Store(Path(folder, "demo.db")) as store:
        read_examples(store)
        yield store


def read_examples(store: Store) -> None:
    scan(store, [str(EXAMPLES / "warehouse")], connection="warehouse", dialect="postgres", author="demo")
