"""The server over HTTP: who may reach it, and its routes."""

import hmac
import ipaddress
import os
import socket
from typing import Any, Final
from urllib.parse import urlsplit

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from reviewbot.errors import ReviewbotError

TOKEN_VARIABLE: Final = "REVIEWBOT_MCP_TOKEN"
ROUTES: Final = {"http": "/mcp", "sse": "/sse"}
_SHORTEST_TOKEN = 16
_TOKEN_REMEDY = f"Set {TOKEN_VARIABLE} to a secret, such as the output of: openssl rand -hex 24"
_SHUTDOWN_SECONDS = 2


def token_for(host: str) -> str:
    """Return the bearer token. Only loopback may go without one."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not _is_loopback(host):
        raise ReviewbotError(
            f"Other machines could read the repository through `{host}`, so it needs a token.", _TOKEN_REMEDY
        )
    if token and len(token) < _SHORTEST_TOKEN:
        raise ReviewbotError(f"{TOKEN_VARIABLE} is shorter than {_SHORTEST_TOKEN} characters.", _TOKEN_REMEDY)
    return token


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = f"Port {port} of {host} cannot be opened: {getattr(error, 'strerror', None) or error}."
        raise ReviewbotError(cause, "Choose another with --port or --host.") from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def serve(server: MCPServer[Any], transport: str, listener: socket.socket, token: str, repository: str) -> None:
    @server.custom_route("/info", ["GET"])  # type: ignore[untyped-decorator]
    async def info(request: Request) -> Response:
        about = {"schema": 1, "name": server.name, "version": server.version, "repository": repository}
        tools = [tool.name for tool in await server.list_tools()]
        return JSONResponse(about | {"transport": transport, "route": ROUTES[transport], "tools": tools})

    # The guard checks the Host and Origin headers of every route, so the SDK's check of its own routes is off.
    make_app = server.sse_app if transport == "sse" else server.streamable_http_app
    app = make_app(transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False))
    config = uvicorn.Config(
        _Guard(app, token), log_level="warning", timeout_graceful_shutdown=_SHUTDOWN_SECONDS, ws="none"
    )
    uvicorn.Server(config).run([listener])


class _Guard:
    """Checks the token, Host and Origin. The SDK's own check of tokens would send clients to an OAuth server."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, os.fsencode(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), self._token)
        ):
            return JSONResponse({"error": "The bearer token is missing or wrong."}, 401, {"WWW-Authenticate": "Bearer"})
        # A web page can reach loopback under a name of its own. It cannot know a token, so with one any name will do.
        if not (self._token or _is_loopback_url(f"//{request.headers.get('host', '')}")):
            return JSONResponse({"error": "Without a token, the Host header must name loopback."}, 421)
        if "origin" in request.headers and not _is_loopback_url(request.headers["origin"]):
            return JSONResponse({"error": "Requests from other sites' pages are refused."}, 403)
        return None


def _is_loopback_url(url: str) -> bool:
    try:
        return _is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
