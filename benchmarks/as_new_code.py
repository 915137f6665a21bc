"""Review each clone's whole tree as new code, and print every `breaks`, to be read.

    python -m benchmarks.as_new_code CLONE...

Code that was released has few real breaks, so this finds false ones far sooner than a replay of merges does. The base
is empty, so no fault is excused by a precedent there.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from tests.support.repos import GitRepo

_SHOWN_OF_A_KIND = 2


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path, nargs="+")
    for clone in parser.parse_args().clones:
        with tempfile.TemporaryDirectory() as scratch:
            review = as_new_code(GitRepo(clone.resolve()), Path(scratch))
        by_reason = defaultdict(list)
        for finding in review.findings:
            if finding.verdict == "breaks":
                by_reason[finding.reason].append(finding)
        print(f"{clone}: {sum(map(len, by_reason.values()))} breaks", flush=True)
        for reason, findings in by_reason.items():
            for finding in findings[:_SHOWN_OF_A_KIND]:
                print(f"  {finding.path}:{finding.line} {reason} ({len(findings)} alike)\n      {finding.code[:150]}")
        for gap in review.gaps:
            if "bug in reviewbot" in gap.reason:
                print(f"  {gap.path}: {gap.reason}")


def as_new_code(clone, scratch):
    repo = GitRepo.create(scratch / "repo")
    objects = clone.git("rev-parse", "--path-format=absolute", "--git-path", "objects").strip()
    (repo.path / ".git/objects/info/alternates").write_text(objects + "\n")
    base, tree = repo.commit(), clone.git("rev-parse", "HEAD^{tree}").strip()
    head = repo.git("commit-tree", "-p", base, "-m", "Everything", tree).strip()
    settings = Settings(embeddings=False, llm=False, upgrades=False, hops=1, cache_dir=str(scratch / "cache"))
    with Repository.open(repo.path) as opened:
        return pipeline.review(opened, base, head, settings)


main()
