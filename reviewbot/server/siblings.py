"""Chooses the installation's repositories that a review reads as dependents, and holds their mirrors meanwhile."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from msgspec import ValidationError

from reviewbot.hosts.errors import HostError
from reviewbot.hosts.fetch import basic_credentials
from reviewbot.hosts.github.app import App
from reviewbot.server import logs
from reviewbot.server.jobs import InstalledRepository
from reviewbot.server.messages import Siblings
from reviewbot.server.mirrors import Mirrors
from reviewbot.server.records import Records


@contextmanager
def siblings_of(
    own: InstalledRepository, most: int, app: App, records: Records, mirrors: Mirrors
) -> Iterator[Siblings]:
    """Yield the most recently pushed. If GitHub does not give them, the review goes on without."""
    try:
        listed = [other for other in app.repositories(own.installation) if other.id != own.id and not other.archived]
        chosen = sorted(listed, key=lambda other: other.pushed_at or "", reverse=True)[:most]
        found = Siblings(app.reading_token(own.installation, [other.id for other in chosen]) if chosen else "")
        if len(listed) > most:
            found.unseen = f"only the {most} most recently pushed repositories were read (`max-dependents`)"
    except (HostError, ValidationError):
        chosen, found = [], Siblings(unseen="GitHub did not give the installation's repositories, so none was checked")
    if found.token:
        logs.add_secrets(found.token, basic_credentials(found.token), seconds=2 * 3_600)
    with ExitStack() as stack:
        for other in chosen:
            # The record is what has its mirror deleted once the App is removed from it.
            records.add_repository(InstalledRepository(own.installation, other.id, other.full_name))
            found.folders.append((other, str(stack.enter_context(mirrors.use(other.id)))))
        yield found
