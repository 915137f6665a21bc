"""`reviewbot mcp`."""

from contextlib import closing
from pathlib import Path

import click

from reviewbot import extras
from reviewbot.cli import options


@click.command("mcp")
@options.repo
@click.option(
    "--transport",
    type=click.Choice(["stdio", "http", "sse"], case_sensitive=False),
    default="stdio",
    help="http is streamable HTTP. Default: stdio.",
)
@click.option("--host", metavar="ADDRESS", help="Default: 127.0.0.1. Any but loopback needs REVIEWBOT_MCP_TOKEN.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default: 8765. With 0, any free one.")
@click.option("--allow-rename", is_flag=True, help="Offer the tool that applies a rename to the working tree.")
def command(repo_path: Path, transport: str, host: str | None, port: int | None, allow_rename: bool) -> None:
    """Offer the questions and the review to a coding agent, over the Model Context Protocol."""
    if transport == "stdio" and (host, port) != (None, None):
        raise click.UsageError("--host and --port go with --transport http or sse.")
    extras.require("The MCP server", "mcp", "mcp")
    from reviewbot.mcp import web
    from reviewbot.mcp.session import Session
    from reviewbot.mcp.tools import make_server

    with closing(Session(repo_path)) as session:
        server = make_server(session, allow_rename=allow_rename)
        if transport == "stdio":
            server.run("stdio")
            return
        host = host or "127.0.0.1"
        token = web.token_for(host)
        with web.listen(host, 8765 if port is None else port) as listener:
            click.echo(f"Listening on http://{web.address_of(listener)}{web.ROUTES[transport]}", err=True)
            web.serve(server, transport, listener, token, (session.repo.root or session.repo.git_dir).name)
