"""A rule has one name, in the code, in a test and in the manual."""

import re
from pathlib import Path

from reviewbot.resolve.arguments import Problem
from reviewbot.reviewing.rules import Behaviour, Break

_RULES = {rule.value for family in (Problem, Break, Behaviour) for rule in family}


def test_the_manual_lists_exactly_the_rules():
    manual = (Path(__file__).parents[2] / "docs/findings.md").read_text(encoding="utf-8")
    rules = manual[manual.index("## Ways to break") : manual.index("## How far")]
    assert set(re.findall(r"^\| `([a-z-]+)` \|", rules, re.MULTILINE)) == _RULES


def test_each_rule_is_expected_by_some_test():
    tests = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert set(re.findall(r"(?:breaks|affected) \[([a-z-]+)\]", tests)) == _RULES
