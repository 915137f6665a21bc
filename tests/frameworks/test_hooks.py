"""What any framework sees of a file, and what it can add."""

import pytest

from reviewbot.facts import Literal, Member, Name, Role
from reviewbot.frameworks import frameworks_of
from reviewbot.languages.framework import Framework
from reviewbot.languages.registry import language_of

PROGRAMS = {
    "a.py": "class Shop:\n    @route\n    def pay(self):\n        return wrap('rate').next\n",
    "a.ts": "class Shop { @route pay() { return wrap('rate').next } }",
    "a.js": "class Shop { @route pay() { return wrap(`rate`).next } }",
    "A.java": 'class Shop { @route Object pay() { return wrap("rate").next; } }',
    "a.go": 'package a\ntype Shop struct{}\nfunc pay() any { return wrap("rate").next }',
}


def extract(path, framework):
    language, source = language_of(path), PROGRAMS[path].encode()
    return language.extract(language.parse(source), source, frameworks=[framework])


@pytest.mark.parametrize("path", PROGRAMS)
@pytest.mark.parametrize("trigger", [b"wrap", b"absent"])
def test_triggered_framework_sees_each_construct_once(path, trigger):
    seen = []

    class Recorder(Framework):
        triggers = (trigger,)

        def call(self, node, name, site):
            seen.append(f"call {name} with {len(self.builder.arguments_of(site))}")

        def string(self, node, text):
            seen.append(f"string {text} in {self.builder.definitions[self.builder.owner].name}")

        def decorator(self, node):
            seen.append(f"decorator {self.builder.text(node).lstrip('@')}")

        def function(self, index, node):
            seen.append(f"function {self.builder.definitions[index].name}")

        def class_body(self, index, node):
            assert self.builder.scope == self.builder.definitions[index].scope
            seen.append(f"class {self.builder.definitions[index].name}")

    extract(path, Recorder)
    expected = ["call wrap with 1", "class Shop", "decorator route", "function pay", "string rate in pay"]
    if path == "a.go":
        expected.remove("decorator route")
    assert sorted(seen) == (expected if trigger == b"wrap" else [])


@pytest.mark.parametrize("path", PROGRAMS)
def test_framework_adds_a_site_and_gives_a_call_its_value(path):
    class Wrapper(Framework):
        triggers = (b"wrap",)

        def call(self, node, name, site):
            return self.builder.literal("Wrapped")

        def string(self, node, text):
            self.builder.reference(self.builder.add(Name(text, self.builder.scope, node.start_byte)), node)

    facts = extract(path, Wrapper)
    read = {
        PROGRAMS[path][site.start + site.name_offset :][: site.name_length]: facts.expressions[site.expression]
        for site in facts.sites
        if site.role is Role.REFERENCE
    }
    assert type(read["rate"]) is Name
    assert type(read["next"]) is Member
    assert facts.expressions[read["next"].owner] == Literal("Wrapped")


def test_frameworks_are_found_by_their_folder():
    assert {"Mock", "Pytest"} <= {framework.__name__ for framework in frameworks_of("python")}
    assert not frameworks_of("markdown")
