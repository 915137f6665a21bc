"""`.reviewbot.toml` links to a file of the repository. `local` obeys it; the Action must too, or say it does not."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mishaps_kit import JOB, NEW_PAY, PAY, RB, action, commit, end, make, run

sent = []


class Claude(BaseHTTPRequestHandler):
    def do_POST(self):
        sent.append(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(400), self.send_header("Content-Length", "2"), self.end_headers(), self.wfile.write(b"{}")

    def log_message(*_):
        return None


claude = ThreadingHTTPServer(("127.0.0.1", 0), Claude)
threading.Thread(target=claude.serve_forever, daemon=True).start()
LLM = {
    "REVIEWBOT_LLM": "true",
    "ANTHROPIC_API_KEY": "fake",
    "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{claude.server_port}",
    "NO_PROXY": "127.0.0.1",
}
repo = make(
    {
        "ci/reviewbot.toml": 'fail-on = "breaks"\nllm = false\n',
        "pay.py": PAY,
        "job.py": JOB,
        "fee.py": "def fee():\n    return 1\n",
        "bill.py": "from fee import fee\n\n\ndef bill():\n    return fee()\n",
    }
)
os.symlink("ci/reviewbot.toml", repo / ".reviewbot.toml"), commit(repo, {})
commit(repo, {"pay.py": NEW_PAY, "fee.py": "def fee():\n    return 2\n"}, "pr")
local, sent_locally = run(repo, RB, "local", **LLM).returncode, len(sent)
done, checks, _ = action(repo, **LLM)
end(
    done.returncode != 0 and not sent,
    f"local: exit {local}, {sent_locally} requests to Claude; "
    f"Action: exit {done.returncode}, checks {checks}, {len(sent) - sent_locally} requests",
)
