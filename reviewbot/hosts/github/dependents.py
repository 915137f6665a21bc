"""Fetch other repositories on GitHub as dependents, and decide which may be named."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from reviewbot.config import Settings
from reviewbot.dependents.dependent import UNNAMED, Dependent
from reviewbot.errors import ReviewbotError
from reviewbot.hosts.fetch import fetch_branch, open_bare
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.pulls import ListedRepository
from reviewbot.reviewing.model import Gap


def named_dependents(
    client: Client, library: str, names: Sequence[str], folder: Path, settings: Settings
) -> Iterator[Dependent | Gap]:
    """Yield the repositories that a workflow names. `folder` takes their objects, and the facts of private ones."""
    for position, name in enumerate(names, 1):
        try:
            listed = client.get(f"/repos/{name}", ListedRepository)
        except ReviewbotError:
            reason = f"entry {position} could not be read. Check its name, and that `dependents-token` can see it"
            yield Gap("dependents", reason)
            continue
        if listed.full_name.lower() != library.lower():
            own = folder / str(listed.id)
            # A fork's pull request can restore the Actions cache.
            cache = str(own / "cache") if listed.private else ""
            yield fetch_dependent(client, library, listed, own, settings, cache_dir=cache, is_chosen=True)


def fetch_dependent(
    client: Client,
    library: str,
    listed: ListedRepository,
    folder: Path,
    settings: Settings,
    *,
    cache_dir: str,
    is_chosen: bool,
    like: str = "",
) -> Dependent | Gap:
    """Fetch a repository's default branch. One that the App found is fetched with history, as its mirror needs."""
    name = listed.full_name
    is_shown = not listed.private or settings.shows_dependent(library, name)
    try:
        repo = open_bare(folder / "mirror.git", like=like)
        commit = fetch_branch(repo, client.remote(name), listed.default_branch, shallow=is_chosen)
    except ReviewbotError:
        # Git's own message holds the repository's name.
        commit = None
    if commit is None:
        return Gap(name if is_shown else UNNAMED, "its default branch could not be fetched", routine=not is_chosen)
    return Dependent(name, repo, commit, is_shown, is_chosen, partial(client.endpoints.permalink, name), cache_dir)
