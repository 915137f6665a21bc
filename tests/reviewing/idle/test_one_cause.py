"""One cause gets one comment, however many symbols or files it touches."""

import pytest

from reviewbot import pipeline
from reviewbot.config import Settings
from reviewbot.git.repo import Repository
from reviewbot.reviewing.selection import worth_a_comment
from tests.support.shown import copies


def comments(repo, base, head):
    repo.commit(base)
    repo.write(head)
    with Repository.open(repo.path) as opened:
        return worth_a_comment(pipeline.review(opened, "main", None, Settings(embeddings=False)))


@pytest.mark.parametrize(("count", "expected"), [(2, [1, 1]), (3, [3])])
def test_several_members_that_one_class_loses(repo, count, expected):
    pool = "class Pool:\n    def __init__(self): ...\n"
    methods = "".join(f"    def step{number}(self): return {number}\n" for number in range(count))
    user = "from pool import Pool\n" + "".join(f"Pool().step{number}()\n" for number in range(count))
    found = comments(repo, {"pool.py": pool + methods, "use.py": user}, {"pool.py": pool})
    assert [len(impact.breaks) for impact in found] == expected


def test_names_that_different_files_lose_stay_apart(repo):
    user = "".join(f"from lib{number} import step\n" for number in range(3))
    base = copies("lib{}.py", "def step(): ...\nx = 1\n") | {"use.py": user}
    assert len(comments(repo, base, copies("lib{}.py", "x = 1\n"))) == 3


@pytest.mark.parametrize(("line", "expected"), [("from app.lib import step\n", [3]), ("step()\n", [1, 1, 1])])
def test_a_name_that_new_files_miss(repo, line, expected):
    base = {"app/__init__.py": "", "app/lib.py": "x = 1\n"}
    found = comments(repo, base, copies("app/use{}.py", line))
    assert [len(impact.breaks) for impact in found] == expected


def test_files_that_leave_one_folder_together(repo):
    user = "".join(f"ICON{number} = 'img/shop-icon{number}.png'\n" for number in range(3))
    icons = copies("img/shop-icon{}.png", "x")
    found = comments(repo, icons | {"img/kept.png": "y", "use.py": user}, dict.fromkeys(icons))
    assert [len(impact.concerned) for impact in found] == [3]
