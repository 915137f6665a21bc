"""Count the stale lines of docs that a review finds, on real renaming commits whose edits to the docs are reverted.

    python benchmarks/documents/renames.py CLONES [--set first] [--lines]
    python benchmarks/documents/renames.py CLONES --find OWNER+NAME    # prints candidates, newest first

CLONES holds a clone of each project, in a folder named OWNER+NAME. The truth comes from git alone: the lines of docs
that the commit deleted or rewrote, and that hold an old name as a word. Changelogs are no part of it.
"""

import argparse
import csv
import os
import re
import subprocess
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from unidiff import PatchSet

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.git.repo import Repository

CASES = Path(__file__).with_name("renames.tsv")
DOCUMENT = re.compile(r"\.(?:mdx?|rst)$|^docs/.*\.txt$")
CHANGELOG = re.compile(r"change|news|release|history", re.IGNORECASE)
EXAMPLE_OR_TEST = re.compile(r"\b(?:examples?|tests?|testing|__tests__)/")
DEFINITION = re.compile(r"\b(?:def|class|function|func(?: \([^)]*\))?|type|interface|fn) (\w{4,})")
IDENTITY = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--set", default="third")
    parser.add_argument("--lines", action="store_true", help="print the lines missed, and those named besides")
    parser.add_argument("--find", metavar="PROJECT")
    arguments = parser.parse_args()
    if arguments.find:
        find(arguments.clones / arguments.find)
    else:
        score(arguments)


def score(arguments):
    with CASES.open(newline="") as file:
        cases = [case for case in csv.DictReader(file, delimiter="\t") if case["set"] == arguments.set]
    total = Counter()
    for case in cases:
        clone, commit = arguments.clones / case["project"], case["commit"]
        mended = mended_lines(clone, commit)
        truth = {place: text for place, text in mended.items() if words(text) & set(case["old names"].split())}
        named = stale_lines(clone, commit)
        counts = {
            "stale": len(truth),
            "named": len(truth.keys() & named),
            "named and mended, without an old name": len(named.keys() & mended.keys() - truth.keys()),
            "named but not mended": len(named.keys() - mended.keys()),
        }
        total.update(counts)
        print(case["project"], commit, case["old names"], *counts.values(), sep="\t")
        for label, lines, others in (("missed", truth, named), ("besides", named, mended)) if arguments.lines else ():
            for path, line in sorted(lines.keys() - others.keys()):
                print(f"  {label} {path}:{line}: {lines[path, line][:150]}")
    print(*(f"{name}: {count}" for name, count in total.items()), sep="\n")


def mended_lines(clone, commit):
    return {
        (file.source_file[2:], line.source_line_no): line.value.strip()
        for file in patch(clone, commit)
        if DOCUMENT.search(file.path) and not CHANGELOG.search(file.path)
        for hunk in file
        for line in hunk
        if line.is_removed
    }


def stale_lines(clone, commit):
    documents = list(
        filter(DOCUMENT.search, git(clone, "diff", "--name-only", "--no-renames", "-z", f"{commit}^!").split("\0"))
    )
    with TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": f"{folder}/index"}
        git(clone, "read-tree", commit, **index)
        git(clone, "restore", "--staged", f"--source={commit}^", "--", *documents, **index)
        tree = git(clone, "write-tree", **index).strip()
    head = git(clone, *IDENTITY, "commit-tree", tree, "-p", f"{commit}^", "-m", "Put the docs back").strip()
    with Repository.open(clone) as repo:
        review = pipeline.review(repo, f"{commit}^", head, Settings(embeddings=False))
    return {(mention.path, mention.line): mention.text for mention in review.mentions if mention.stale}


def find(clone):
    """Print the commits that replace one defined name with another, both in the code and on some line of the docs."""
    log = ["log", "--no-merges", "--format=%x00%h %s", "--abbrev=12", "--full-diff", "-p", "--unified=0"]
    for entry in git(clone, *log, "--", "*.md", "*.mdx", "*.rst").split("\n\0"):
        lines = {(sign, is_document): set() for sign in "-+" for is_document in (True, False)}
        for file in entry.split("\ndiff --git ")[1:]:
            header, *body = file.split("\n")
            for line in () if CHANGELOG.search(header) or EXAMPLE_OR_TEST.search(header) else body:
                lines.get((line[:1], bool(DOCUMENT.search(header))), set()).add(line[1:])
        old, new = (set(DEFINITION.findall("\n".join(lines[sign, False]))) for sign in "-+")
        names = {
            name
            for line in lines["-", True]
            for name in words(line) & (old - new)
            if any(line.replace(name, other) in lines["+", True] for other in new - old)
        }
        if names:
            commit, _, subject = entry.lstrip("\0").partition("\n")[0].partition(" ")
            print(clone.name, commit, " ".join(sorted(names)), subject, sep="\t")


def patch(clone, commit):
    return PatchSet(git(clone, "show", "--format=", "--unified=0", "--find-renames", commit))


def words(text):
    return set(re.findall(r"\w+", text))


def git(clone, *arguments, **environment):
    done = subprocess.run(
        ["git", "-C", clone, *arguments], env=os.environ | environment, capture_output=True, check=True
    )
    return done.stdout.decode(errors="replace")


if __name__ == "__main__":
    main()
