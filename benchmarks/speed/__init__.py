"""Time reviewbot beside its peers. `python -m benchmarks.speed --help` says how."""
