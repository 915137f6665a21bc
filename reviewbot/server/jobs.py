"""Jobs and their results, as they are stored. A job only names its subject, which is read from GitHub when it runs."""

from typing import Final, Literal

from msgspec import Struct

from reviewbot.hosts.github.pulls import RepositoryName, Sha

FORMAT_VERSION: Final = 1
"""The format of the whole job store: these types, and the tables in `database`."""


class InstalledRepository(Struct, frozen=True):
    """A repository, as an installation of the App sees it."""

    installation: int
    id: int
    name: RepositoryName


class Comment(Struct, frozen=True):
    id: int
    author: str
    thread: int | None = None
    """For an inline comment, the first of its thread."""


class _Job(Struct, frozen=True, kw_only=True, tag_field="kind", omit_defaults=True, rename={"repository": "place"}):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class Review(_Job, tag="review", frozen=True):
    repository: InstalledRepository
    number: int
    cause: Literal["event", "base", "retry", "request"] = "event"
    """After an event, or a push to the base, it is left out if nothing is new. A request overrides draft and label."""
    replaces: str = ""
    """The head that the event says is gone. While GitHub's API still gives it, the API is behind."""
    updated_at: str = ""
    """The pull request's `updated_at` in the event. While the API gives an earlier one, it is behind."""


class Rerun(_Job, tag="rerun", frozen=True):
    repository: InstalledRepository
    head: Sha


class Command(_Job, tag="command", frozen=True):
    repository: InstalledRepository
    number: int
    comment: Comment
    text: str
    """What follows `/reviewbot`."""


class Push(_Job, tag="push", frozen=True):
    repository: InstalledRepository
    branch: str
    is_default: bool
    commit: str = ""
    """The pushed commit, which only tells the repository's hash."""


class MergeGroup(_Job, tag="merge-group", frozen=True):
    repository: InstalledRepository
    base: Sha
    head: Sha
    number: int | None = None


class Removal(_Job, tag="removal", frozen=True):
    installation: int
    repositories: tuple[int, ...] | None = None
    """None: the installation itself was deleted."""


RepositoryJob = Review | Rerun | Command | Push | MergeGroup
Job = RepositoryJob | Removal

Outcome = Literal["done", "unchanged", "skipped", "retried", "failed"]


class Result(Struct, frozen=True, omit_defaults=True):
    outcome: Outcome
    detail: str = ""


def installation_of(job: Job) -> int:
    return job.installation if isinstance(job, Removal) else job.repository.installation


def subject_of(job: Job) -> str:
    """Return a job's subject, for display."""
    match job:
        case Removal():
            return f"installation {job.installation}"
        case Review() | Command():
            return f"{job.repository.name}#{job.number}"
        case Push():
            return f"{job.repository.name}@{job.branch}"
        case _:
            return f"{job.repository.name}@{job.head[:10]}"
