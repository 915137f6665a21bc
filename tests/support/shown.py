"""What a review of a repository's working tree would put before a reader."""

import json

from tests.support.repos import run_reviewbot


def shown(repo, base, head):
    """Commit some files, write others over them, and return the paths of the findings that are inline."""
    repo.commit(base)
    repo.write(head)
    return sorted({finding["path"] for finding in local_report(repo)["findings"] if finding["inline"]})


def local_report(repo):
    return json.loads(run_reviewbot("local", "--repo", repo.path, "--format", "json").stdout)


def copies(pattern, text):
    """Return three files that hold one text."""
    return {pattern.format(number): text for number in range(3)}
