"""Speed, as ratios measured in one run. Each `bench_*` module's `run()` says if it met its targets."""
