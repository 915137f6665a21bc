"""What the server stores between jobs. Losing it costs a repeated review, never a repeated comment."""

import hashlib
from collections.abc import Collection
from typing import Final, NamedTuple

import sqlalchemy as sa

from reviewbot.hosts.github.pulls import PullRequest
from reviewbot.server.database import Database, marks, pulls, repositories, workers
from reviewbot.server.jobs import InstalledRepository


class LastReview(NamedTuple):
    """A pull request as its last review found it."""

    state: str
    skip_label: str
    """Empty if the review failed, and so any label might be the one."""
    base_tip: str
    """The newest commit of the base branch for which that review is known to hold. Empty if none was made."""

    @classmethod
    def of(cls, pull: PullRequest, skip_label: str, base_tip: str) -> "LastReview":
        labels = pull.pull_state.has_label(skip_label) if skip_label else sorted(label.name for label in pull.labels)
        facts = (pull.head.sha, pull.base.ref, pull.state, pull.draft, labels)
        return cls(hashlib.sha256(repr(facts).encode()).hexdigest(), skip_label, base_tip)

    def matches(self, pull: PullRequest) -> bool:
        return self == LastReview.of(pull, self.skip_label, self.base_tip)


IN_PROGRESS: Final = LastReview("", "", "")
"""A review has begun, so the comments may be those of either head."""


class Records:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._run = database.run

    def last_review(self, repository: int, number: int) -> LastReview | None:
        query = sa.select(pulls.c.state, pulls.c.skip_label, pulls.c.base_tip).where(_pull(repository, number))
        return next((LastReview(*row) for row in self._run(query)), None)

    def set_last_review(self, repository: int, number: int, last: LastReview | None) -> None:
        if last:
            self._database.put(pulls, repository=repository, number=number, **last._asdict())
        else:
            self._run(pulls.delete().where(_pull(repository, number)))

    def advance(self, repository: int, number: int, last: LastReview, base_tip: str) -> None:
        """Record that a review still holds at this tip, unless another has been made meanwhile."""
        unchanged = sa.and_(pulls.c.state == last.state, pulls.c.base_tip == last.base_tip)
        self._run(pulls.update().where(_pull(repository, number), unchanged).values(base_tip=base_tip))

    def set_collisions(self, repository: int, number: int, others: Collection[int]) -> None:
        """Record the pull requests that this one's review names."""
        prefix = f"collides:{repository}:{number}:"
        self._run(marks.delete().where(marks.c.name.startswith(prefix)))
        for other in others:
            self.set_mark(f"{prefix}{other}", other)

    def pulls_naming(self, repository: int, number: int) -> set[int]:
        query = sa.select(marks.c.name).where(
            marks.c.name.startswith(f"collides:{repository}:"), marks.c.value == number
        )
        return {int(row.name.split(":")[2]) for row in self._run(query)}

    def add_repository(self, repository: InstalledRepository) -> None:
        self._database.put(repositories, id=repository.id, installation=repository.installation)

    def repositories(self, installation: int | None = None) -> set[int]:
        query = sa.select(repositories.c.id)
        return {row.id for row in self._run(query.filter_by(installation=installation) if installation else query)}

    def forget(self, repository: int) -> None:
        self._run(pulls.delete().where(pulls.c.repository == repository))
        self._run(marks.delete().where(marks.c.name.startswith(f"collides:{repository}:")))
        self._run(repositories.delete().where(repositories.c.id == repository))

    def mark(self, name: str) -> int | None:
        return next((row.value for row in self._run(sa.select(marks.c.value).where(marks.c.name == name))), None)

    def set_mark(self, name: str, value: int) -> None:
        self._database.put(marks, name=name, value=value)

    def heartbeat(self, worker: str, seconds: float) -> None:
        self._database.put(workers, id=worker, alive_until=self._now() + seconds)

    def live_workers(self) -> set[str]:
        return {row.id for row in self._run(sa.select(workers.c.id).where(workers.c.alive_until > self._now()))}

    def drop_workers(self, leaving: Collection[str] = ()) -> None:
        """Delete these workers' rows, and those of dead workers."""
        self._run(workers.delete().where(workers.c.id.in_(leaving) | (workers.c.alive_until <= self._now())))

    def _now(self) -> sa.ColumnElement[float]:
        """Return the time by the database's clock, since the workers' own may disagree."""
        postgres, sqlite = "extract(epoch FROM clock_timestamp())", "(julianday('now') - 2440587.5) * 86400"
        return sa.literal_column(postgres if self._database.is_shared else sqlite, sa.Double)


def _pull(repository: int, number: int) -> sa.ColumnElement[bool]:
    return sa.and_(pulls.c.repository == repository, pulls.c.number == number)
