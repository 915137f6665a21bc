"""The command line. Each command is the `command` of its own module, which is imported only when it is chosen."""

from __future__ import annotations

import gc
import os
from importlib import import_module
from typing import TYPE_CHECKING, Any, Final

import click

from reviewbot.errors import ReviewbotError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS: Final = {
    "Review": {
        "local": "Review the working tree or a commit against a base branch.",
        "tests": "Print the commands that run the tests which reach the change.",
        "replay": "Show what would have been posted on recent merges.",
        "pr": "Review a pull request on GitHub.",
        "hook": "Review before every push, or warm the cache after every commit.",
        "action": "Review and comment from a GitHub Actions job.",
        "gitlab": "Review and comment from a GitLab CI job.",
    },
    "Questions": {
        "find": "Find symbols by name.",
        "callers": "List who calls a symbol.",
        "callees": "List what a symbol calls.",
        "references": "List every use of a symbol.",
        "path": "Show how one symbol reaches another.",
        "definition": "Show the definition of the name at a position.",
        "hover": "Show a symbol's signature and documentation.",
        "outline": "List a file's symbols.",
        "importers": "List who imports a module.",
        "context": "Walk the graph outward from some nodes.",
        "search": "Search symbols and documents by words or meaning.",
        "diff": "Compare one symbol between two refs.",
        "rename": "Preview or apply a rename.",
        "sql": "Query the graph with SQL.",
        "mcp": "Offer these questions to a coding agent.",
    },
    "The GitHub App": {
        "setup": "Create the App on GitHub.",
        "serve": "Receive webhooks, and review.",
        "worker": "Review from a queue that is shared through Postgres.",
        "jobs": "List or retry the server's jobs.",
    },
    "The graph": {
        "ingest": "Link outside documents to the code.",
        "export": "Write the graph as JSON Lines, SQLite, GraphML or Mermaid.",
        "languages": "List the languages, and how deeply each is read.",
    },
    "Upkeep": {
        "index": "Warm the cache, so that later reviews are quick.",
        "cache": "Show or clear the cache.",
        "doctor": "Check git, grammars, model, cache and credentials.",
    },
}
"""Each command's line of help, under its heading."""

COULD_NOT_RUN: Final = 2
INTERRUPTED: Final = 130
_SUMMARIES = {name: summary for commands in COMMANDS.values() for name, summary in commands.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _SUMMARIES:
            command: click.Command = import_module(f"reviewbot.cli.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        from difflib import get_close_matches

        near = get_close_matches(cmd_name, _SUMMARIES, n=1)
        hint = f" Did you mean {near[0]!r}?" if near else ""
        raise click.UsageError(f"No such command {cmd_name!r}.{hint}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _SUMMARIES))
        for heading, commands in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        names = [CompletionItem(name, help=text) for name, text in _SUMMARIES.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReviewbotError as error:
            from reviewbot.text import printable

            click.echo("\n".join(map(printable, f"error: {error}".split("\n"))), err=True)
            ctx.exit(COULD_NOT_RUN)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)


@click.group("reviewbot", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reviewbot", message="reviewbot %(version)s")
def cli() -> None:
    """A diff shows what changed; reviewbot shows who depended on it.

    Start with: reviewbot local --base main
    """


def main() -> None:
    # A run builds many small records and few cycles. At the default threshold the collector rescans them constantly.
    gc.set_threshold(100_000, 20, 20)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads spin, and our vectors are tiny.
    try:
        cli(prog_name="reviewbot")
    except Exception:
        import traceback

        # Python's own status would be 1, which means that --fail-on was met.
        traceback.print_exc()
        click.echo("error: This is a bug in reviewbot. Please report it, with the text above.", err=True)
        raise SystemExit(COULD_NOT_RUN) from None
    finally:
        gc.freeze()  # Otherwise Python walks and frees the whole graph on its way out.
