"""Compare the tests that reviewbot names for a function with those that really run it.

    cd REPO && pytest --cov=src --cov-context=test
    python benchmarks/tests_reached.py REPO

Every function outside the tests whose body some test runs is taken in turn as the one that changed.
"""

import argparse
import sqlite3
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.index import Index
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.diff.edits import FUNCTIONS, is_local
from reviewbot.reviewing.tests_reached.walk import reach


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path)
    parser.add_argument("--misses", type=int, default=0, help="list the functions with the most tests missed")
    arguments = parser.parse_args()
    with Repository.open(arguments.repo) as repo, Index(repo, Settings()) as index:
        graph = Graph(index.files(repo.snapshot(None)))
        ran = tests_by_line(repo.root)
        suite = {test.id for source in graph.resolver.sources(graph.files.sources) for test in tests_in(source)}
        rows = list(covering_and_named_tests(graph, ran, suite))
    shares = [len(covering & named) / len(covering) for _, covering, named in rows]
    print(f"{len(rows)} functions, {len(suite)} tests")
    print(f"covering tests named: mean {fmean(shares):.1%}; all of them for {fmean(s == 1 for s in shares):.1%}")
    for name, column in (("selected", 2), ("covering", 1)):
        sizes = [len(row[column]) / len(suite) for row in rows]
        print(f"suite {name}: mean {fmean(sizes):.1%}, median {median(sizes):.1%}")
    for function, covering, named in sorted(rows, key=lambda row: len(row[1] & row[2]) / len(row[1]))[
        : arguments.misses
    ]:
        print(function.id, f"{len(covering & named)}/{len(covering)}", min(covering - named, default=""))


def tests_in(source):
    return [definition for definition in source.definitions if definition.is_test]


def tests_by_line(root):
    """Read which tests ran each line from coverage.py's database. A test's parameters and phases count as one."""
    query = """select distinct path, context, {} join file on file.id = file_id
               join context on context.id = context_id where context != ''"""
    database, ran = sqlite3.connect(root / ".coverage"), defaultdict(set)
    rows = [(path, context, [line]) for path, context, line in database.execute(query.format("tono from arc"))]
    rows += [
        (path, context, [line for line in range(len(bits) * 8) if bits[line // 8] >> line % 8 & 1])
        for path, context, bits in database.execute(query.format("numbits from line_bits"))
    ]
    for path, context, lines in rows:
        file, *names = context.rpartition("|")[0].partition("[")[0].split("::")
        path = (root / path).relative_to(root).as_posix()
        for line in lines:
            ran[path, line].add(f"{file}::{'.'.join(names)}")
    return ran


def covering_and_named_tests(graph, ran, suite):
    for source in graph.resolver.sources({path for path, _ in ran}):
        text = graph.files.read(source.path).encode()
        for definition in () if source.language.is_test_file(source.path) else source.definitions:
            if definition.kind in FUNCTIONS and definition.is_symbol and not is_local(definition):
                first = max(text.count(b"\n", 0, definition.data.body_start) + 1, definition.data.line + 1)
                lines = range(first, definition.data.end_line + 1)
                if covering := {test for line in lines for test in ran.get((source.path, line), ())} & suite:
                    yield (
                        definition,
                        covering,
                        {test.id for test in reach(graph, {definition.id: [definition]}, None).tests},
                    )


if __name__ == "__main__":
    main()
