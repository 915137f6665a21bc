import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from reviewbot.config import Settings
from reviewbot.index import pool as pool_module
from reviewbot.index.pool import Pool
from reviewbot.languages.packed import Facts
from reviewbot.worker import Request

# The real child, with a parser that misbehaves when the source tells it to.
FAULTS = """\
import os, re
from dataclasses import replace
from reviewbot.worker import main
from reviewbot.languages.python import LANGUAGES

python = LANGUAGES["python"]
def recurse(): recurse()
faults = {
    b"crash": os.abort,
    b"hang": lambda: re.match("(a+)+b", "a" * 99),
    b"raise": lambda: [][0],
    b"recurse": recurse,
    b"grow": lambda: bytearray(1 << 30),
    b"print": lambda: os.write(1, b"noise"),
}
def parse(source):
    faults.get(source, int)()
    return python.parse(source)
LANGUAGES["python"] = replace(python, parse=parse)
main()
"""


@pytest.fixture
def pool():
    with closing(Pool(Settings(workers=2, parse_seconds=2, parse_memory_mb=256), FAULTS)) as pool:
        yield pool


LONG_COMMENT = "\n#" + "x" * 40_000
"""Makes a batch large enough to be shared between children."""


def request(source):
    return Request("python", source.encode())


def defined(reply):
    return Facts(reply.facts).definitions[1].name


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("crash", "it crashes the parser"),
        ("hang", "parsing it takes more than 2 s"),
        ("raise", "reviewbot failed to read it (IndexError: list index out of range)"),
        ("recurse", "nested too deeply"),
        ("print", ""),
        pytest.param(
            "grow",
            "parsing it takes too much memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit"),
        ),
    ],
)
def test_fault_costs_only_its_own_file(pool, source, problem):
    assert pool.parse(request(source)).problem == problem
    assert defined(pool.parse(request("def after(): ..."))) == "after"


def test_each_reply_of_a_batch_is_its_own_requests_despite_crashes(pool):
    sources = {
        f"f{number}": "crash" if number % 40 == 7 else f"def f{number}(): ...{LONG_COMMENT}" for number in range(100)
    }
    replies = dict(pool.parse_many((key, request(source)) for key, source in sources.items()))
    assert {key: reply.problem or defined(reply) for key, reply in replies.items()} == {
        key: "it crashes the parser" if source == "crash" else key for key, source in sources.items()
    }


def test_abandoned_batch_leaves_no_stale_reply(pool):
    batch = pool.parse_many((str(number), request("def early(): ..." + LONG_COMMENT)) for number in range(100))
    next(batch)
    batch.close()
    assert defined(dict(pool.parse_many([("late", request("def late(): ..."))]))["late"]) == "late"


def test_child_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "msgspec.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", str(tmp_path), *sys.path])
    with closing(Pool(Settings())) as pool:
        assert defined(pool.parse(request("def f(): ..."))) == "f"


def test_real_parser_survives_or_reports_its_known_traps():
    indented = "".join(f"{' ' * depth}if x:\n" for depth in range(520)) + " " * 520 + "'text'\n"
    with closing(Pool(Settings())) as pool:
        for source in (indented, "x = " + "f(" * 40_000 + ")" * 40_000):
            reply = pool.parse(request(source))
            assert reply.facts or reply.problem in ("it crashes the parser", "nested too deeply")
        assert defined(pool.parse(request("def after(): ..."))) == "after"


def test_child_runs_the_parents_copy_of_the_package(tmp_path, monkeypatch):
    (tmp_path / "reviewbot").mkdir()
    (tmp_path / "reviewbot/__init__.py").write_text("raise ImportError")
    home = Path(pool_module.__file__).parents[2]
    monkeypatch.chdir(home)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    with closing(Pool(Settings())) as pool:
        assert defined(pool.parse(request("def f(): ..."))) == "f"


FORKED = """\
import os, signal, sys
from pathlib import Path
from reviewbot.config import Settings
from reviewbot.index.pool import Pool
from reviewbot.worker import Request

secret = open(sys.argv[1])
pool = Pool(Settings(workers=1))
print(bool(pool.parse(Request("python", b"x = 1")).facts))
(child,) = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
print(Path(f"/proc/{child}/cmdline").read_bytes() == Path("/proc/self/cmdline").read_bytes())
print(sys.argv[1] in [os.readlink(link) for link in Path(f"/proc/{child}/fd").iterdir()])
os.kill(int(child), signal.SIGKILL)
os.waitid(os.P_PID, int(child), os.WEXITED | os.WNOWAIT)
print(bool(pool.parse(Request("python", b"y = 2")).facts))
pool.close()
"""


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux")
def test_a_small_process_forks_a_parser_that_holds_none_of_its_files_and_can_be_replaced(tmp_path):
    (secret := tmp_path / "secret").touch()
    output = subprocess.check_output([sys.executable, "-c", FORKED, secret], text=True)
    assert output.split() == ["True", "True", "False", "True"]
