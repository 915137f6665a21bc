"""Time the queries on a large repository.

    python benchmarks/queries.py REPO --edit FILE [--edit FILE ...]

It works in a clone of its own, with an empty cache. Each FILE in turn gains a function at its top, which moves all
its other lines. Then come 100 two-hop context queries, from seeded random symbols, of mixed directions and types.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.queries.stored.build import stored_graph
from reviewbot.queries.walks import context
from reviewbot.queries.workspace import Workspace

QUERY = "select count(*) from edges where type = 'CALLS'"
TYPES = [(), (), ("CALLS",), ("CALLS", "REFERENCES"), ("INHERITS", "OVERRIDES", "CONTAINS")]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--edit", action="append", default=[], metavar="FILE", help="a Python file of the repository")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "repo")
        os.environ.update(REVIEWBOT_CACHE_DIR=f"{folder}/cache", REVIEWBOT_DATA_DIR=f"{folder}/data")
        subprocess.run(["git", "clone", "--quiet", "--shared", arguments.repo, clone], check=True)
        first = time_sql(clone, "first sql")
        # Until git has refreshed the index of a new clone, it reads every file to learn whether it was edited.
        subprocess.run(["git", "-C", clone, "status"], check=True, capture_output=True)
        time_sql(clone, "again", first)
        for file in arguments.edit:
            (clone / file).write_bytes(b"def newly_added():\n    return len([])\n\n\n" + (clone / file).read_bytes())
            time_sql(clone, f"after an edit to {file}", first)
        time_context_queries(clone)
    print(f"load average {os.getloadavg()[0]:.1f}")


def time_sql(clone, label, first=None):
    started, used = time.perf_counter(), children_seconds()
    subprocess.run(
        [sys.executable, "-P", "-m", "reviewbot", "sql", QUERY, "--repo", clone], check=True, capture_output=True
    )
    wall, cpu = time.perf_counter() - started, children_seconds() - used
    print(
        f"{label}: {wall:.2f} s, {cpu:.2f} s of CPU" + (f"; {wall / first:.1%} of the first" if first else ""),
        flush=True,
    )
    return wall


def time_context_queries(clone):
    with Workspace(Repository.open(clone), Settings()) as workspace:
        view, generator = workspace.view(), random.Random(0)
        ids = [
            symbol
            for (symbol,) in stored_graph(view).rows(
                "SELECT id FROM nodes WHERE kind NOT IN ('section', 'module') ORDER BY 1"
            )
        ]
        print(f"{len(ids):,} symbols of code, {next(stored_graph(view).rows('SELECT count(*) FROM edges'))[0]:,} edges")
        questions = [
            (
                generator.sample(ids, generator.randint(1, 3)),
                generator.choice(TYPES),
                generator.choice(["in", "out", "both"]),
            )
            for _ in range(100)
        ]
        for label, current in (("one snapshot", lambda: view), ("looking for edits each time", workspace.view)):
            times, sizes, used = [], [], time.process_time()
            for seeds, types, direction in questions:
                started = time.perf_counter()
                sizes.append(len(context(current(), seeds, hops=2, types=types, direction=direction).nodes))
                times.append(1000 * (time.perf_counter() - started))
            print(
                f"context, {label}: mean {fmean(times):.1f} ms ({10 * (time.process_time() - used):.1f} of own CPU), "
                f"median {median(times):.1f}, most {max(times):.0f}; mean {fmean(sizes):.0f} nodes"
            )


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
