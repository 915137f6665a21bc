"""What each ranking signal is worth, on the `rank` cases of the history yardstick.

    python benchmarks/ranking.py --clones DIR

Each case is analysed once and then ordered in several ways. The scoring is the yardstick's own.
"""

import argparse
import sys
import tempfile
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from msgspec.structs import replace

from reviewbot.config import Settings
from reviewbot.git.diff import changed_files
from reviewbot.git.repo import Repository
from reviewbot.index import Index
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.analysis import analyse
from reviewbot.reviewing.rank.documents import Documents
from reviewbot.reviewing.rank.embeddings import Embedder
from reviewbot.reviewing.rank.model_files import get_model
from reviewbot.reviewing.rank.plain import plain_top
from reviewbot.reviewing.rank.score import WEIGHTS, Weights, ordered, worth_embedding
from reviewbot.reviewing.rank.signals import add_meaning, measure

history = sys.modules["history"] = ModuleType("history")
history.__file__ = str(Path(__file__).with_name("yardsticks") / "history")
SourceFileLoader("history", history.__file__).exec_module(history)

NOTHING = Weights(*[0.0] * len(WEIGHTS))
BM25 = NOTHING._replace(diff_words=WEIGHTS.diff_words, edit_words=WEIGHTS.edit_words)
VARIANTS = {
    "Graph with BM25": BM25,
    "Graph with embeddings": NOTHING._replace(meaning=1.0),
    "Graph with BM25 and embeddings": BM25._replace(meaning=WEIGHTS.meaning),
    **{f"Everything but `{name}`": WEIGHTS._replace(**{name: 0.0}) for name, own in WEIGHTS._asdict().items() if own},
    "Everything": WEIGHTS,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, required=True)
    arguments = parser.parse_args()
    rows = {"Repository-wide top-k, no graph": [], **{name: [] for name in VARIANTS}}
    for case, candidates, top in measured_cases(arguments.clones):
        rows["Repository-wide top-k, no graph"].append(scored(case, top))
        for name, weights in VARIANTS.items():
            rows[name].append(scored(case, [(one.path, one.line, one.caller) for one in ordered(candidates, weights)]))
    print("| Order | recall@5 | recall@10 | MRR |\n| --- | --: | --: | --: |")
    show("Our findings, shuffled", map(history.own_shuffled, rows["Everything"]))
    for name, results in rows.items():
        show(name, map(history.ranked, results))


def measured_cases(clones):
    folder = Path(history.__file__).with_name("history-cases")
    cases = history.load_cases(argparse.Namespace(cases=folder, kind="rank", language=None, only=None, limit=None))
    with tempfile.TemporaryDirectory() as scratch:
        settings = replace(Settings(), cache_dir=f"{scratch}/cache")
        repos = history.borrow(cases, clones, Path(scratch))
        for case in cases:
            head = history.build_head(repos[case["repo"]], case)
            with Repository.open(repos[case["repo"]]) as repo, Index(repo, settings) as index:
                yield case, *measure_case(index, repo.snapshot(case["base"]), repo.snapshot(head))


def measure_case(index, before, after):
    changed = changed_files(before, after)
    base, head = Graph(index.files(before)), Graph(index.files(after))
    analysis = analyse(base, head, changed, index.settings)
    documents = Documents(base.files, head.files, changed)
    candidates = measure(analysis.findings, analysis.changes, documents)
    add_meaning(worth_embedding(candidates), documents, Embedder(get_model(index.settings.embedding_model)))
    top = plain_top(head, documents.whole_diff(), {change.symbol for change in analysis.changes}, 100)
    return candidates, [(one.path, one.data.line, one.id) for one in top]


def scored(case, places):
    return history.Review(case, [history.Finding("affected", *place, "", False) for place in places], 0.0)


def show(name, figures):
    print(f"| {name} | " + " | ".join(f"{value:.2f}" for value in history.means(figures).values()) + " |")


if __name__ == "__main__":
    main()
