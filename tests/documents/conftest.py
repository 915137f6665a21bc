import json
from pathlib import Path

import pytest

from tests.support.repos import run_reviewbot

PAY = "def charge_card(card, amount):\n    return card.pay(amount) + 1\n\n\nclass Gateway:\n    def settle(self): ...\n"


class Shop:
    """A repository with `charge_card` and `Gateway.settle`, and a folder of documents outside it."""

    def __init__(self, repo, inbox):
        self.repo, self.inbox = repo, inbox
        inbox.mkdir()
        repo.commit({"pay.py": PAY})

    def file(self, name, content):
        file = self.inbox / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def ingest(self, *arguments, **options):
        return run_reviewbot("ingest", "--repo", self.repo.path, *arguments, **options)

    def json(self, *arguments):
        return json.loads(self.ingest("--format", "json", *arguments).stdout)["documents"]

    def names(self):
        return [document["name"] for document in self.json("--list")]

    def text_of(self, file, *arguments):
        done = self.ingest(file, *arguments)
        assert done.exit_code == 0, done.stderr
        return self.json("--show", file)[0]["text"]

    def review(self, path="pay.py"):
        """Of a new body for the first function in a file."""
        code = (self.repo.path / path).read_text()
        self.repo.write({path: code.replace("+ 1", "+ 2")})
        done = run_reviewbot("local", "--repo", self.repo.path, "--base", "HEAD", "--format", "json")
        self.repo.write({path: code})
        return json.loads(done.stdout)

    def mentions(self, path="pay.py"):
        return [(mention["path"], mention["changed"]) for mention in self.review(path)["mentions"]]


@pytest.fixture
def shop(repo, tmp_path):
    return Shop(repo, tmp_path / "inbox")


@pytest.fixture
def samples():
    return Path(__file__).parents[2] / "fixtures/documents"
