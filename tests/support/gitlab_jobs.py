"""Runs `reviewbot gitlab` as a pipeline would."""

import json
import shutil
from pathlib import Path

from tests.support.repos import GitRepo, run_reviewbot


def run(pull, *arguments, commit=None, **changed):
    """Run a job in a fresh, shallow clone. The result also has the Code Quality `report`."""
    variables = pull.repository.github.variables(pull) | changed
    checkout, commit = Path(variables["CI_PROJECT_DIR"]), commit or pull.head
    shutil.rmtree(checkout, ignore_errors=True)
    clone = GitRepo.create(checkout)
    clone.git("fetch", "--quiet", "--depth=1", pull.repository.work.path.as_uri(), commit)
    clone.git("switch", "--quiet", "--detach", commit)
    result = run_reviewbot(*(arguments or ["gitlab"]), env=variables | {"CI_COMMIT_SHA": commit})
    report = checkout / "gl-code-quality-report.json"
    result.report = json.loads(report.read_bytes()) if report.exists() else None
    assert not [
        name for name in ("GITLAB_TOKEN", "CI_JOB_TOKEN") if variables[name] and variables[name] in result.output
    ]
    return result
