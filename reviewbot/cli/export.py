"""`reviewbot export`."""

import sys
from pathlib import Path

import click
import msgspec

from reviewbot.cli import console, options
from reviewbot.git.repo import Repository
from reviewbot.graph.export import export
from reviewbot.graph.graph import Graph
from reviewbot.index import Index


@click.command("export")
@options.repo
@options.ref
@options.output_format("jsonl")
def command(repo_path: Path, ref: str | None, output_format: str) -> None:
    """Write the whole graph, one node or edge a line."""
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        snapshot = repo.snapshot(ref or (None if repo.root else repo.default_branch()))
        with Index(repo, options.local_settings(repo), progress) as index:
            files = index.files(snapshot)
            encode, write = msgspec.json.Encoder().encode, sys.stdout.buffer.write
            for row in export(Graph(files), snapshot.blobs):
                write(encode(row) + b"\n")
    for path, reason in files.problems.items():
        console.notice(f"Not seen: {path} ({reason})")
