"""Repositories and pull requests, with what people do to them: push, reply, resolve, merge."""

import subprocess
from contextlib import contextmanager

from tests.support.fake_github.diffs import changed_files
from tests.support.fake_github.markup import suggestion_in
from tests.support.repos import GitRepo


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class FakeRepository:
    def __init__(self, github, name, files, source):
        self.github = github
        self.name = name
        self.id = github.next_id()
        self.private = True
        self.pulls = {}
        self.check_runs = []
        self.roles = {"maintainer": "maintain", "triager": "triage"}
        self.reactions = set()
        self.diffs_time_out = False
        self.work = GitRepo.create(github.folder / name, f"--object-format={github.object_format}")
        self.git = self.work.git
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.git("config", "gc.auto", "0")
        if source:
            self.git("fetch", "--quiet", "--no-tags", str(source), "HEAD")
            self.git("reset", "--quiet", "--hard", "FETCH_HEAD")
        else:
            self.work.commit(files, "Start")
        self.git("switch", "--quiet", "--detach")

    def tip(self, branch="main"):
        return self.git("rev-parse", f"refs/heads/{branch}")

    def push(self, files, branch="main"):
        """Commit on a branch of this repository. The `base.sha` of its pull requests stays behind, as on GitHub."""
        with self.at(self.tip(branch)):
            commit = self.work.commit(files)
        self.git("update-ref", f"refs/heads/{branch}", commit)
        return commit

    def open_pull(self, files, *, base="main", start=None, fork=None, draft=False):
        """A pull request that commits `files` on `start`, by default the base's tip. `fork` is its owner's login."""
        with self.github.lock:
            pull = FakePull(self, len(self.pulls) + 1, base, fork, draft)
            pull.push(files, onto=start or self.tip(base))
            self.pulls[pull.number] = pull
        return pull

    def replay(self, commit):
        """A commit of the source's history as a pull request. `main` goes back to its parent."""
        self.git("update-ref", "refs/heads/main", f"{commit}^")
        pull = FakePull(self, len(self.pulls) + 1, "main", None, False)
        pull.move_to(self.git("rev-parse", commit))
        self.pulls[pull.number] = pull
        return pull

    @contextmanager
    def at(self, commit):
        with self.github.lock:
            self.git("switch", "--quiet", "--detach", commit)
            yield

    def has_commit(self, sha):
        asked = ["git", "-C", self.work.path, "cat-file", "-e", f"{sha}^{{commit}}"]
        return len(sha) in (40, 64) and subprocess.run(asked, capture_output=True).returncode == 0

    def json(self):
        owner, name = self.name.split("/")
        return {
            "id": self.id,
            "name": name,
            "full_name": self.name,
            "owner": user(owner),
            "private": self.private,
            "default_branch": "main",
            "url": f"{self.github.api_url}/repos/{self.name}",
            "clone_url": f"{self.github.server_url}/{self.name}.git",
        }


class FakePull:
    def __init__(self, repository, number, base, fork, draft):
        self.repository = repository
        self.number = number
        self.base = base
        self.base_sha = repository.tip(base)
        self.fork = fork
        self.draft = draft
        self.branch = f"topic-{number}"
        self.state = "open"
        self.labels = []
        self.heads = []
        self.reviews = []
        self.review_comments = []
        self.issue_comments = []
        self.resolved = set()
        self.updates = 0
        """Counts the seconds of `updated_at`."""
        self.stale_json, self.stale_reads = None, 0

    @property
    def head(self):
        return self.heads[-1]

    @property
    def check_runs(self):
        """Those on the present head, oldest first."""
        return [run for run in self.repository.check_runs if run["head_sha"] == self.head]

    def lag(self, reads):
        """The API's next `reads` answers give the pull request as it is now, whatever happens to it meanwhile."""
        self.stale_json, self.stale_reads = self.json(), reads

    def as_read(self):
        self.stale_reads -= 1
        return self.stale_json if self.stale_reads >= 0 else self.json()

    def push(self, files, *, onto=None):
        """Add a commit. With `onto` it is a force-push or a rebase: the one commit replaces all before it."""
        with self.repository.at(onto or self.head):
            commit = self.repository.work.commit(files, f"Push {len(self.heads) + 1} of {self.branch}")
            self.move_to(commit)
        return commit

    def move_to(self, commit):
        self.repository.git("update-ref", f"refs/pull/{self.number}/head", commit)
        self.heads.append(commit)
        for comment in self.review_comments:
            self._follow(comment)

    def test_merge(self):
        """The commit that Actions checks out."""
        with self.repository.at(self.repository.tip(self.base)):
            self.repository.git("merge", "--quiet", "--no-ff", "--no-edit", self.head)
            self.repository.git("update-ref", f"refs/pull/{self.number}/merge", "HEAD")
            return self.repository.git("rev-parse", "HEAD")

    def merge(self):
        self.repository.git("update-ref", f"refs/heads/{self.base}", self.test_merge())
        self.state = "closed"

    def files(self, head=None):
        base = self.repository.tip(self.base) if self.state == "open" else self.base_sha
        merge_base = self.repository.git("merge-base", base, head or self.head)
        return changed_files(self.repository.work.path, merge_base, head or self.head)

    def say(self, body, login="contributor"):
        self.issue_comments.append(self.new_comment("issues", body, login))
        return self.issue_comments[-1]

    def reply(self, comment, body, login="contributor"):
        place = {name: comment[name] for name in ("path", "line", "side", "original_line", "original_commit_id")}
        self.review_comments.append(self.new_comment("pulls", body, login) | place | {"in_reply_to_id": comment["id"]})
        return self.review_comments[-1]

    def comment_on(self, path, line, body, login="contributor", *, side="RIGHT", commit=None):
        commit = commit or self.head
        place = {"path": path, "side": side, "line": line, "original_line": line}
        comment = self.new_comment("pulls", body, login) | place | {"commit_id": commit, "original_commit_id": commit}
        self.review_comments.append(comment)
        self._follow(comment)
        return comment

    def apply_suggestions(self):
        """Commit every suggestion as one batch, and resolve their threads."""
        files, taken = {}, set()
        for comment in self.review_comments:
            if (text := suggestion_in(comment["body"])) is None or comment["id"] in self.resolved:
                continue
            path, line = place = comment["path"], comment["line"]
            assert comment["side"] == "RIGHT", "Applying suggestions on deleted lines is not supported"
            assert line, "Outdated suggestions cannot be applied"
            assert place not in taken, "Only one suggestion per line can be applied in a batch"
            taken.add(place)
            files.setdefault(path, [old + b"\n" for old in self._lines(self.head, path)])[line - 1] = text.encode()
            self.resolve(comment)
        return self.push({path: b"".join(lines)[:-1] for path, lines in files.items()})

    def resolve(self, comment):
        self.resolved.add(comment["id"])

    def new_comment(self, kind, body, login):
        number = self.repository.github.next_id()
        url = f"{self.repository.json()['url']}/{kind}/comments/{number}"
        return {"id": number, "url": url, "body": body.strip(), "user": user(login)}

    def json(self):
        repository = self.repository.json()
        owner = self.fork or repository["owner"]["login"]
        home = repository | {"id": 1, "full_name": f"{owner}/{repository['name']}", "owner": user(owner)}
        return {
            "number": self.number,
            "url": f"{repository['url']}/pulls/{self.number}",
            "state": self.state,
            "draft": self.draft,
            "updated_at": f"2026-01-01T00:{self.updates // 60:02}:{self.updates % 60:02}Z",
            "title": "::error::$(title) @acme/everyone",
            "user": user(self.fork or "contributor"),
            "labels": [{"name": name} for name in self.labels],
            "head": {
                "sha": self.head,
                "ref": self.branch,
                "label": f"{owner}:{self.branch}",
                "repo": home if self.fork else repository,
            },
            "base": {"sha": self.base_sha, "ref": self.base, "repo": repository},
        }

    def _follow(self, comment):
        """A comment moves with its line's text. Where that is gone it is outdated, and has no line."""
        if comment["original_commit_id"] == self.head or comment["side"] == "LEFT":
            return
        then, now = (self._lines(commit, comment["path"]) for commit in (comment["original_commit_id"], self.head))
        text = then[comment["original_line"] - 1]
        comment |= {"line": now.index(text) + 1, "commit_id": self.head} if text in now else {"line": None}

    def _lines(self, commit, path):
        shown = ["git", "-C", self.repository.work.path, "cat-file", "blob", f"{commit}:{path}"]
        return subprocess.run(shown, capture_output=True).stdout.split(b"\n")
