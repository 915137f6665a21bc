import os
import shutil

import pytest

from reviewbot.git import objects
from reviewbot.git.objects import Unread
from tests.support.repos import GitRepo

ODD_PATHS = ["é/名前.py", "with space.py", 'quo"te.py', "tab\t.py", "new\nline.py", "a b/c.py", "-dash.py"]


def contents(snapshot):
    return dict(snapshot.read_many(snapshot.blobs))


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_working_tree_equals_the_commit_that_it_becomes(tmp_path, object_format):
    repo = GitRepo.create(tmp_path / "repo", f"--object-format={object_format}")
    repo.commit({"edited.py": "1\n", "staged.py": "1\n", "deleted.py": "1\n", ".gitignore": "*.log\n"})
    repo.write({"staged.py": "2\n", "intended.py": "5\n"})
    repo.git("add", "staged.py")
    repo.git("add", "--intent-to-add", "intended.py")
    repo.write({"edited.py": "3\n", "deleted.py": None, "ignored.log": "x"} | dict.fromkeys(ODD_PATHS, "4\n"))
    working = repo.open().snapshot(None)
    files = contents(working)
    committed = repo.open().snapshot(repo.commit())
    assert (working.blobs, working.tree, files) == (committed.blobs, committed.tree, contents(committed))
    assert set(ODD_PATHS) < set(files)


def test_name_that_is_not_utf8_is_spelled_out(repo):
    try:
        repo.write({os.fsdecode(b"caf\xe9.py"): "a\n"})
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert contents(repo.open().snapshot(None)) == {r"caf\xe9.py": b"a\n"}
    assert contents(repo.open().snapshot(repo.commit())) == {r"caf\xe9.py": b"a\n"}


def test_links_submodules_and_pipes_are_left_out(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "b.py").write_text("outside\n")
    (repo.path / "link.py").symlink_to(tmp_path / "outside" / "b.py")
    GitRepo.create(repo.path / "sub").commit({"inner.py": "x\n"})
    commit = repo.commit({"a.py": "a\n", "folder/b.py": "b\n", "pipe.py": "c\n"})
    assert set(repo.open().snapshot(commit).blobs) == {"a.py", "folder/b.py", "pipe.py"}
    shutil.rmtree(repo.path / "folder")
    (repo.path / "folder").symlink_to(tmp_path / "outside")
    (repo.path / "pipe.py").unlink()
    os.mkfifo(repo.path / "pipe.py")
    GitRepo.create(repo.path / "nested").commit({"inner.py": "x\n"})
    assert set(repo.open().snapshot(None).blobs) == {"a.py"}


def test_files_outside_a_sparse_checkout_are_not_deleted(repo):
    repo.commit({"in/a.py": "a\n", "out/b.py": "b\n"})
    repo.git("sparse-checkout", "set", "--cone", "--sparse-index", "in")
    assert not (repo.path / "out").exists()
    assert contents(repo.open().snapshot(None)) == {"in/a.py": b"a\n", "out/b.py": b"b\n"}


def test_converted_line_ends_are_no_edit(repo, tmp_path):
    repo.commit({"a.py": "a\nb\n"})
    clone = repo.clone(tmp_path / "clone", "--config=core.autocrlf=true")
    assert (clone.path / "a.py").read_bytes() == b"a\r\nb\r\n"
    os.utime(clone.path / "a.py", (0, 0))
    assert clone.open().snapshot(None).blobs == clone.open().snapshot("main").blobs


def test_file_in_conflict_is_read_as_it_stands(repo):
    repo.commit({"a.py": "base\n"})
    repo.branch("side")
    repo.commit({"a.py": "side\n"})
    repo.switch("main")
    repo.commit({"a.py": "main\n"})
    repo.git("read-tree", "-m", "main~", "main", "side")
    repo.write({"a.py": "mended\n"})
    assert contents(repo.open().snapshot(None)) == {"a.py": b"mended\n"}


def test_edit_during_a_review_is_never_read_under_the_old_id(repo):
    too_much_to_hold = {f"{name}.py": name * objects.LARGEST_BLOB for name in "bc"}
    repo.write({"a.py": "held\n"} | too_much_to_hold)
    snapshot = repo.open().snapshot(None)
    repo.write({"a.py": "later\n", "c.py": "later\n"})
    assert snapshot.read("a.py") == b"held\n"
    assert snapshot.objects.read(snapshot.blobs["c.py"]) is Unread.CHANGED


def test_huge_and_damaged_blobs_do_not_disturb_their_neighbours(repo, monkeypatch):
    monkeypatch.setattr(objects, "LARGEST_BLOB", 1000)
    small = {f"{number}.py": b"%d\n" % number for number in range(150)}
    repo.commit(small | {"2huge.py": b"x" * 1001, "5damaged.py": b"damaged\n" * 50, "7lost.py": b"lost\n"})
    snapshot = repo.open().snapshot("main")
    damaged, lost = (
        repo.path / ".git/objects" / blob[:2] / blob[2:]
        for blob in map(snapshot.blobs.get, ("5damaged.py", "7lost.py"))
    )
    cut = damaged.read_bytes()[:-8]
    damaged.unlink()
    damaged.write_bytes(cut)
    lost.unlink()
    assert contents(snapshot) == small
    assert snapshot.objects.read(snapshot.blobs["2huge.py"]) is Unread.TOO_LARGE


@pytest.fixture
def partial(repo, tmp_path):
    repo.commit({f"{number}.py": f"old {number}\n" for number in range(5)} | {"same.py": "same\n"})
    repo.commit({f"{number}.py": f"new {number}\n" for number in range(5)})
    return repo.clone(tmp_path / "partial", "--filter=blob:none")


def test_partial_clone_fetches_what_it_lacks_in_one_request(partial):
    packs = partial.path / ".git/objects/pack"
    before = len(list(packs.glob("*.pack")))
    assert contents(partial.open().snapshot("main~"))["3.py"] == b"old 3\n"
    assert len(list(packs.glob("*.pack"))) == before + 1


@pytest.mark.parametrize("obstacle", ["remote gone", "fetching forbidden"])
def test_partial_clone_that_cannot_fetch_gives_what_it_has(partial, repo, obstacle, monkeypatch):
    if obstacle == "remote gone":
        shutil.rmtree(repo.path)
    else:
        monkeypatch.setenv("GIT_NO_LAZY_FETCH", "1")
    snapshot = partial.open().snapshot("main~")
    assert contents(snapshot) == {"same.py": b"same\n"}
    assert snapshot.objects.read(snapshot.blobs["3.py"]) is Unread.MISSING
