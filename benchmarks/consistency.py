"""Whether the quick ways to an answer agree with the slow ones, on the repositories of the `edges` yardstick.

    python benchmarks/consistency.py --clones DIR [--only NAME] [--symbols N] [--commits N]

callers   Each symbol's callers, found on demand and in a shuffled order, are exactly the export's CALLS edges to it.
reviews   Each of the latest commits gets the same review from a warm cache as from an empty one.
graph     The stored graph, brought through those commits one by one, equals a fresh export.

DIR holds each repository as `owner+name` or `owner+name/repo`. Exit status: 0 all agree, 1 something differs.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import msgspec

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.queries.exporting import whole
from reviewbot.queries.walks import callers
from reviewbot.queries.workspace import Workspace
from reviewbot.resolve.graph.model import Edge, SymbolNode

COMMITS = {
    "pallets+flask": "ab81496641",
    "scrapy+scrapy": "b1f9e56693",
    "honojs+hono": "1e629125d4",
    "alan2207+bulletproof-react": "1deca0be2f",
    "gin-gonic+gin": "75ccf94d60",
    "spf13+cobra": "e94f6d0dd9",
    "google+gson": "828a97be0f",
    "BurntSushi+ripgrep": "4649aa9700",
}
SHOWN = 5
CODE = ("*.py", "*.ts", "*.tsx", "*.go", "*.java", "*.rs")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--clones", type=Path, required=True)
    parser.add_argument("--only", nargs="+", default=[""], metavar="NAME", help="parts of repositories' names")
    parser.add_argument("--symbols", type=int, help="ask about a seeded sample of so many, instead of all")
    parser.add_argument("--commits", type=int, default=5, help="how many commits that change code to go through")
    arguments = parser.parse_args()
    faults = 0
    for name in (name for name in COMMITS if any(part in name for part in arguments.only)):
        place, started = arguments.clones / name, time.process_time()
        with (
            Repository.open(place / "repo" if (place / "repo").is_dir() else place) as repo,
            tempfile.TemporaryDirectory() as folder,
        ):
            settings = Settings(cache_dir=f"{folder}/warm", data_dir=f"{folder}/data", embeddings=False)
            tip = repo.resolve(COMMITS[name])
            commits = repo.run("rev-list", "--first-parent", f"-{arguments.commits}", tip, "--", *CODE).decode().split()
            with Workspace(repo, settings) as workspace:
                view = workspace.view(tip)
                exported = Counter(whole(view, view.graph))
            faults += report(name, *check_callers(repo, settings, tip, exported, arguments.symbols))
            faults += report(name, *check_reviews(repo, settings, commits))
            faults += report(name, *check_graph(repo, settings, [f"{commits[-1]}^", *reversed(commits), tip], exported))
        print(
            f"{name}: {time.process_time() - started:.0f} s of own CPU, load average {os.getloadavg()[0]:.1f}",
            flush=True,
        )
    sys.exit(1 if faults else 0)


def check_callers(repo, settings, tip, exported, most):
    wanted = defaultdict(set)
    for row in exported:
        if isinstance(row, Edge) and row.type == "CALLS":
            wanted[row.target].add(essence(row))
    symbols = sorted(row.id for row in exported if isinstance(row, SymbolNode) and row.kind != "section")
    chosen, faults = random.Random(0).sample(symbols, min(most or len(symbols), len(symbols))), []
    with Workspace(repo, settings) as workspace:
        view = workspace.view(tip)
        for symbol in chosen:
            found = set(map(essence, callers(view, symbol, limit=1 << 30).edges))
            faults += [
                f"{symbol}: only {'found' if one in found else 'exported'}: {one}"
                for one in sorted(found ^ wanted[symbol])
            ]
    return (
        f"callers of {len(chosen):,} of {len(symbols):,} symbols, {sum(len(wanted[one]) for one in chosen):,} edges",
        faults,
    )


def check_reviews(repo, settings, commits):
    faults, findings = [], 0
    for commit in commits:
        empty = msgspec.structs.replace(settings, cache_dir=f"{settings.cache_dir}-{commit}")
        warm, cold = (
            msgspec.to_builtins(pipeline.review(repo, f"{commit}^", commit, one)) for one in (settings, empty)
        )
        faults += [f"{commit[:10]}: `{field}` differs" for field in warm if warm[field] != cold[field]]
        findings += len(cold["findings"])
    return f"reviews of {len(commits)} commits, {findings:,} findings", faults


def check_graph(repo, settings, commits, exported):
    resolved = []
    for commit in commits:
        with Workspace(repo, settings) as workspace:
            graph = workspace.view(commit).stored
            resolved.append(graph.resolved)
            rows = Counter(graph.everything()) if len(resolved) == len(commits) else Counter()
    faults = [f"only stored: {row}" for row in rows - exported] + [f"only exported: {row}" for row in exported - rows]
    return f"graph of {exported.total():,} rows, files resolved at each step {resolved}", faults


def essence(edge):
    return edge.source, edge.path, edge.line, edge.column, edge.target_line, edge.confidence, edge.evidence


def report(name, what, faults):
    print(f"{name}: {what}: {len(faults):,} differ", *(f"  {one}" for one in faults[:SHOWN]), sep="\n", flush=True)
    return len(faults)


if __name__ == "__main__":
    main()
