"""Each rule is one file, with its text for the manual and a test that expects it."""

import ast
import re
from pathlib import Path

import pytest

from reviewbot.reviewing import rules
from reviewbot.reviewing.rules import all_rules, manual_text

_TESTS = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parents[1].rglob("test_*.py"))


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_a_rule_has_a_file_of_its_name_a_text_and_a_test(rule):
    assert rule.__module__ == f"{rules.__name__}.{rule.name.replace('-', '_')}"
    assert vars(rule)["__doc__"] and len(manual_text(rule)) in (1, 2)
    assert re.search(rf"(?:breaks|likely|affected) \[{rule.name}\]", _TESTS)


def test_rules_reach_the_resolver_only_through_its_front():
    for path in Path(rules.__file__).parent.glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        reached = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        assert reached.isdisjoint({"resolver", "_resolver", "graph", "_graph"}), path.name
