"""`reviewbot languages`."""

import json
from pathlib import Path

import click

from reviewbot.cli import console, options
from reviewbot.config import Settings, load_settings
from reviewbot.errors import GitError
from reviewbot.git.repo import Repository
from reviewbot.languages.registry import Registry
from reviewbot.languages.traits import LanguageTraits
from reviewbot.text import printable

_DEPTHS = {
    "proofs": "imports and types are resolved, and a caller can be shown to break",
    "guesses": "symbols, and their users guessed by name; nothing is said to break",
    "symbols": "symbols only",
}


@click.command("languages")
@options.repo
@options.output_format("text", "json")
@click.option("--grammars", is_flag=True, help="List instead the grammars that a `languages` entry in config may name.")
def command(repo_path: Path, output_format: str, grammars: bool) -> None:
    """List the languages, and how deeply each is read. Those from config and from installed packages come last."""
    if grammars:
        from reviewbot.languages.tags.custom import GRAMMARS

        names = sorted(GRAMMARS)
        console.write((json.dumps({"grammars": names}) if output_format == "json" else "\n".join(names)) + "\n")
        return
    entries = [(entry, _depth(entry.load().traits)) for entry in Registry(_settings(repo_path).languages).entries()]
    if output_format == "json":
        rows = [
            {"name": entry.name, "depth": depth, "suffixes": entry.suffixes, "origin": entry.origin}
            for entry, depth in entries
        ]
        console.write(json.dumps({"languages": rows}, indent=2) + "\n")
    else:
        console.write(_table([(entry.name, depth, entry.origin, " ".join(entry.suffixes)) for entry, depth in entries]))


def _settings(repo_path: Path) -> Settings:
    """Load the repository's settings, or the user's if there is no repository and none was asked for."""
    try:
        with Repository.open(repo_path) as repo:
            return options.local_settings(repo)
    except GitError:
        if repo_path != Path():
            raise
        return load_settings()


def _depth(traits: LanguageTraits) -> str:
    if traits.checks.proves_breaks:
        return "proofs"
    return "guesses" if traits.names.guess_names else "symbols"


def _table(rows: list[tuple[str, ...]]) -> str:
    cells = [[printable(cell) for cell in row] for row in [("LANGUAGE", "DEPTH", "FROM", "FILES"), *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    legend = [f"{depth}: {meaning}." for depth, meaning in _DEPTHS.items()]
    return "\n".join([*lines, "", *legend, ""])
