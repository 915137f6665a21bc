"""A rule may propose a guess. It is verified like any repair, and is suggested but never written."""

import pytest

from reviewbot.hosts.suggestions import suggestions_of
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.fixes.applying import rewrites_of
from reviewbot.reviewing.fixes.offering import offer_fixes
from reviewbot.reviewing.model import Review
from reviewbot.reviewing.repairs.names import respell
from reviewbot.reviewing.rule import BreakRule, Repair
from tests.support.memory import MemoryFiles
from tests.support.reviews import analyse_texts

BASE = {
    "pay.py": "def bil(card): return 1\ndef bill(card): ...\ndef bilk(): ...\n",
    "job.py": "import pay\npay.bil(1)\n",
}
HEAD = BASE | {"pay.py": "def bill(card): ...\ndef bilk(): ...\n"}


class NearName(BreakRule, frozen=True):
    near: str

    def fix(self, change, writer):
        return Repair(list(respell(change.now, writer, self.near)), is_guess=True)


@pytest.mark.parametrize(("near", "suggested"), [("bill", ["```suggestion\npay.bill(1)\n```"]), ("bilk", [])])
def test_a_guess_is_suggested_if_it_fits(near, suggested):
    analysis = analyse_texts(BASE, HEAD)
    for claim in analysis.broken:
        claim.fault = NearName(near)
    fixes = offer_fixes(analysis, lambda texts: Graph(MemoryFiles(HEAD | {"job.py": texts["job.py"].decode()})))
    review = Review(base="", head=None, findings=analysis.findings, fixes=fixes)
    assert [suggestion.block for suggestion in suggestions_of(review)] == suggested
    assert rewrites_of(review, lambda path: HEAD[path].encode()) == []
