"""Each span of a site or an argument holds the text that it claims to."""

import ast
import re
from contextlib import suppress
from pathlib import Path

import pytest

from reviewbot.facts import Call, ModuleRef, Role, Spread
from reviewbot.languages.registry import language_of
from reviewbot.languages.spelling import Speller
from tests.support.memory import MemoryFiles, split_files

HERE = Path(__file__).parent
BETWEEN_ARGUMENTS = re.compile(rb"(?:[\s,\\]|(?:#|//).*|/\*(?s:.*?)\*/)*")


def samples(folder):
    """Yield the path and text of each file in the fixtures, or in the programs of a language's tests."""
    if folder == "fixtures":
        for file in sorted((HERE.parents[1] / "fixtures" / "prs").rglob("*.*")):
            if language_of(file.name):
                yield file.name, file.read_text(encoding="utf-8")
    for test in sorted((HERE / folder).glob("test_*.py")):
        for node in ast.walk(ast.parse(test.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                for path, text in split_files(node.value).items():
                    with suppress(UnicodeError):
                        if language_of(path) and text.encode():
                            yield path, re.sub(r"(?m)^- .*\n|^\+ ", "", text)


def name_text(source, site):
    return source[site.start + site.name_offset :][: site.name_length].decode()


def check_site(source, speller, site):
    lines = source.split(b"\n")
    assert site.start == sum(len(line) + 1 for line in lines[: site.line - 1]) + site.column
    line, column, end_line, end_column = speller.span(site)
    name = name_text(source, site)
    assert (end_line, lines[line - 1][column:end_column].decode()) == (line, name)
    subject = speller.subject(site)
    if subject == site.expression and type(module := speller.expressions[subject]) is ModuleRef:
        assert name
        assert name in module.specifier or name in ("self", "super", "crate")
    elif name:
        assert speller.spelling(subject) in (name, name.lower())
    else:
        spelled = speller.spelling(subject).encode()
        assert spelled in (b"", b"value") or not re.match(rb"%b\b" % re.escape(spelled), source[site.start :])
    if site.closing:
        check_arguments(source, site, speller.expressions[site.expression])


def check_arguments(source, site, call):
    opening, closing = site.start + site.opening, site.start + site.closing
    assert bytes([source[opening], source[closing]]) in (b"()", b"{}")
    position = opening + 1
    for argument in call.arguments:
        assert position <= argument.start < argument.start + argument.length <= closing
        if not call.fields and position > opening + 1:
            assert BETWEEN_ARGUMENTS.fullmatch(source, position, argument.start)
        position = argument.start + argument.length
        before_value = source[argument.start :][: argument.value_offset].decode()
        if argument.keyword:
            assert re.fullmatch(rf"(?:(?:r#)?{argument.keyword}\s*[=:]\s*)?", before_value)
        else:
            assert before_value.strip() in (("", "*", "**", "..", "...") if argument.spread is not Spread.NO else ("",))
    assert call.fields or not call.arguments or BETWEEN_ARGUMENTS.fullmatch(source, position, closing)


@pytest.mark.parametrize("folder", ["fixtures", "python", "typescript", "go", "java", "rust"])
def test_spans_hold_what_they_claim(folder):
    calls = 0
    for path, text in samples(folder):
        facts = MemoryFiles({path: text}).facts(path)
        for site in () if facts.errors else facts.sites:
            try:
                check_site(text.encode(), Speller(facts.expressions), site)
            except AssertionError as error:
                error.add_note(f"{path}: {text.splitlines()[site.line - 1]}")
                raise
            calls += bool(site.closing)
    assert calls > 20


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "é.pay(1, to = b, *c.d(), **e)",
            ["pay", "(1, to = b, *c.d(), **e)", "1", "to = |b", "*|c.d()", "**|e"],
        ),
        ("a.py", "pay(x for x in y)", ["pay", "", "(x for x in y)"]),
        ("a.ts", "a['pay']<T>(1, ...b)", ["pay", "(1, ...b)", "1", "...|b"]),
        ("a.go", "package a\nvar _ = a.Pay(1, b...)", ["Pay", "(1, b...)", "1", "b..."]),
        ("a.go", "package a\nvar _ = Pay[a.T](b)", ["Pay", "(b)", "b"]),
        ("A.java", "class A { Object a = new b.Pay<>(1, c); }", ["Pay", "(1, c)", "1", "c"]),
        ("a.rs", "fn a() { Pay { b: 1, c, ..d }; }", ["Pay", "{ b: 1, c, ..d }", "b: |1", "c", "..|d"]),
        ("a.rb", "a.pay(1)", ["pay", "(1)"]),
        ("a.sql", 'SELECT s."Pay"(1);', ["Pay", ""]),
    ],
)
def test_call_has_its_name_brackets_and_arguments(path, text, expected):
    facts, source = MemoryFiles({path: text}).facts(path), text.encode()
    site = next(site for site in facts.sites if site.role is Role.CALL)
    call = facts.expressions[site.expression]
    assert type(call) is Call
    found = [name_text(source, site), source[site.start :][site.opening : site.closing and site.closing + 1].decode()]
    for argument in call.arguments:
        whole = source[argument.start :][: argument.length].decode()
        found.append(f"{whole[: argument.value_offset]}|{whole[argument.value_offset :]}".removeprefix("|"))
    assert found == expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "import b.c as d", "b.c"),
        ("a.py", "from .b import c as d", "c"),
        ("a.py", "from .b import *", ".b"),
        ("a.ts", "import * as b from './b'", "./b"),
        ("a.ts", "import defaults from './b'", ""),
        ("a.ts", "let a: import('./b').C", "./b"),
        ("a.go", 'package a\nimport c "b/c"', "b/c"),
        ("A.java", "import b.c.*;", "b.c"),
        ("a.rs", "mod b;", "b"),
    ],
)
def test_import_spans_its_name_or_its_specifier(path, text, expected):
    site = next(site for site in MemoryFiles({path: text}).facts(path).sites if site.role is Role.IMPORT)
    assert name_text(text.encode(), site) == expected
