from collections import Counter
from pathlib import Path

import pytest
from msgspec.msgpack import encode

from reviewbot.languages.bodies import bodies
from reviewbot.languages.excerpts import parse_without, spans_beside
from reviewbot.languages.fingerprints import extents, fingerprints
from reviewbot.languages.packed import PIECE, Facts
from reviewbot.languages.packing import pack
from reviewbot.languages.registry import language_named, language_of


@pytest.fixture(params=["python", "typescript", "go", "java", "rust"])
def parsed(request):
    """The largest file of each prelude."""
    file = max(Path(language_named(request.param).prelude).iterdir(), key=lambda file: file.stat().st_size)
    language, source = language_of(file.name), file.read_bytes()
    tree = language.parse(source)
    return language, tree, source, language.extract(tree, source)


def test_packed_facts_are_the_extracted_ones_in_whatever_order_they_are_read(parsed):
    *_, extracted = parsed
    facts = Facts(pack(extracted))
    for name in ("definitions", "expressions", "sites"):
        records, expected = getattr(facts, name), getattr(extracted, name)
        assert len(records) == len(expected) > PIECE
        last = records[len(expected) - 1]
        assert list(records) == expected
        assert records[len(expected) - 1] is last
        with pytest.raises(IndexError):
            records[len(expected)]
    assert Counter(map(encode, facts.bindings)) == Counter(map(encode, extracted.bindings))
    assert sorted(id(site) for sites in facts.spelled.values() for site in sites) == sorted(map(id, facts.sites))


def test_fingerprint_does_not_depend_on_which_others_are_wanted(parsed):
    language, tree, source, facts = parsed
    named = [index for index, one in enumerate(facts.definitions) if one.name]
    every = extents(facts.definitions, source, named)
    together = fingerprints(tree, source, every, language.layout)
    assert [fingerprints(tree, source, [one], language.layout)[0] for one in every[::7]] == together[::7]


def test_an_excerpt_gives_what_the_whole_file_does(parsed):
    language, tree, source, facts = parsed
    named = [index for index, one in enumerate(facts.definitions) if index and one.name]
    sizes = []
    for extent in extents(facts.definitions, source, named[:: len(named) // 12]):
        excerpt, whole = parse_without(language, source, spans_beside(facts.definitions, [extent.span])), (tree, source)
        assert fingerprints(*excerpt, [extent], language.layout) == fingerprints(*whole, [extent], language.layout)
        assert bodies(*excerpt, extent.body, language.body_syntax) == bodies(*whole, extent.body, language.body_syntax)
        sizes.append(len(excerpt[1].split()))
    assert min(sizes) < len(source.split())


def test_an_excerpt_that_does_not_parse_gives_way_to_the_whole_file():
    source = b"x = (\n1)\ny = 2\n"
    tree, text = parse_without(language_named("python"), source, [(0, 5)])
    assert (text, tree.root_node.has_error) == (source, False)
