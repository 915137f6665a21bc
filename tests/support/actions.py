"""A stand-in for the Actions runner: a job's checkout and event, its log commands, and a composite action's steps."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

import yaml

from reviewbot.hosts.fetch import basic_credentials
from tests.support.fake_github.markup import live_text
from tests.support.repos import GitRepo, run_reviewbot

PROJECT = Path(__file__).parents[2]
_COMMAND = re.compile(r"\s*::(?P<name>[\w-]+) ?(?P<properties>.*?)::(?P<text>.*)")


@dataclass
class Result:
    status: int
    log: str
    outputs: dict
    summary: str
    commands: list = field(default_factory=list)
    """Each log command that the runner would obey, as (name, properties, text)."""

    @property
    def annotations(self):
        return [(name, given["file"], int(given["line"])) for name, given, _ in self.commands if "file" in given]


class Job:
    """A fresh machine. Its paths are those of the job before it, as on GitHub's own runners."""

    def __init__(self, github, repository, event_name, event, *, token=None):
        self.github = github
        self.repository = repository
        self.event = event
        self.token = token or github.issue_token()
        self.machine = github.folder.parent / "runner"
        shutil.rmtree(self.machine, ignore_errors=True)
        self.workspace, self.temp = self.machine / "work space", self.machine / "temp"
        self.workspace.mkdir(parents=True)
        self.temp.mkdir()
        (self.temp / "event.json").write_text(json.dumps(event))
        self.environment = github.environment() | {
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_REPOSITORY": repository.name,
            "GITHUB_WORKSPACE": str(self.workspace),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "RUNNER_TEMP": str(self.temp),
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "X64",
        }

    @classmethod
    def for_pull(cls, pull, *, token=None, checkout=True, persist_credentials=False):
        repository = pull.repository
        event = {"action": "synchronize", "pull_request": pull.json(), "repository": repository.json()}
        event |= {"before": pull.heads[-2]} if len(pull.heads) > 1 else {}
        job = cls(repository.github, repository, "pull_request", event, token=token)
        if checkout:
            job.check_out(pull.test_merge(), f"pull/{pull.number}/merge", persist_credentials)
        return job

    def check_out(self, commit, ref, persist_credentials):
        """As actions/checkout does: one commit, over HTTP."""
        clone, key = GitRepo.create(self.workspace), f"http.{self.github.server_url}/.extraheader"
        clone.git("remote", "add", "origin", f"{self.github.server_url}/{self.repository.name}.git")
        clone.git("config", key, f"AUTHORIZATION: basic {basic_credentials(self.github.issue_token().value)}")
        clone.git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", f"+{commit}:refs/remotes/{ref}")
        clone.git("switch", "--quiet", "--detach", commit)
        if not persist_credentials:
            clone.git("config", "--unset", key)

    def run(self, **variables):
        """`reviewbot action`, in this process."""
        done = run_reviewbot("action", env=self.environment | {"GITHUB_TOKEN": self.token.value} | variables)
        return self._result(done.exit_code, done.stdout + done.stderr, self._take_outputs())

    def run_action(self, cache, **inputs):
        """The steps of action.yml. `cache` is a folder that stands for the Actions cache."""
        action = yaml.safe_load((PROJECT / "action.yml").read_text())
        context = {
            "github": {
                "token": self.token.value,
                "event": self.event,
                "event_name": self.environment["GITHUB_EVENT_NAME"],
                "sha": self.event.get("after", ""),
            },
            "runner": {"temp": str(self.temp)},
            "steps": {},
        }
        context["inputs"] = {
            name: _expand(spec["default"], context) for name, spec in action["inputs"].items()
        } | inputs
        status, log = 0, ""
        for step in action["runs"]["steps"]:
            condition = step.get("if", "true")
            if (status and "cancelled()" not in condition) or not _evaluate(condition, context):
                continue
            if "uses" in step:
                given = {name: _expand(value, context) for name, value in step["with"].items()}
                outputs = STAND_INS[step["uses"].partition("@")[0]](given, cache)
            else:
                done = self.shell(step, context)
                status, log, outputs = status or done.returncode, log + done.stdout, self._take_outputs()
            context["steps"][step.get("id")] = {"outputs": outputs}
        self.steps = context["steps"]
        return self._result(
            status, log, {name: _expand(spec["value"], context) for name, spec in action["outputs"].items()}
        )

    def shell(self, step, context):
        assert step["shell"] == "bash"
        assert "${{" not in step["run"], "A value pasted into a script can inject commands."
        variables = {name: _expand(value, context) for name, value in step.get("env", {}).items()}
        return subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace,
            env=os.environ | self.environment | {"GITHUB_ACTION_PATH": str(PROJECT)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def _take_outputs(self):
        return dict(line.split("=", 1) for line in _take(self.temp / "output").splitlines())

    def _result(self, status, log, outputs):
        result = Result(status, log, outputs, _take(self.temp / "summary"))
        for match in filter(None, map(_COMMAND.fullmatch, re.split("[\r\n]", log))):
            pairs = (pair.split("=", 1) for pair in match["properties"].split(",") if pair)
            result.commands.append(
                (match["name"], {key: unquote(value) for key, value in pairs}, unquote(match["text"]))
            )
        names = [name for name, _, _ in result.commands]
        assert all(name in ("error", "warning", "notice") and names.count(name) <= 10 for name in names), log
        assert all("title" in given for _, given, _ in result.commands), f"An injected command: {log}"
        assert "##[" not in log
        assert len(result.summary.encode()) <= 2**20
        assert live_text(result.summary, self.github.server_url) == []
        self._check_for_secrets(log)
        return result

    def _check_for_secrets(self, log):
        installed = self.temp / "reviewbot" / "environment"
        files = [file for file in self.machine.rglob("*") if installed not in file.parents and file.is_file()]
        everything = b"".join(file.read_bytes() for file in files) + log.encode()
        assert self.token.value.encode() not in everything
        assert basic_credentials(self.token.value).encode() not in everything


def _take(file):
    text = file.read_text("utf-8") if file.exists() else ""
    file.unlink(missing_ok=True)
    return text


def _expand(value, context):
    def shown(result):
        return json.dumps(result) if isinstance(result, bool) else str(result)

    return re.sub(r"\$\{\{(.*?)\}\}", lambda match: shown(_evaluate(match[1], context)), shown(value))


def _evaluate(expression, context):
    """As much of the expression language as action.yml uses. `&&` and `||` give an operand, as Python's do."""

    def translate(match):
        word = match[0]
        fixed = {"&&": " and ", "||": " or ", "!cancelled()": "True", "true": "True"}
        if word in fixed or word.startswith("'"):
            return fixed.get(word, word)
        value = context
        for name in word.split("."):
            value = value.get(name, "") if isinstance(value, dict) else ""
        return repr(value)

    return eval(re.sub(r"'[^']*'|&&|\|\||!cancelled\(\)|[a-z][\w.-]*", translate, expression.strip()))


def _set_up_python(given, cache):
    assert given["update-environment"] == "false", "The job's own Python must stay as it is."
    return {"python-path": sys._base_executable}


def restore(given, cache):
    prefix = given.get("restore-keys")
    near = sorted(cache.glob(f"{prefix}*"), key=os.path.getctime) if prefix else []
    found = cache / given["key"] if (cache / given["key"]).exists() else near[-1] if near else None
    if found is None:
        return {"cache-primary-key": given["key"]}
    shutil.copytree(found, given["path"], symlinks=True)
    hit = json.dumps(found.name == given["key"])
    return {"cache-hit": hit, "cache-primary-key": given["key"], "cache-matched-key": found.name}


def _save(given, cache):
    assert len(given["key"]) <= 512
    shutil.copytree(given["path"], cache / given["key"], symlinks=True)
    return {}


STAND_INS = {"actions/setup-python": _set_up_python, "actions/cache/restore": restore, "actions/cache/save": _save}
