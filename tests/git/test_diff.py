import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewbot.git.diff import Hunk, changed_files, changed_lines


def module(name, edited=0):
    return "".join(f"{name}_{line} = {'edited' if line < edited else line}\n" for line in range(10))


def changes(repo, before, after):
    repo.commit(before)
    repo.write(dict.fromkeys(before))
    repo.write(after)
    opened = repo.open()
    return changed_files(opened.snapshot("main"), opened.snapshot(None))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        pytest.param(
            {"same.py": "1", "edited.py": "2", "gone.py": "3"},
            {"same.py": "1", "edited.py": "4", "new.py": "5"},
            [("edited.py", "edited.py"), ("gone.py", None), (None, "new.py")],
            id="added, edited and deleted",
        ),
        pytest.param({"a.py": module("a")}, {"b.py": module("a")}, [("a.py", "b.py")], id="renamed"),
        pytest.param({"a.js": module("a")}, {"a.ts": module("a", 3)}, [("a.js", "a.ts")], id="renamed and edited"),
        pytest.param(
            {"a.py": module("a")}, {"b.py": module("a", 7)}, [("a.py", None), (None, "b.py")], id="mostly rewritten"
        ),
        pytest.param(
            {"a.py": module("a")},
            {"b.py": module("a", 3), "c.py": module("a", 1)},
            [(None, "b.py"), ("a.py", "c.py")],
            id="the closer copy is the rename",
        ),
        pytest.param(
            {"x/__init__.py": "", "y/__init__.py": "", "empty.py": ""},
            {"a/y/__init__.py": "", "b/x/__init__.py": "", "other.py": ""},
            [
                ("y/__init__.py", "a/y/__init__.py"),
                ("x/__init__.py", "b/x/__init__.py"),
                ("empty.py", None),
                (None, "other.py"),
            ],
            id="empty files pair only by name",
        ),
        pytest.param(
            {".gitattributes": "*.py -diff binary\n", "a.py": "1"},
            {".gitattributes": "*.py -diff binary\n", "a.py": "2"},
            [("a.py", "a.py")],
            id="attributes hide nothing",
        ),
    ],
)
def test_changed_files(repo, before, after, expected):
    assert changes(repo, before, after) == expected


def test_changed_lines_count_from_one():
    lines = changed_lines("a\nb\nc\nd\n", "x\na\nc\ne\n")
    assert (lines.removed, lines.added) == ({2, 4}, {1, 4})
    assert lines.hunks[1] == Hunk(range(2, 3), range(3, 3))
    assert lines.hunks[1].new.start == 3


LINES = st.lists(
    st.sampled_from(["a", "b", "c", "", "-- a/f", "++ b/f", "@@ -1 +1 @@", "\\ x", "\f", "a\rb", "\u2028"])
)


@given(LINES, LINES)
def test_hunks_turn_the_old_text_into_the_new(old, new):
    patched = list(old)
    for hunk in reversed(changed_lines(*("".join(f"{line}\n" for line in text) for text in (old, new))).hunks):
        patched[hunk.old.start - 1 : hunk.old.stop - 1] = new[hunk.new.start - 1 : hunk.new.stop - 1]
    assert patched == new
