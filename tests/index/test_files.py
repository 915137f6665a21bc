import random
import re

import pytest

from reviewbot.config import Settings
from reviewbot.git import objects
from reviewbot.index import Index
from reviewbot.languages.language import PRELUDE
from reviewbot.languages.registry import language_named
from tests.support.memory import all_fingerprints


@pytest.fixture
def files_of(repo):
    """Commits files, and gives that commit's view in an index of its own over the test's cache."""
    indexes = []

    def build(files, **settings):
        repo.commit(files)
        indexes.append(Index(repo.open(), Settings(**settings)))
        return indexes[-1].files(indexes[-1].repo.snapshot("HEAD"))

    yield build
    for index in indexes:
        index.close()


def names(facts):
    return [definition.name for definition in facts.definitions][1:]


def test_one_blob_gives_one_object_in_every_snapshot(repo):
    repo.commit({"a.py": "def f(): ...\n"})
    repo.commit({"a.py": None, "b.py": "def f(): ...\n"})
    with Index(repo.open(), Settings()) as index:
        old, new = (index.files(index.repo.snapshot(ref)) for ref in ("HEAD~", "HEAD"))
        assert names(old.facts("a.py")) == ["f"]
        assert old.facts("a.py") is new.facts("b.py")
        assert new.facts("a.py") is None
        assert not new.problems


def test_only_unseen_blobs_are_parsed(files_of):
    assert files_of({"a.py": "a = 1\n", "twin.py": "a = 1\n", "b.py": "b = 1\n"}).warm() == 2
    assert files_of({"b.py": "b = 2\n"}).warm() == 1
    assert files_of({}).warm() == 0


def test_same_bytes_in_two_languages_have_their_own_facts(files_of):
    files = files_of(dict.fromkeys(["a.py", "a.rs"], "fn f() {}\n"))
    files.prefetch(files.sources)
    assert files.facts("a.py").errors
    assert not files.facts("a.rs").errors


def test_saved_form_does_not_alter_facts_or_fingerprints(files_of):
    text = "def größe(a):\n    return a\n"
    files = files_of({"clean.py": text, "WIDE.PY": text.replace("\n", "\r\n").encode("utf-16")})
    assert list(files.facts("WIDE.PY").definitions) == list(files.facts("clean.py").definitions)
    assert all_fingerprints(files, "WIDE.PY") == all_fingerprints(files, "clean.py")
    assert len(all_fingerprints(files, "clean.py")) == 2
    assert files.read("WIDE.PY") == text
    assert set(files.containing("größe")) == {"clean.py", "WIDE.PY"}


def test_prelude_is_read_like_any_file_but_nothing_beside_it(files_of):
    files = files_of({})
    stub = max(language_named("python").prelude.glob("*.py*"), key=lambda file: file.stat().st_size)
    assert names(files.facts(f"{PRELUDE}python/{stub.name}"))
    assert files.facts(f"{PRELUDE}python/../__init__.py") is files.facts(f"{PRELUDE}python/absent.py") is None


@pytest.mark.parametrize(
    ("text", "word", "found"),
    [
        ("x.get_user(1)", "get_user", True),
        ("get_user_id", "get_user", False),
        ("get_user", "user", False),
        ("Field()", "field", False),
        ("Field()", "Field", True),
        ("items$.pipe($el)", "items$", True),
        ("items.pipe()", "items$", False),
        ('"$name"', "name", True),
        ("名前.größe", "名前", True),
        ("a\u00a0call()", "call", True),
        ("नमस्ते()", "नमस्ते", True),
        ("from 'my-pkg/util'", "my-pkg", True),
        ("a NOT b", "NOT", True),
        ("anything", '" OR *', False),
        ("anything", ".", True),
    ],
)
def test_word_search(files_of, text, word, found):
    assert ("a.js" in files_of({"a.js": text, "notes.txt": text}).containing(word)) == found


def test_word_search_follows_a_language_that_ignores_case(files_of):
    files = files_of(dict.fromkeys(["a.sql", "a.py"], "SELECT * FROM USERS"))
    assert list(files.containing("users")) == ["a.sql"]


def test_word_search_equals_a_plain_scan_in_each_snapshot(files_of):
    generator = random.Random(1)
    words = ["".join(generator.choices("aAzZ_9", k=generator.randint(1, 3))) for _ in range(60)]
    texts = {}
    for _ in range(3):
        edits = {f"{generator.randrange(30)}.py": ".".join(generator.sample(words, 8)) for _ in range(15)}
        files, texts = files_of(edits), texts | edits
        for word in words:
            assert list(files.containing(word)) == [
                path for path in sorted(texts) if re.search(rf"\b{word}\b", texts[path])
            ]


def test_file_too_large_to_parse_is_a_problem_only_once_it_is_wanted(files_of):
    assert files_of({"big.py": "use()\n" * 100}).facts("big.py")
    files = files_of({}, max_file_bytes=100)
    assert (list(files.containing("use")), files.problems) == (["big.py"], {})
    assert files.facts("big.py") is files.read("big.py") is None
    assert files.problems == {"big.py": "larger than 100 bytes"}


def test_file_that_cannot_be_searched_is_a_problem_where_its_language_is_in_use(files_of, monkeypatch):
    monkeypatch.setattr(objects, "LARGEST_BLOB", 100)
    files = files_of({"huge.py": "use()\n" * 100, "dump.sql": "use();\n" * 100, "small.py": "use()\n"})
    assert list(files.containing("use")) == ["small.py"]
    assert files.facts("small.py")
    assert list(files.problems) == ["huge.py"]


def test_binary_file_with_a_source_suffix(files_of):
    files = files_of({"video.ts": bytes(range(256)) * 4 + bytes(50)})
    assert not files.containing("xyz")
    assert files.why_unread("video.ts") == "binary"


BUNDLE = "use()\n//# sourceMappingURL=bundle.js.map\n"


def test_skipped_files_stay_in_paths_without_facts_or_problems(files_of):
    skipped = {
        "node_modules/x/a.js": "vendored code",
        "a.min.js": "build output",
        "bundle.js": "build output",
        "old/a.py": "excluded by the settings",
    }
    texts = dict.fromkeys([*skipped, "own.py"], "use()\n") | {"bundle.js": BUNDLE}
    files = files_of(texts, exclude=("old/",))
    assert set(files.paths) == set(texts)
    assert list(files.containing("use")) == list(filter(files.facts, texts)) == ["own.py"]
    assert {path: files.why_unread(path) for path in texts} == skipped | {"own.py": None}
    assert not files.problems


@pytest.mark.parametrize("searched_first", [False, True])
def test_generated_files_have_facts_but_are_not_reviewed(files_of, searched_first):
    texts = {"api_pb2.py": "use()\n", "client.py": "# @generated\nuse()\n", "own.py": "use()\n"}
    files = files_of(texts)
    if searched_first:
        assert list(files.containing("use")) == list(texts)
    assert [files.is_generated(path) for path in texts] == [True, True, False]
    assert [files.why_unread(path) for path in texts] == ["generated code", "generated code", None]
    assert all(map(files.facts, texts))


def test_include_overrules_skipping_and_leaves_no_trace_in_the_cache(files_of):
    texts = {"node_modules/a.js": "use()\n", "bundle.js": BUNDLE, "client.js": "// @generated\nuse()\n"}
    files = files_of(texts, include=("*.js",))
    assert set(files.containing("use")) == set(texts)
    assert not any(map(files.why_unread, texts))
    assert all(map(files_of({}).why_unread, texts))
