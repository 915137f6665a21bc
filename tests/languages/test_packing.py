from collections import Counter
from pathlib import Path

import pytest
from msgspec.msgpack import encode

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
