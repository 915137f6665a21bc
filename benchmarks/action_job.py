"""Time action.yml's shell steps in a cold job, a push and a warm job, against the fake GitHub.

    python -m benchmarks.action_job CLONE COMMIT

COMMIT becomes a pull request against its parent. Setting up Python and moving caches are the runner's work, and are not
timed. CPU time is that of each step's processes.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from tests.support.actions import Job
from tests.support.fake_github import FakeGitHub
from tests.support.repos import GIT_ENV


class TimedJob(Job):
    def shell(self, step, context):
        start, spent = time.monotonic(), _children_seconds()
        done = super().shell(step, context)
        print(f"  {step['name']:<30}{time.monotonic() - start:6.1f} s wall{_children_seconds() - spent:6.1f} s CPU")
        assert done.returncode == 0, done.stdout
        return done


def main(clone, commit):
    os.environ.update(GIT_ENV)
    with tempfile.TemporaryDirectory() as folder, FakeGitHub(folder) as github:
        cache = Path(folder, "actions-cache")
        repository = github.create_repository("acme/project", source=Path(clone).resolve())
        cold, warm = repository.replay(commit), repository.replay(commit)
        print("A pull request with no cache")
        TimedJob.for_pull(cold, checkout=False).run_action(cache)
        # What a pull request saved is not there for a push, or for another pull request.
        for saved in list(cache.glob("reviewbot-graph-*")):
            saved.rename(Path(folder, saved.name))
        print("A push")
        TimedJob(github, repository, "push", {"ref": "refs/heads/main", "after": repository.tip()}).run_action(cache)
        print("A pull request after that push")
        TimedJob.for_pull(warm, checkout=False).run_action(cache)
        for saved in sorted(cache.iterdir()):
            size = sum(file.lstat().st_size for file in saved.rglob("*"))
            print(f"The {saved.name.split('-')[1]} cache holds {size / 1e6:.0f} MB before compression.")


def _children_seconds():
    times = os.times()
    return times.children_user + times.children_system


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
