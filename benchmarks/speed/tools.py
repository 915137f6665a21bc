"""How each tool is run. It indexes the base, and then answers for the change that is checked out."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.speed.measure import measure, megabytes

_QUIET = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
_SKEWING = ("REVIEWBOT_", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")


class Tool:
    name = ""
    state_name = ""
    """The folder in the repository where it keeps its index."""
    statuses = (0,)
    python_only = False

    def __init__(self, subject):
        self.subject = subject
        self.root = subject.repo.path
        self.state = self.root / self.state_name
        self._saved = self.root.with_name(f"{self.root.name}.{self.name}.indexed")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_SKEWING)} | _QUIET

    @classmethod
    def program(cls):
        return shutil.which(cls.name, path=os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)]))

    @classmethod
    def version(cls):
        return subprocess.check_output([cls.program(), "--version"], text=True, env=os.environ | _QUIET).split()[-1]

    def index(self):
        """Index the base from nothing, and keep the result for `warm`."""
        self.subject.repo.switch("main")
        shutil.rmtree(self._saved, ignore_errors=True)
        self.state.mkdir(exist_ok=True)
        return self._finished(self._index, keep=True)

    def warm(self, change):
        """The base is indexed, and the head has never been seen."""
        self.subject.repo.switch(change.branch)
        shutil.copytree(self._saved, self.state)
        return self._finished(lambda: self._review(change))

    def run(self, *arguments, reads=True):
        return measure([self.program(), *arguments], self.root, env=self.env, statuses=self.statuses, reads=reads)

    def _finished(self, work, *, keep=False):
        """No tool's index is left where another would see it."""
        try:
            cost = work()._replace(cache=megabytes(self.state))
            if keep:
                self.state.rename(self._saved)
            return cost
        finally:
            shutil.rmtree(self.state, ignore_errors=True)


class Reviewbot(Tool):
    name = "reviewbot"
    state_name = ".git/reviewbot-cache"

    def __init__(self, subject):
        super().__init__(subject)
        nowhere = str(self.root / ".git/absent")
        self.env |= {"REVIEWBOT_CACHE_DIR": str(self.state), "REVIEWBOT_DATA_DIR": nowhere}
        self.env |= {"REVIEWBOT_USER_CONFIG": os.devnull}

    def cold(self, change):
        self.subject.repo.switch(change.branch)
        return self._finished(lambda: self._review(change))

    def export(self):
        self.subject.repo.switch("main")
        return self._finished(lambda: self.run("export", "--ref", "main", reads=False)[0])

    def _index(self):
        return self.run("index")[0]

    def _review(self, change):
        cost, output = self.run("local", "--base", "main", "--format", "json")
        report = json.loads(output)
        breaks = sum(finding["verdict"] == "breaks" for finding in report["findings"])
        if breaks != change.breaks or not report["findings"] or report["notices"]:
            sys.exit(f"{self.subject.name}, {change.branch}: {breaks} breaks, not {change.breaks}. {report['notices']}")
        return cost


class Ty(Tool):
    """It keeps no index, so the base's errors are its cache, and a review is a check of the head."""

    name = "ty"
    state_name = ".git/ty-errors"
    statuses = (0, 1)
    python_only = True

    def _index(self):
        cost, errors = self.run("check", "--output-format", "concise", ".")
        (self.state / "errors.txt").write_bytes(errors)
        return cost

    def _review(self, change):
        return self._index()


class Codegraph(Tool):
    """It takes no diff. It is asked about one symbol even where 50 changed, which flatters it."""

    name = "codegraph"
    state_name = ".codegraph"

    def _index(self):
        return self.run("init", "-y")[0]

    def _review(self, change):
        return self.run("sync")[0].then(self.run("impact", change.symbol)[0])


class CodeReviewGraph(Tool):
    name = "code-review-graph"
    state_name = ".code-review-graph"

    def _index(self):
        return self.run("build")[0]

    def _review(self, change):
        return self.run("update", "--base", "main", "--brief")[0]


PEERS = (Ty, Codegraph, CodeReviewGraph)
