"""Speed, as ratios measured in one run. Each `bench_*` module has a `run()` that says if it met its targets."""
