"""How each tool is run. It indexes the base, and then answers for the change that is checked out."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.speed.measure import measure, megabytes

_NO_NETWORK_OR_DAEMON = {
    "DO_NOT_TRACK": "1",
    "CODEGRAPH_TELEMETRY": "0",
    "CODEGRAPH_NO_UPDATE_CHECK": "1",
    "CODEGRAPH_NO_DOWNLOAD": "1",
    "CODEGRAPH_NO_DAEMON": "1",
}
_VARIABLES_THAT_ALTER_TIMING = ("REVIEWBOT_", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")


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
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(_VARIABLES_THAT_ALTER_TIMING)
        } | _NO_NETWORK_OR_DAEMON

    @classmethod
    def program(cls):
        return shutil.which(cls.name, path=os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)]))

    @classmethod
    def version(cls):
        return subprocess.check_output(
            [cls.program(), "--version"], text=True, env=os.environ | _NO_NETWORK_OR_DAEMON
        ).split()[-1]

    def index(self):
        """Index the base from nothing, and keep the result for `warm`."""
        self.subject.repo.switch("main")
        shutil.rmtree(self._saved, ignore_errors=True)
        self.state.mkdir(exist_ok=True)
        return self._measure_and_clean_up(self._index, keep=True)

    def warm(self, change):
        """Review a head that was never seen, with the base already indexed."""
        self.subject.repo.switch(change.branch)
        shutil.copytree(self._saved, self.state)
        return self._measure_and_clean_up(lambda: self._review(change))

    def run(self, *arguments, read_output=True):
        return measure(
            [self.program(), *arguments], self.root, env=self.env, statuses=self.statuses, read_output=read_output
        )

    def _measure_and_clean_up(self, work, *, keep=False):
        """Run `work`, and then remove the tool's index, so that no other tool reads it."""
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
        return self._measure_and_clean_up(lambda: self._review(change))

    def export(self):
        self.subject.repo.switch("main")
        return self._measure_and_clean_up(lambda: self.run("export", "--ref", "main", read_output=False)[0])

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
    """ty keeps no index, so the base's errors are its cache, and a review is a check of the head."""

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
    """codegraph takes no diff. It is asked about one symbol even where 50 changed, which understates its time."""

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
