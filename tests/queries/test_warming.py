import signal
import subprocess
import threading
import time

import pytest

from reviewbot.config import Settings
from tests.queries.shop import text
from tests.support.repos import REVIEWBOT


def test_watching_keeps_the_graph_warm_and_outlives_half_typed_settings(shop):
    text(shop, "index", "--graph")
    command = [*REVIEWBOT, "index", "--watch", "--repo", shop.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def wait_for(words):
            said.append("")
            while words not in said[-1]:
                said.append(watcher.stdout.readline())
                assert said[-1], said

        said, patience = [], threading.Timer(60, watcher.kill)
        patience.start()
        try:
            wait_for("0 files newly resolved")
            shop.write({".reviewbot.toml": "exclude = ["})
            wait_for(".reviewbot.toml")
            shop.write({"pay/late.py": "def late(): ...\n", ".reviewbot.toml": None})
            wait_for("1 file newly resolved")
        finally:
            patience.cancel()
            watcher.send_signal(signal.SIGTERM)
    assert "0 newly parsed.\nThe graph: 0 files" in text(shop, "index", "--graph")


def test_the_post_commit_hook_warms_in_the_background_after_an_earlier_hook(shop):
    earlier = "#!/bin/sh\ntouch .git/ran\n"
    shop.write({".git/hooks/post-commit": earlier})
    (hook := shop.path / ".git/hooks/post-commit").chmod(0o755)
    text(shop, "hook", "install", "post-commit")
    text(shop, "sql", "select 1")
    shop.commit({"pay/late.py": "def late(): ...\n"})
    deadline = time.monotonic() + 120
    while len(list(Settings().cache_folder.glob("*/graph-*.sqlite"))) < 2:
        if time.monotonic() > deadline:
            pytest.fail("The hook built nothing.")
        time.sleep(0.1)
    assert "0 newly parsed.\nThe graph: 0 files" in text(shop, "index", "--graph")
    text(shop, "hook", "uninstall")
    assert ((shop.path / ".git/ran").exists(), hook.read_text()) == (True, earlier)
