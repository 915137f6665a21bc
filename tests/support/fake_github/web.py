"""HTTP for the fake: requests, responses, routes and pages."""

import json
import re
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit


@dataclass
class Request:
    method: str
    path: str
    """Without the API's prefix, and still percent-encoded."""
    query: dict
    headers: Any
    body: bytes
    github: Any = None
    token: Any = None
    repository: Any = None
    status: int | None = None

    @property
    def json(self):
        return json.loads(self.body) if self.body else None

    @property
    def is_write(self):
        """A GraphQL query and a git fetch are POSTs that only read."""
        if self.path.endswith("/graphql"):
            return self.json["query"].lstrip().startswith("mutation")
        return self.method != "GET" and not self.path.endswith("/git-upload-pack")

    def __repr__(self):
        return f"<{self.method} {self.path} {self.status}>"


@dataclass
class Response:
    body: Any = None
    """Bytes, or a value to send as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status, message, errors=None, headers=None):
        body = {"message": message, "status": str(status)} | ({"errors": errors} if errors else {})
        self.response = Response(body, status, headers or {})


class Routes:
    """Handlers take the request and the pattern's fields, and return a `Response` or a value for JSON.

    `{repo}` matches OWNER/NAME and sets `request.repository`, `{id}` and `{number}` are integers, and `{name*}` may
    hold slashes. With `needs="checks:write"` the token must have that permission on the repository. With
    `public=True` the handler checks credentials itself.
    """

    def __init__(self):
        self.table = []

    def __call__(self, method, pattern, *, needs=None, public=False):
        def register(handler):
            self.table.append((method, re.compile(re.sub(r"\{(\w+)(\*?)\}", _field, pattern)), handler, needs, public))
            return handler

        return register

    def find(self, request):
        for method, pattern, handler, needs, public in self.table:
            if method == request.method and (match := pattern.fullmatch(request.path)):
                fields = {
                    name: int(value) if name in ("id", "number") else unquote(value)
                    for name, value in match.groupdict().items()
                }
                return handler, fields, needs, public
        return None


def _field(match):
    name, spans_slashes = match.groups()
    shape = {"repo": "[^/]+/[^/]+?", "id": r"\d+", "number": r"\d+"}.get(name, ".+" if spans_slashes else "[^/]+")
    return f"(?P<{name}>{shape})"


def page(request, items, key=None):
    """One page of a list. As on GitHub, the links name the repository by its ID."""
    size, number = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    shown = items[(number - 1) * size : number * size]
    headers = {}
    if number * size < len(items):
        path = request.path
        if request.repository:
            path = re.sub("^/repos/[^/]+/[^/]+", f"/repositories/{request.repository.id}", path)
        query = urlencode(request.query | {"page": number + 1})
        headers["Link"] = f'<{request.github.api_url}{path}?{query}>; rel="next"'
    return Response({"total_count": len(items), key: shown} if key else shown, headers=headers)


def listen(answer):
    """A server on a free loopback port. `answer` takes a `Request` and gives a `Response`, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            url = urlsplit(self.path)
            response = answer(Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, self.read()))
            if response is None:
                return
            is_json = not isinstance(response.body, bytes) and response.body is not None
            body = json.dumps(response.body).encode() if is_json else response.body or b""
            self.send_response(response.status)
            for name, value in ({"Content-Type": "application/json"} | response.headers).items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def read(self):
            if self.headers.get("Transfer-Encoding") != "chunked":
                return self.rfile.read(int(self.headers.get("Content-Length", 0)))
            chunks = []
            while size := int(self.rfile.readline(), 16):
                chunks.append(self.rfile.read(size + 2)[:size])
            self.rfile.readline()
            return b"".join(chunks)

        def log_message(self, *arguments):
            pass

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

        def handle_error(self, request, address):
            """Tests kill clients in mid-request. The fake's own faults are caught before they get here."""

    return Server(("127.0.0.1", 0), Handler)
