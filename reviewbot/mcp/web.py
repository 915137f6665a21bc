"""The server over HTTP: who may reach it, and its routes."""

import hmac
import ipaddress
import os
import socket
from typing import Any, Final

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from reviewbot.errors import ReviewbotError

TOKEN_VARIABLE: Final = "REVIEWBOT_MCP_TOKEN"
ROUTES: Final = {"http": "/mcp", "sse": "/sse"}
_SHORTEST_TOKEN = 16
_MAKE_ONE = f"Set {TOKEN_VARIABLE} to a secret, such as the output of: openssl rand -hex 24"
_GOODBYE_SECONDS = 2


def token_for(host: str) -> str:
    """The bearer token. Only loopback may go without one."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token and not _is_loopback(host):
        raise ReviewbotError(
            f"Other machines could read the repository through `{host}`, so it needs a token.", _MAKE_ONE
        )
    if token and len(token) < _SHORTEST_TOKEN:
        raise ReviewbotError(f"{TOKEN_VARIABLE} is shorter than {_SHORTEST_TOKEN} characters.", _MAKE_ONE)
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

    # A web page can reach loopback under a name of its own. It cannot know a token, so with one any name will do.
    names = ["127.0.0.1:*", "localhost:*", "[::1]:*", address_of(listener)]
    security = TransportSecuritySettings(
        enable_dns_rebinding_protection=not token,
        allowed_hosts=names,
        allowed_origins=[f"http://{one}" for one in names],
    )
    make_app = server.sse_app if transport == "sse" else server.streamable_http_app
    app = _Guard(make_app(transport_security=security), token, security)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GOODBYE_SECONDS, ws="none")
    uvicorn.Server(config).run([listener])


class _Guard:
    """It stands before every route. The SDK's own check of tokens would send clients to look for an OAuth server."""

    def __init__(self, app: ASGIApp, token: str, security: TransportSecuritySettings) -> None:
        self._app, self._token, self._names = app, os.fsencode(token), TransportSecurityMiddleware(security)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), self._token)
        ):
            return JSONResponse({"error": "The bearer token is missing or wrong."}, 401, {"WWW-Authenticate": "Bearer"})
        return await self._names.validate_request(request)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
