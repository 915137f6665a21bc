"""What is ingested is the user's data: it lasts, is kept once, and follows the code."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.repos import REVIEWBOT, GitRepo, run_reviewbot

CHARGE = "pay.py::charge_card"
LESSON = "The retry loop in charge_card must keep its delay.\n"


@pytest.fixture
def store():
    return Path(os.environ["REVIEWBOT_DATA_DIR"], "documents.sqlite")


def statuses(shop, *files):
    return [(outcome["name"], outcome["status"]) for outcome in shop.json(*files)]


def test_ingesting_twice_adds_nothing_and_an_edit_replaces(shop):
    file = shop.file("a.txt", LESSON)
    assert statuses(shop, file, file) == [("a.txt", "added"), ("a.txt", "unchanged")]
    assert statuses(shop, shop.file("copy.txt", LESSON)) == [("a.txt", "unchanged")]
    assert shop.mentions() == [("a.txt", CHARGE)]
    assert statuses(shop, shop.file("a.txt", "Nothing to learn.")) == [("a.txt", "updated")]
    assert (shop.names(), shop.mentions()) == (["a.txt"], [])


def test_a_folder_and_files_of_one_name(shop):
    for name in ("a/notes.md", "b/notes.md", "a/.hidden.md", "a/data.bin"):
        shop.file(name, f"{name}: {LESSON}")
    done = shop.ingest(shop.inbox)
    assert shop.names() == ["b/notes.md", "notes.md"] and "passed over 1 file" in done.stderr


def test_the_rest_of_a_batch_goes_in(shop):
    done = shop.ingest(shop.file("a.pdf", "no"), shop.inbox / "absent.txt", shop.file("b.txt", LESSON))
    assert done.exit_code == 2 and "does not exist" in done.stderr and shop.names() == ["b.txt"]


def test_what_is_removed_leaves_no_trace(shop, store):
    shop.ingest(shop.file("a.txt", f"{LESSON}xylophone"), shop.file("b.txt", "Other."))
    assert shop.ingest("--remove", "b.txt", "absent.txt").exit_code == 2 and len(shop.names()) == 2
    assert b"xylophone" in store.read_bytes()
    shop.ingest("--remove", "a.txt")
    assert (shop.names(), shop.mentions()) == (["b.txt"], [])
    assert b"xylophone" not in store.read_bytes()


def test_it_outlives_the_cache_and_the_file_and_is_private(shop, store):
    shop.ingest(file := shop.file("a.txt", LESSON))
    file.unlink()
    shutil.rmtree(os.environ["REVIEWBOT_CACHE_DIR"])
    assert shop.mentions() == [("a.txt", CHARGE)]
    assert store.stat().st_mode & 0o077 == 0


def test_clones_of_one_repository_share_documents_and_no_other_does(shop, tmp_path):
    shop.repo.git("remote", "add", "origin", "git@example.invalid:Acme/shop.git")
    shop.ingest(shop.file("a.txt", LESSON))
    for name, expected in (("shop", True), ("other", False)):
        clone = GitRepo.create(tmp_path / name)
        clone.git("remote", "add", "origin", f"https://me:secret@example.invalid/acme/{name}")
        assert ("a.txt" in run_reviewbot("ingest", "--list", "--repo", clone.path).stdout) is expected


def test_links_follow_a_function_through_a_rename_and_a_move(shop):
    shop.ingest(shop.file("a.txt", LESSON))
    code = (shop.repo.path / "pay.py").read_text().replace("charge_card", "bill_card")
    shop.repo.commit({"pay.py": code})
    assert shop.mentions() == [("a.txt", "pay.py::bill_card")]
    shop.repo.commit({"pay.py": None, "till.py": code})
    assert shop.mentions("till.py") == [("a.txt", "till.py::bill_card")]


def test_a_name_with_a_dollar_sign_is_followed(shop):
    code = "export function $getCard(a) { return a.card + 1 }\n"
    shop.repo.commit({"a.js": code})
    shop.ingest(shop.file("a.txt", "Beware of $getCard."))
    shop.repo.commit({"a.js": code.replace("get", "find")})
    assert shop.mentions("a.js") == [("a.txt", "a.js::$findCard")]


def test_code_that_is_written_later_is_linked(shop):
    shop.ingest(shop.file("a.txt", "Beware of refund_card."))
    shop.repo.commit({"refund.py": "def refund_card(card):\n    return card.n + 1\n"})
    assert shop.mentions("refund.py") == [("a.txt", "refund.py::refund_card")]


def test_a_store_of_format_1_still_opens(shop, samples, store):
    """Commit cd6ca3e wrote the store, and what `ingest --show` printed of it. Neither is ever made again."""
    store.parent.mkdir(parents=True)
    shutil.copy(samples / "format-1.sqlite", store)
    shop.repo.git("remote", "add", "origin", "https://example.invalid/acme/shop")
    names = ["incident.docx", "incident.md", "list.mbox", "standup.vtt"]
    assert shop.json("--show", *names) == json.loads((samples / "format-1.json").read_text("utf-8"))["documents"]
    shop.repo.commit({"pay.py": (shop.repo.path / "pay.py").read_text().replace("charge_card", "bill_card")})
    assert shop.mentions() == [(name, "pay.py::bill_card") for name in names]
    assert statuses(shop, samples / "incident.md") == [("incident.md", "unchanged")]
    shop.ingest(shop.file("new.txt", LESSON))
    shop.ingest("--remove", "list.mbox")
    assert shop.names() == ["incident.docx", "incident.md", "new.txt", "standup.vtt"]


@pytest.mark.parametrize("damage", ["newer", "garbage"])
def test_a_store_that_cannot_be_read_is_left_alone_and_is_a_gap(shop, store, damage):
    shop.ingest(shop.file("a.txt", LESSON))
    if damage == "newer":
        with closing(sqlite3.connect(store)) as connection:
            connection.execute("PRAGMA user_version = 99")
    else:
        store.write_bytes(b"garbage" * 99)
    before = store.read_bytes()
    done = shop.ingest(shop.file("b.txt", "More."))
    assert done.exit_code == 2 and {"newer": "Upgrade", "garbage": "move it away"}[damage] in done.stderr
    assert [gap["path"] for gap in shop.review()["gaps"]] == ["ingested documents"]
    assert store.read_bytes() == before


def test_a_run_that_dies_in_mid_write_leaves_the_store_whole(shop, store):
    """The process ends once the new text, which is too long for SQLite's cache, has reached the file."""
    shop.ingest(file := shop.file("a.txt", LESSON))
    shop.file("a.txt", "plain words\n" * 300_000)
    dying = """if True:
        import os
        from reviewbot.cli import main
        from reviewbot.documents.store import DocumentStore
        add, dying = DocumentStore.add, (os._exit(9) for _ in "a")
        DocumentStore.add = lambda store, entry, content, anchors, names: add(store, entry, content, dying, names)
        main()
    """
    done = subprocess.run([sys.executable, "-c", dying, "ingest", "--repo", shop.repo.path, file])
    assert done.returncode == 9 and store.stat().st_size > 1_000_000
    assert shop.mentions() == [("a.txt", CHARGE)]
    with closing(sqlite3.connect(store)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_name_that_another_run_took_meanwhile_is_not_overwritten(shop):
    other = shop.file("a/notes.wav", "")
    other.with_suffix(".vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nFirst.\n")
    meanwhile = shlex.join(["sh", "-c", shlex.join([*REVIEWBOT, "ingest", "--repo", str(shop.repo.path), str(other)])])
    shop.ingest(shop.file("b/notes.wav", ""), "--transcriber", meanwhile)
    assert shop.names() == ["b/notes.wav", "notes.wav"]


@pytest.mark.parametrize("arguments", [(), ("--list", "a"), ("--remove",), ("--issues", "a/b/c")])
def test_misuse(shop, arguments):
    done = shop.ingest(*arguments)
    assert done.exit_code == 2 and "Usage" in done.stderr
