"""`python -m bench [NAME...]` runs the named benchmarks, or all of them."""

import importlib
import sys
from pathlib import Path

available = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
chosen = sys.argv[1:] or available
if unknown := set(chosen) - set(available):
    sys.exit(f"No benchmark {', '.join(sorted(unknown))}. There are: {', '.join(available)}.")
results = [importlib.import_module(f"bench.bench_{name}").run() for name in chosen]
sys.exit(0 if all(results) else 1)
