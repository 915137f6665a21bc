"""What the cases of `mishaps` share: throw-away repositories, and a small GitHub on loopback."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RB = shutil.which(sys.argv[1]) or sys.exit("usage: CASE REVIEWBOT")
RB, TOP = os.path.abspath(RB), Path(tempfile.mkdtemp()).resolve()
atexit.register(shutil.rmtree, TOP, True)
os.environ.update(
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_CONFIG_NOSYSTEM="1",
    GIT_AUTHOR_NAME="t",
    GIT_AUTHOR_EMAIL="t@example.invalid",
    GIT_COMMITTER_NAME="t",
    GIT_COMMITTER_EMAIL="t@example.invalid",
    REVIEWBOT_CACHE_DIR=str(TOP / "cache"),
    REVIEWBOT_DATA_DIR=str(TOP / "data"),
    REVIEWBOT_USER_CONFIG=str(TOP / "none.toml"),
    REVIEWBOT_EMBEDDINGS="false",
)
PAY, NEW_PAY = "def charge(card):\n    return card\n", "def charge(card, currency):\n    return card\n"
JOB = "from pay import charge\n\n\ndef settle(card):\n    return charge(card)\n"


def run(cwd, *command, **env):
    return subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=600,
    )


def git(repo, *arguments):
    done = run(repo, "git", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(repo, files, branch=None):
    if branch:
        git(repo, "switch", "-qc", branch)
    for name, text in files.items():
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).unlink() if text is None else (repo / name).write_bytes(
            text if isinstance(text, bytes) else text.encode()
        )
    git(repo, "add", "-A"), git(repo, "commit", "-qm", "c", "--allow-empty")
    return git(repo, "rev-parse", "HEAD")


def make(files, branch="main"):
    repo = Path(tempfile.mkdtemp(dir=TOP))
    git(repo, "init", "-qb", branch), commit(repo, files)
    return repo


def end(right, saw):
    print(("right: " if right else "WRONG: ") + " ".join(saw.split()))
    sys.exit(not right)


def action(repo, *, api_head=None, lagging_reads=10**9, **env):
    """Run the Action on HEAD against main, with a small GitHub on loopback. Return the process, checks and comments."""
    import threading
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    tip, head, checks, comments, reads = git(repo, "rev-parse", "main"), git(repo, "rev-parse", "HEAD"), [], [], []

    def pull(sha):
        home = {"full_name": "o/r"}
        return {
            "number": 1,
            "state": "open",
            "base": {"sha": tip, "ref": "main", "repo": home},
            "head": {"sha": sha, "ref": "pr", "repo": home},
        }

    class GitHub(BaseHTTPRequestHandler):
        def do_GET(self):
            path, body = (
                self.path.split("?")[0],
                json.loads(self.rfile.read(int(self.headers.get("Content-Length") or 0)) or "{}"),
            )
            if self.command != "GET":
                (checks if "/check-runs" in path else comments).append(body)
                reply = {"id": 1}
            elif path.endswith("/pulls/1"):
                reads.append(1)
                reply = pull(api_head if api_head and len(reads) <= lagging_reads else head)
            elif "/compare/" in path:
                reply = {"base_commit": {"sha": tip}, "merge_base_commit": {"sha": git(repo, "merge-base", tip, head)}}
            else:
                reply = {"check_runs": []} if path.endswith("/check-runs") else []
            data = json.dumps(reply).encode()
            (
                self.send_response(200),
                self.send_header("Content-Length", str(len(data))),
                self.end_headers(),
                self.wfile.write(data),
            )

        do_POST = do_PATCH = do_GET

        def log_message(*_):
            return None

    server = ThreadingHTTPServer(("127.0.0.1", 0), GitHub)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host, work = f"http://127.0.0.1:{server.server_port}", Path(tempfile.mkdtemp(dir=TOP))
    event = {"action": "synchronize", "before": api_head or tip, "after": head, "pull_request": pull(head)}
    (work / "event.json").write_text(json.dumps(event))
    done = run(
        repo,
        RB,
        "action",
        GITHUB_TOKEN="t",
        GITHUB_EVENT_NAME="pull_request",
        GITHUB_EVENT_PATH=str(work / "event.json"),
        GITHUB_WORKSPACE=str(repo),
        GITHUB_REPOSITORY="o/r",
        GITHUB_API_URL=host,
        GITHUB_SERVER_URL=host,
        RUNNER_TEMP=str(work),
        GITHUB_GRAPHQL_URL=host + "/graphql",
        GITHUB_STEP_SUMMARY=str(work / "summary"),
        GITHUB_OUTPUT=str(work / "output"),
        **env,
    )
    server.shutdown()
    return done, [check["conclusion"] for check in checks if "conclusion" in check], comments
