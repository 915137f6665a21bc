"""The fake's state, and what every request passes through: tokens, permissions, limits and faults."""

import base64
import itertools
import re
import secrets
import threading
import time
import traceback
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.fake_github import checks, comments, description, git_http, graphql, pulls
from tests.support.fake_github.repositories import FakeRepository
from tests.support.fake_github.web import Refusal, Response, listen

WRITE = {"metadata": "read", "contents": "read", "pull_requests": "write", "checks": "write"}
READ_ONLY = dict.fromkeys(WRITE, "read")


@dataclass
class Token:
    login: str
    permissions: dict
    repositories: set | None
    """The names of those that it can see, or None for all."""
    expires_at: float
    value: str = field(default_factory=lambda: f"ghs_{secrets.token_hex(24)}")
    quota: int = 5_000
    """Requests left until `quota_resets_at`."""
    quota_resets_at: float = 0
    creations: list = field(default_factory=list)

    def may(self, needs):
        permission, level = needs.split(":")
        return self.permissions.get(permission) in {"write", level}

    def sees(self, repository):
        return self.repositories is None or repository.name in self.repositories


@dataclass
class _Interception:
    method: str
    pattern: str
    act: object
    times: int


class FakeGitHub:
    bot = "github-actions[bot]"

    def __init__(self, folder, *, enterprise=False):
        self.folder = Path(folder) / "fake-github"
        self.repositories = {}
        self.tokens = {}
        self.requests = []
        self.violations = []
        """What GitHub would have taken, but a reader would not: live mentions and markup. Also the fake's crashes."""
        self.creations_a_minute = 80
        self.old_wording = False
        self.object_format = "sha1"
        self.lock = threading.RLock()
        self._ids = itertools.count(2**32 + 1)
        self._skipped_seconds = 0.0
        self._interceptions = []
        self._routes = [pulls.routes, comments.routes, checks.routes, graphql.routes]
        self._server = listen(self._answer)
        self.server_url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = self.server_url + ("/api/v3" if enterprise else "")
        self.graphql_url = self.server_url + ("/api/graphql" if enterprise else "/graphql")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, kind, *exception):
        self._server.shutdown()
        self._server.server_close()
        if kind is None:
            assert self.violations + description.faults(self.requests) == []

    def environment(self):
        names = {"SERVER": self.server_url, "API": self.api_url, "GRAPHQL": self.graphql_url}
        return {f"GITHUB_{name}_URL": url for name, url in names.items()}

    def create_repository(self, name, files=None, *, source=None):
        """A repository with `files` on `main`, or a clone of the one at `source`."""
        self.repositories[name] = FakeRepository(self, name, files, source)
        return self.repositories[name]

    def issue_token(self, permissions=WRITE, *, login="github-actions[bot]", repositories=None, lifetime=3600):
        token = Token(login, dict(permissions), repositories and set(repositories), self.now() + lifetime)
        self.tokens[token.value] = token
        return token

    def add_routes(self, routes):
        self._routes.insert(0, routes)

    def next_id(self):
        return next(self._ids)

    def now(self):
        return time.time() + self._skipped_seconds

    def sleep(self, seconds):
        """Move the fake's clock. A client that is given this as its `sleep` waits in no time."""
        self._skipped_seconds += seconds

    @property
    def writes(self):
        return [request for request in self.requests if request.is_write]

    def intercept(self, method, pattern, act, *, times=1):
        """Answer the next requests whose path holds `pattern` by `act(request, proceed)`. None hangs up."""
        self._interceptions.append(_Interception(method, pattern, act, times))

    def before(self, method, pattern, event, *, times=1):
        """Let `event()` happen just before a request is served: a push, a deletion, a kill."""

        def act(request, proceed):
            event()
            return proceed()

        self.intercept(method, pattern, act, times=times)

    def fail(self, method, pattern, status, message="Server Error", *, took_effect=False, headers=None, times=1):
        """Refuse a request, perhaps after carrying it out. With a status of None the connection is dropped."""

        def act(request, proceed):
            if took_effect:
                proceed()
            return status and Refusal(status, message, headers=headers).response

        self.intercept(method, pattern, act, times=times)

    def fail_graphql(self, error, *, times=1):
        """Answer GraphQL queries with status 200 and this error, as a spent budget and a timeout do."""
        self.intercept("POST", "/graphql$", lambda request, proceed: Response({"errors": [error]}), times=times)

    def authenticate(self, request):
        scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
        if len(request.headers.get_all("Authorization", [])) > 1:
            raise Refusal(400, "Duplicate header: Authorization")
        if scheme.lower() == "basic":
            credential = base64.b64decode(credential).decode().partition(":")[2]
        token = self.tokens.get(credential)
        if token is None or token.expires_at <= self.now():
            raise Refusal(401, "Bad credentials", headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
        return token

    def authorize(self, request, name, needs):
        repository = self.repositories.get(name)
        if repository is None or (request.token and not request.token.sees(repository)):
            raise Refusal(404, "Not Found")
        if needs and not request.token.may(needs):
            headers = {"X-Accepted-GitHub-Permissions": needs.replace(":", "=")}
            raise Refusal(403, "Resource not accessible by integration", headers=headers)
        return repository

    def _answer(self, request):
        request.github = self
        prefix = self.api_url.removeprefix(self.server_url)
        is_api = request.path.startswith(prefix) or self.server_url + request.path == self.graphql_url
        request.path = request.path.removeprefix(prefix)
        self.requests.append(request)
        act = self._take_interception(request) or (lambda request, proceed: proceed())
        try:
            response = act(request, lambda: self._serve(request, is_api))
        except Exception:
            self.violations.append(traceback.format_exc())
            response = Response({"message": "The fake crashed"}, 400)
        request.status = response and response.status
        return response

    def _take_interception(self, request):
        with self.lock:
            for waiting in self._interceptions:
                if waiting.times and waiting.method == request.method and re.search(waiting.pattern, request.path):
                    waiting.times -= 1
                    return waiting.act
        return None

    def _serve(self, request, is_api):
        try:
            if found := git_http.routes.find(request):
                return self._call(request, *found)
            self._follow_repository_id(request)
            found = next(filter(None, (routes.find(request) for routes in self._routes)), None)
            if found is None or not (is_api or found[-1]):
                raise Refusal(404, "Not Found")
            if not request.headers.get("User-Agent"):
                raise Refusal(403, "Missing or invalid User Agent string")
            with self.lock:
                return self._call(request, *found)
        except Refusal as refusal:
            return refusal.response

    def _follow_repository_id(self, request):
        if match := re.match(r"/repositories/(\d+)", request.path):
            names = [name for name, repository in self.repositories.items() if repository.id == int(match[1])]
            request.path = f"/repos/{''.join(names[:1])}{request.path[match.end() :]}"

    def _call(self, request, handler, fields, needs, public):
        if not public:
            request.token = self.authenticate(request)
            self._spend(request)
        if "repo" in fields:
            request.repository = self.authorize(request, fields.pop("repo"), needs)
        answer = handler(request, **fields)
        return answer if isinstance(answer, Response) else Response(answer)

    def _spend(self, request):
        token, now = request.token, self.now()
        if now >= token.quota_resets_at:
            token.quota, token.quota_resets_at = 5_000, now + 3600
        if token.quota <= 0:
            # A client compares the time of the reset with the real clock.
            reset = str(int(token.quota_resets_at - self._skipped_seconds) + 1)
            headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Limit": "5000", "X-RateLimit-Reset": reset}
            raise Refusal(403, "API rate limit exceeded for installation.", headers=headers)
        token.quota -= 1
        if request.method == "POST" and request.is_write:
            token.creations = [moment for moment in token.creations if moment > now - 60]
            if len(token.creations) >= self.creations_a_minute:
                raise Refusal(403, "You have exceeded a secondary rate limit.", headers={"Retry-After": "60"})
            token.creations.append(now)
