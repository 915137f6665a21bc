"""Which pushes to the base call for another review."""

import pytest

from reviewbot.config import load_settings
from reviewbot.index import Index
from reviewbot.reviewing.merge.footprints import footprint

START = {
    "pay/__init__.py": "from .core import charge as bill\n",
    "pay/core.py": "def charge(card):\n    return card\n",
    "base.py": "class Base:\n    def __init__(self, a):\n        self.a = a\n\n\nclass Sub(Base):\n    pass\n",
    "mail.py": "class Mail:\n    def __init__(self):\n        self.to = 1\n",
    "job.py": "import pay.core\n\n\ndef settle(card):\n    return pay.core.charge(card)\n",
}
NEW_PARAMETER = {"pay/core.py": "def charge(card, currency):\n    return card\n"}
NEW_FIELD = {"base.py": START["base.py"].replace("self, a", "self, a, b")}
CALL_BY_ALIAS = {"new.py": "from pay import bill\n\nbill(1)\n"}
CASES = {
    "a call through a renaming re-export": (NEW_PARAMETER, CALL_BY_ALIAS, True),
    "an inherited constructor": (NEW_FIELD, {"new.py": "from base import Sub\n\nSub(1)\n"}, True),
    "a dropped re-export": ({"pay/__init__.py": "\n"}, CALL_BY_ALIAS, True),
    "a removed module": ({"mail.py": None}, {"new.py": "import mail\n"}, True),
    "a removed caller": (NEW_PARAMETER, {"job.py": "def settle(card):\n    return card\n"}, True),
    "the same function": (NEW_PARAMETER, {"pay/core.py": "def charge(card):\n    return [card]\n"}, True),
    "a new import in an old file": (
        {"mail.py": "\n"},
        {"job.py": "from mail import Mail\n" + START["job.py"]},
        True,
    ),
    "another function": (NEW_PARAMETER, {"new.py": "def other():\n    return len([])\n"}, False),
    "another constructor": (NEW_FIELD, {"mail.py": START["mail.py"].replace("1", "2")}, False),
    "two new callers": ({"other.py": CALL_BY_ALIAS["new.py"]}, CALL_BY_ALIAS, False),
    "only a comment": (NEW_PARAMETER, {"job.py": "# Nightly.\n" + START["job.py"]}, False),
}


@pytest.mark.parametrize("case", CASES)
def test_two_changes_meet_whichever_of_them_is_the_push(repo, case):
    one, other, expected = CASES[case]
    start = repo.commit(START)
    commits = [repo.commit(one)]
    repo.git("switch", "--quiet", "--detach", start)
    commits.append(repo.commit(other))
    with Index(repo.open(), load_settings()) as index:
        first, second = (footprint(index, start, commit) for commit in commits)
        assert footprint(index, start, commits[0]) == first
    assert (first.overlaps(second), second.overlaps(first)) == (expected, expected)
