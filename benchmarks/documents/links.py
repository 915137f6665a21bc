"""Score the exact links from real projects' docs against the model-labelled ones in links.tsv.

    python benchmarks/documents/links.py CLONES                        # scores
    python benchmarks/documents/links.py CLONES --draw 34 OWNER+NAME   # prints a sample to label

CLONES holds a clone of each project, in a folder named OWNER+NAME. A sample is the links with the lowest hashes, so it
is uniform, and stays the same for as long as those links do. Scoring draws it afresh, and fails on an unlabelled link.
"""

import argparse
import csv
import hashlib
from collections import Counter
from itertools import groupby
from pathlib import Path

from reviewbot.config import Settings
from reviewbot.documents import edges
from reviewbot.documents.library import Library
from reviewbot.git.repo import Repository
from reviewbot.index import Index
from reviewbot.resolve.graph.graph import Graph
from reviewbot.resolve.graph.model import Edge

LABELS = Path(__file__).with_name("links.tsv")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--draw", nargs=2, metavar=("COUNT", "PROJECT"))
    arguments = parser.parse_args()
    if arguments.draw:
        count, project = arguments.draw
        for edge, text in sample(arguments.clones / project, "HEAD", int(count)):
            print(place(edge), edge.target, edge.evidence, text, sep="\t")
    else:
        score(arguments.clones)


def score(clones):
    with LABELS.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    counts = Counter()
    for (project, commit), group in groupby(rows, lambda row: (row["project"], row["commit"])):
        labels = {(row["place"], row["target"]): row["label"] for row in group}
        for edge, text in sample(clones / project, commit, len(labels)):
            label = labels.get((place(edge), edge.target), "unlabelled")
            counts[label] += 1
            if label != "right":
                print(label, place(edge), edge.target, text, sep="\t")
    print(f"{counts['right']} of {counts.total()} right")
    raise SystemExit(counts["unlabelled"] > 0)


def sample(clone, commit, count):
    with Repository.open(clone) as repo, Index(repo, Settings()) as index:
        snapshot = repo.snapshot(commit)
        library = Library(index, Graph(index.files(snapshot)), snapshot)
        links = [row for row in edges.export(library) if isinstance(row, Edge) and row.type == "MENTIONS"]
        print(f"{clone.name} at {snapshot.commit[:12]}: {len(links):,} links in {len(library.documents)} documents")
        links.sort(key=lambda edge: hashlib.sha256(place(edge).encode()).digest())
        return [(edge, library.line(edge.path, edge.line)) for edge in links[:count]]


def place(edge):
    return f"{edge.path}:{edge.line}:{edge.column}"


if __name__ == "__main__":
    main()
