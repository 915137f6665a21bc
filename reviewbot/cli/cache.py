"""`reviewbot cache`."""

import time
from pathlib import Path

import click

from reviewbot.cli import console
from reviewbot.config import load_settings
from reviewbot.errors import ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.index import caches
from reviewbot.render.wording import plural


@click.group("cache", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """Show the cache: its folder, and each repository's size and last use."""
    if context.invoked_subcommand:
        return
    settings = load_settings()
    found = caches.list_caches(settings.cache_folder)
    lines = [f"{settings.cache_folder}: {_megabytes(found)} of at most {settings.cache_max_mb:,} MB"]
    for cache in found:
        used = time.strftime("%Y-%m-%d %H:%M", time.localtime(cache.last_used))
        lines.append(f"  {_megabytes([cache]):>10}  {used}  {cache.label}")
    console.write("\n".join(lines) + "\n")


@command.command("clear")
@click.option(
    "--repo",
    "repo_path",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Clear only this repository's cache.",
)
def clear(repo_path: Path | None) -> None:
    """Remove the cache. It costs only time: the next review builds what it needs."""
    prefix = caches.repository_prefix(Repository.open(repo_path).common_dir) if repo_path else ""
    found = [
        cache for cache in caches.list_caches(load_settings().cache_folder) if cache.folder.name.startswith(prefix)
    ]
    if kept := [cache.folder for cache in found if not caches.remove(cache.folder)]:
        raise ReviewbotError(f"{kept[0]} cannot be removed.", "Check its permissions, and that no review is running.")
    console.write(f"Removed {plural(len(found), 'cache')}, {_megabytes(found)}.\n")


def _megabytes(found: list[caches.Cache]) -> str:
    return f"{sum(cache.size for cache in found) / 1e6:,.1f} MB"
