"""Create the App through GitHub's manifest flow, from a page on loopback that works once."""

import base64
import hmac
import html
import ipaddress
import json
import os
import re
import secrets
import tempfile
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Annotated, Any, Final
from urllib.parse import parse_qsl, quote, urlsplit

import msgspec
from msgspec import Meta, Struct

from reviewbot.errors import ConfigError, ReviewbotError
from reviewbot.hosts.errors import HostError
from reviewbot.hosts.github.app import TOKEN_PERMISSIONS
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.endpoints import Endpoints
from reviewbot.server.events import SUBSCRIPTIONS

# These two let the App receive `issue_comment` and `merge_group`. Its tokens never carry them.
PERMISSIONS: Final = TOKEN_PERMISSIONS | {"issues": "read", "merge_queues": "read"}
_PURPOSES = {
    "metadata": "to learn who may give commands",
    "contents": "to fetch the code",
    "pull_requests": "to comment",
    "checks": "to give a verdict",
    "issues": "to hear commands in comments",
    "merge_queues": "to check what a merge queue is about to merge",
}
_FLOW_SECONDS = 3_600
"""GitHub's own limit."""
_STYLE = (
    ":root{color-scheme:light dark}"
    "body{font:16px/1.5 system-ui,sans-serif;max-width:42em;margin:3em auto;padding:0 1em}"
    "td,th{padding:.2em 1.2em .2em 0;text-align:left}code{overflow-wrap:anywhere}"
    "button{font:inherit;padding:.6em 1.2em;border:0;border-radius:6px;background:#1f6f3d;color:#fff;cursor:pointer}"
)


class Created(Struct):
    id: int
    pem: str
    html_url: Annotated[str, Meta(pattern=r"\Ahttps?://")]
    webhook_secret: str | None = None

    @property
    def install_url(self) -> str:
        return f"{self.html_url}/installations/new"


def manifest_for(name: str, address: str, *, public: bool) -> dict[str, Any]:
    """Return the App's manifest, without `redirect_url`, which the page adds."""
    hook = _hook_url(address)
    return {
        "name": name,
        "url": hook.removesuffix("/webhook"),
        "description": "A diff shows what changed; reviewbot shows who depended on it.",
        "public": public,
        "hook_attributes": {"url": hook, "active": True},
        "default_permissions": PERMISSIONS,
        "default_events": SUBSCRIPTIONS,
    }


def _hook_url(address: str) -> str:
    remedy = "Give the address at which GitHub will reach `reviewbot serve`, such as https://reviewbot.example.com"
    try:
        url = urlsplit(address.strip())
        name = url.hostname or ""
    except ValueError:
        name = ""
    if not name or url.scheme not in ("http", "https"):
        raise ConfigError("--url is not a web address.", remedy)
    is_local = name == "localhost" or name.endswith(".localhost")
    with suppress(ValueError):
        is_local = ipaddress.ip_address(name).is_loopback
    if is_local:
        raise ConfigError("GitHub cannot deliver webhooks to this machine's loopback address.", remedy)
    return url._replace(path=url.path.rstrip("/").removesuffix("/webhook") + "/webhook").geturl()


class SetupPage(ThreadingHTTPServer):
    """Serves the form at a secret path, and takes GitHub's one redirect."""

    def __init__(
        self, host: Endpoints, manifest: dict[str, Any], organisation: str | None, file: Path, port: int
    ) -> None:
        _require_writable(file)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise ConfigError(f"Cannot listen on port {port}: {error.strerror}.", "Choose another --port.") from None
        self._host, self._file = host, file
        self._secret, self._state = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._origin = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self._origin}/{self._secret}"
        self._manifest: dict[str, Any] = manifest | {"redirect_url": f"http://{self._origin}/created"}
        owner = f"/organizations/{quote(organisation, safe='')}" if organisation else ""
        self._target = f"{host.server_url}{owner}/settings/apps/new?state={self._state}"
        self._created: Created | None = None
        self._unsaved: Created | None = None
        self._lock = threading.Lock()
        self.done = threading.Event()

    def wait(self) -> Created:
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        try:
            self.done.wait(_FLOW_SECONDS)
        finally:
            self.shutdown()
        if self._created is None:
            raise ReviewbotError("No App was set up within an hour.", "Run `reviewbot setup` again.")
        return self._created

    def answer(self, host: str, target: str) -> tuple[int, str, str]:
        """Return a status, a title and HTML. The Host check keeps other sites from reaching the page."""
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        with self._lock:
            if host == self._origin and self._created is None:
                if _same(url.path, f"/{self._secret}"):
                    return 200, "Create the reviewbot App", self._form()
                if url.path == "/created" and _same(query.get("state", ""), self._state):
                    return self._finish(query.get("code", ""))
        return 404, "Not found", "<p>Open the address that <code>reviewbot setup</code> printed. It works once.</p>"

    def _form(self) -> str:
        rows = "".join(
            f"<tr><td>{name.replace('_', ' ').capitalize()}<td>{level}<td>{_PURPOSES[name]}"
            for name, level in PERMISSIONS.items()
        )
        return (
            f"<p>GitHub will ask you to confirm the name, and then send you back here. "
            f"It will deliver events to {_code(self._manifest['hook_attributes']['url'])}.</p>"
            f"<table><tr><th>Permission<th>Access<th>Why{rows}</table>"
            f"<p>The App's key and secret will be saved in {_code(self._file)}, for you alone to read.</p>"
            f'<form method="post" action="{html.escape(self._target)}">'
            f'<input type="hidden" name="manifest" value="{html.escape(json.dumps(self._manifest))}">'
            f"<button>Create the App on {html.escape(urlsplit(self._host.server_url).netloc)}</button></form>"
        )

    def _finish(self, code: str) -> tuple[int, str, str]:
        try:
            # GitHub hands the key over once, so it is kept here until it is on disk.
            created = self._unsaved = self._unsaved or self._convert(code)
            _save(self._file, created, self._host)
        except (HostError, ValueError, OSError) as error:
            cause = error.cause if isinstance(error, HostError) else str(error)
            return 502, "The App is not set up yet", f"<p>{html.escape(cause)}</p><p>Reload this page to try again.</p>"
        self._created = created
        return (
            201,
            "The App is ready",
            f"<p>Its credentials are in {_code(self._file)}.</p><ol><li>Start <code>reviewbot serve</code>."
            f'<li><a href="{html.escape(created.install_url)}">Install the App</a> on your repositories.</ol>',
        )

    def _convert(self, code: str) -> Created:
        if not re.fullmatch(r"[\w-]+", code, re.ASCII):
            raise ValueError("GitHub's redirect has no code.")
        return msgspec.convert(Client(self._host, None).write("POST", f"/app-manifests/{code}/conversions"), Created)


class _Handler(BaseHTTPRequestHandler):
    server: SetupPage
    timeout = 10

    def do_GET(self) -> None:
        status, title, content = self.server.answer(self.headers.get("Host", ""), self.path)
        page = (
            f'<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f"<title>{title}</title><style>{_STYLE}</style><main><h1>{title}</h1>{content}</main></html>"
        ).encode(errors="replace")
        try:
            self.send_response(status)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(page)))
            self.send_header(
                "Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
            )
            self.send_header("Referrer-Policy", "origin")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(page)
        finally:
            if status == 201:
                self.server.done.set()

    def log_message(self, format: str, *arguments: Any) -> None:
        """Log nothing, since requests hold the page's secret and GitHub's code."""


def _require_writable(file: Path) -> None:
    """Check the file before the App is created, since GitHub hands over its key only once."""
    if os.path.lexists(file):
        raise ConfigError(f"{file} exists, and may hold another App's key.", "Move it away, or give --env-file PATH.")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=file.parent).close()
    except OSError as error:
        raise ConfigError(
            f"{file} cannot be written: {error.strerror}.", "Give another with --env-file PATH."
        ) from None


def _save(file: Path, created: Created, host: Endpoints) -> None:
    """Write unquoted values on one line each, which Docker, Compose, systemd and shells all read alike."""
    variables = {
        "REVIEWBOT_APP_ID": created.id,
        "REVIEWBOT_WEBHOOK_SECRET": created.webhook_secret or "",
        "REVIEWBOT_PRIVATE_KEY": base64.b64encode(created.pem.encode()).decode(),
        "GITHUB_SERVER_URL": host.server_url,
        "GITHUB_API_URL": host.api_url,
        "GITHUB_GRAPHQL_URL": host.graphql_url,
    }
    descriptor = os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        with open(descriptor, "w", encoding="utf-8") as stream:
            stream.writelines(f"{name}={value}\n" for name, value in variables.items())
            stream.flush()
            os.fsync(descriptor)
    except OSError:
        file.unlink()
        raise


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _code(text: object) -> str:
    return f"<code>{html.escape(str(text))}</code>"
