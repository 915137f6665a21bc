"""A change that edits tests has shown what it means, so only stronger evidence earns it a comment."""

import pytest

from tests.support.shown import shown

_USERS = {f"{name}/use.py": "from a import load\ndef f(a):\n    return load(a)\n" for name in "bc"}
_CATCHER = "from a import load\ndef g(a):\n    try:\n        load(a)\n    except OSError:\n        pass\n"
_TEST = {"tests/test_a.py": "def test_load(): ...\n"}
_PLAIN, _RAISING = "def load(a):\n    return a\n", "def load(a):\n    if a < 0:\n        raise OSError\n    return a\n"


@pytest.mark.parametrize("tests", [{}, _TEST], ids=["alone", "with a test"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def load(a):\n    return a.lower()\n", "def load(a):\n    return a.upper()\n"),
        ("def load(a, mode='r'): ...\n", "def load(a, mode='w'): ...\n"),
        (_PLAIN, _RAISING),
    ],
    ids=["result", "default", "exception"],
)
def test_a_new_behaviour_is_shown_only_if_no_test_comes_with_it(repo, old, new, tests):
    assert shown(repo, {"a.py": old} | _USERS, {"a.py": new} | tests) == ([] if tests else sorted(_USERS))


def test_a_new_number_is_shown_in_spite_of_a_test(repo):
    text = "def load(a):\n    return a / 1000%s\n"
    assert shown(repo, {"a.py": text % ""} | _USERS, {"a.py": text % " * 60"} | _TEST) == sorted(_USERS)


def test_an_exception_that_another_caller_handles_is_shown_in_spite_of_a_test(repo):
    assert shown(repo, {"a.py": _PLAIN, "d.py": _CATCHER} | _USERS, {"a.py": _RAISING} | _TEST) == sorted(_USERS)
