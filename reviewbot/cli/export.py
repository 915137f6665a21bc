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
from reviewbot.scip.overlay import ScipOverlay


@click.command("export")
@options.repo
@options.ref
@options.output_format("jsonl")
@click.option("--scip", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A SCIP index of that ref.")
def command(repo_path: Path, ref: str | None, output_format: str, scip: Path | None) -> None:
    """Write the whole graph, one node or edge a line."""
    with Repository.open(repo_path) as repo, console.progress_bar() as progress:
        snapshot = repo.snapshot(ref or (None if repo.root else repo.default_branch()))
        with Index(repo, options.local_settings(repo), progress) as index:
            files = index.files(snapshot)
            overlay = ScipOverlay(scip, files) if scip else None
            encode, write = msgspec.json.Encoder().encode, sys.stdout.buffer.write
            for row in export(Graph(files, overlay), snapshot.blobs):
                write(encode(row) + b"\n")
    for text in overlay.notices if overlay else ():
        console.notice(text)
    for path, reason in files.problems.items():
        console.notice(f"Not seen: {path} ({reason})")
