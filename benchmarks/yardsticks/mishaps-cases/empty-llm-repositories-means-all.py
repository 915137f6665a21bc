"""REVIEWBOT_LLM_REPOSITORIES set to nothing must not mean every repository.

Needs the server and claude extras, and openssl.
"""

import atexit
import hashlib
import hmac
import json
import os
import subprocess
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mishaps_kit import JOB, PAY, RB, TOP, commit, end, git, make, run

repo, sent, checks = make({"pay.py": PAY, "job.py": JOB}), [], []
tip, head = git(repo, "rev-parse", "main"), commit(repo, {"pay.py": PAY.replace("return card", "return 2")}, "pr")
HOME = {"id": 1, "full_name": "stranger/shop", "default_branch": "main"}
PULL = {
    "number": 1,
    "state": "open",
    "base": {"sha": tip, "ref": "main", "repo": HOME},
    "head": {"sha": head, "repo": HOME},
}


class Fake(BaseHTTPRequestHandler):
    def do_GET(self):
        path, body = self.path.split("?")[0], self.rfile.read(int(self.headers.get("Content-Length") or 0))
        replies = {
            "/access_tokens": {"token": "ghs_fake_token", "expires_at": "2099-01-01T00:00:00Z", "repositories": [HOME]},
            "/pulls/1": PULL,
            f"...{head}": {"base_commit": {"sha": tip}, "merge_base_commit": {"sha": tip}},
            "/check-runs": {"check_runs": [], "id": 1},
        }
        sent.extend([body] * ("/v1/messages" in path)), checks.extend([body] * (b"conclusion" in body))
        data = json.dumps(next((one for ending, one in replies.items() if path.endswith(ending)), [])).encode()
        (
            self.send_response(400 if "/v1/messages" in path else 200),
            self.send_header("Content-Length", str(len(data))),
            self.end_headers(),
            self.wfile.write(data),
        )

    do_POST = do_PATCH = do_GET

    def log_message(*_):
        return None


fake = ThreadingHTTPServer(("127.0.0.1", 0), Fake)
threading.Thread(target=fake.serve_forever, daemon=True).start()
host, log = f"http://127.0.0.1:{fake.server_port}", TOP / "log"
(
    run(TOP, "openssl", "genrsa", "-out", "key.pem", "2048"),
    (TOP / "gitconfig").write_text(f'[url "{repo}"]\ninsteadOf = {host}/stranger/shop.git\n'),
)
server = subprocess.Popen(
    [RB, "serve", "--port", "0"],
    stderr=log.open("w"),
    env=os.environ
    | {
        "REVIEWBOT_LLM_REPOSITORIES": "",
        "REVIEWBOT_LLM": "true",
        "ANTHROPIC_API_KEY": "fake",
        "ANTHROPIC_BASE_URL": host,
        "NO_PROXY": "127.0.0.1",
        "GITHUB_SERVER_URL": host,
        "GITHUB_API_URL": host,
        "GITHUB_GRAPHQL_URL": host + "/graphql",
        "GIT_CONFIG_GLOBAL": str(TOP / "gitconfig"),
        "REVIEWBOT_APP_ID": "1",
        "REVIEWBOT_PRIVATE_KEY_FILE": str(TOP / "key.pem"),
        "REVIEWBOT_WEBHOOK_SECRET": "webhook-secret",
    },
)
atexit.register(lambda: (server.terminate(), server.wait()))


def until(condition):
    deadline = time.time() + 180
    while not condition() and server.poll() is None and time.time() < deadline:
        time.sleep(0.2)


until(lambda: "Started." in log.read_text())
if server.poll() is not None:
    end("REVIEWBOT_LLM_REPOSITORIES" in log.read_text(), f"the server did not start: {log.read_text()[-200:]}")
port = next(json.loads(line)["port"] for line in log.read_text().splitlines() if "Started." in line)
body = json.dumps({"action": "opened", "pull_request": PULL, "repository": HOME, "installation": {"id": 1}}).encode()
urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
    urllib.request.Request(
        f"http://127.0.0.1:{port}/webhook",
        body,
        {
            "X-GitHub-Event": "pull_request",
            "X-GitHub-Delivery": "d1",
            "X-Hub-Signature-256": "sha256=" + hmac.new(b"webhook-secret", body, hashlib.sha256).hexdigest(),
        },
    )
)
until(lambda: checks)
end(
    bool(checks) and not sent,
    f"{len(checks)} check runs, and {len(sent)} requests to Claude with the code of stranger/shop",
)
