"""Embeddings shared through a real Chroma server."""

import os
import socket
from array import array

import pytest

from reviewbot.config import Settings
from reviewbot.reviewing.rank.model_files import ModelError, get_model
from reviewbot.server.vectors import Chroma, SharedVectors
from tests.support.shop import SHOP

CALLERS = {
    f"job{n}.py": f"from pay import charge\n\n\ndef run{n}(card):\n    return charge(card) + {n}\n" for n in range(4)
}
CHANGE = {"pay.py": "def charge(card):\n    return card * 2\n"}


@pytest.fixture
def model():
    try:
        get_model(Settings().embedding_model)
    except ModelError as error:
        pytest.skip(error.cause)


@pytest.fixture
def silent_url():
    """A server of our own that never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def counted(worker):
    return [worker.metric("reviewbot_vectors_total", source=source) for source in ("embedded", "reused")]


@pytest.mark.usefixtures("model")
def test_a_second_worker_embeds_nothing_that_the_first_did(shared_site, chroma_url):
    site = shared_site
    site.settings |= {"embeddings": "true", "chroma_url": chroma_url}
    shop = site.repository(SHOP | CALLERS)
    shop.id = int.from_bytes(os.urandom(6))
    pulls = [shop.open_pull(CHANGE) for _ in range(2)]
    pulls[1].move_to(pulls[0].head)
    first = site.serve(cache_dir=site.folder / "cache-first")
    assert site.settle(site.app.announce(pulls[0])) == ["done"]
    embedded, reused = counted(first)
    assert embedded >= len(CALLERS) and reused == 0
    assert first.terminate() == 0

    second = site.serve(cache_dir=site.folder / "cache-second")
    assert site.settle(site.app.announce(pulls[1])) == ["done"]
    assert counted(second) == [0, embedded]
    by_first, by_second = (run["output"]["summary"] for run in shop.check_runs)
    assert by_first == by_second

    site.settle(site.app.deliver("installation", {"action": "deleted", "installation": {"id": shop.installation.id}}))
    assert [found for found in Chroma(chroma_url).ask("GET", "", list) if str(shop.id) in found["name"]] == []


@pytest.mark.usefixtures("model")
def test_with_chroma_down_a_review_still_finishes_and_is_ranked_by_the_model(site):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        server = site.serve(
            embeddings="true", chroma_url=f"http://user:chroma-password@127.0.0.1:{unused.getsockname()[1]}"
        )
        assert site.settle(site.app.announce(site.repository(SHOP | CALLERS).open_pull(CHANGE))) == ["done"]
    assert counted(server)[0] >= len(CALLERS)
    assert server.lines(message="Chroma was not used (ConnectionError).")
    assert "chroma-password" not in server.log.read_text()


def test_vectors_come_back_bit_for_bit_and_only_to_their_own_repository_and_model(chroma_url):
    chroma, repository = Chroma(chroma_url), int.from_bytes(os.urandom(6))
    stored = {f"key{n}": array("f", [1 / (n + 3), -1e-9, 0.7]).tobytes() for n in range(600)}
    SharedVectors(chroma, repository, "one").put("vector", stored)
    assert SharedVectors(chroma, repository, "one").get("vector", [*stored, "key1", "unknown"]) == stored
    assert SharedVectors(chroma, repository, "two").get("vector", stored) == {}
    assert SharedVectors(chroma, repository * 10, "one").get("vector", stored) == {}


def test_a_server_that_hangs_is_asked_once(silent_url, monkeypatch):
    shared = SharedVectors(Chroma(silent_url, timeout=0.05), 1, "model")
    assert (shared.get("vector", ["key"]), shared.fault) == ({}, "ReadTimeout")
    monkeypatch.delattr(Chroma, "ask")
    shared.put("vector", {"key": bytes(4)})
    assert shared.embedded == 1
