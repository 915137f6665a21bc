"""Review one pull request and publish the result. The Action, `reviewbot pr` and the server all use this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from reviewbot import pipeline
from reviewbot.config import Settings, load_settings
from reviewbot.documents.library import Library
from reviewbot.git.repo import Repository
from reviewbot.hosts.checks import Check, check_of
from reviewbot.hosts.comments import publish_comments
from reviewbot.hosts.errors import HeadMovedError, HostError, NotAllowedError
from reviewbot.hosts.host import CodeHost, Commits, Revision
from reviewbot.hosts.policy import LoadSettings, choose_policy
from reviewbot.index import Index, Progress
from reviewbot.render.links import Links
from reviewbot.render.outcome import fails
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.model import Gap, Review
from reviewbot.reviewing.rank.model_files import ModelError, get_model
from reviewbot.reviewing.selection import Limits

if TYPE_CHECKING:
    from reviewbot.dependents.dependent import Dependent
    from reviewbot.reviewing.merge.collisions import OpenPull
    from reviewbot.reviewing.rank.embeddings import VectorCache

_SKIPPED_BY_LABEL = "the pull request has the label that skips reviews"


@dataclass
class Outcome:
    settings: Settings | None = None
    review: Review | None = None
    skipped: str = ""
    """Why there is no review, to follow "Skipped: "."""
    base_tip: str = ""
    """The commit of the base branch that the review took as its tip."""
    stale: bool = False
    """The pull request changed during the review, so publishing stopped."""
    refusals: dict[str, NotAllowedError] = field(default_factory=dict)
    """What the token was not allowed to publish: "comments", "check", or both."""
    warnings: list[str] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Whether the review meets `fail-on`."""
        return bool(self.review and self.settings and fails(self.review, self.settings.fail_on))


def review_pull(
    host: Revision,
    repo: Repository,
    *,
    load: LoadSettings = load_settings,
    on_request: bool = False,
    progress: Progress | None = None,
    vectors: "VectorCache | None" = None,
    dependents: "Callable[[Commits, Settings], Iterable[Dependent | Gap] | None] | None" = None,
    others: "Callable[[Repository, str, Settings], Iterable[OpenPull | Gap]] | None" = None,
) -> Outcome:
    """Review without writing to the host. With `on_request` a person asked, so nothing is skipped.

    `others` gives the other open pull requests, from the base's tip.
    """
    if not (host.state.is_open or on_request):
        return Outcome(skipped="the pull request is closed")
    commits = host.fetch(repo)
    policy = choose_policy(repo, load, commits)
    settings = policy.settings
    if not on_request and host.state.has_label(settings.skip_label):
        return Outcome(settings, skipped=_SKIPPED_BY_LABEL)
    if not on_request and host.state.is_draft and not settings.review_drafts:
        return Outcome(settings, skipped="the pull request is a draft")
    review = pipeline.review(
        repo,
        commits.base_tip,
        commits.head,
        settings,
        merge_base=commits.merge_base,
        progress=progress,
        vectors=vectors,
        address=host.repository_url,
        dependents=dependents(commits, settings) if dependents else None,
        open_pulls=others(repo, commits.base_tip, settings) if others else None,
    )
    review.gaps = policy.gaps + review.gaps
    review.notices = policy.notices + review.notices
    return Outcome(settings, review, base_tip=commits.base_tip)


def publish(host: CodeHost, outcome: Outcome) -> None:
    """Write the comments, and then the check even if the comments failed."""
    try:
        _record_refusal(outcome, "comments", partial(_publish_comments, host, outcome))
    except HostError:
        publish_verdict(host, outcome)
        raise
    publish_verdict(host, outcome)


def publish_verdict(host: Revision, outcome: Outcome) -> None:
    """Write only the check."""
    if not outcome.stale:
        _record_refusal(outcome, "check", partial(_publish_check, host, outcome))


def warm(repo: Repository, commit: str, settings: Settings) -> list[str]:
    """Parse a commit and download the embedding model for later reviews, and return any notices."""
    with Index(repo, settings) as index:
        files = index.files(repo.snapshot(commit))
        files.warm()
        Library(index, Graph(files), files.snapshot).warm()
    try:
        if settings.embeddings:
            get_model(settings.embedding_model)
    except ModelError as error:
        return [*index.notices, error.cause]
    return index.notices


def _record_refusal(outcome: Outcome, part: str, write: Callable[[], None]) -> None:
    try:
        write()
    except NotAllowedError as error:
        outcome.refusals[part] = error
    except HeadMovedError:
        outcome.stale = True


def _publish_comments(host: CodeHost, outcome: Outcome) -> None:
    if outcome.review and (settings := outcome.settings):
        limits = Limits.of(settings)
        outcome.warnings = publish_comments(
            host, outcome.review, limits, fail_on=settings.fail_on, publish_ingested=settings.quote_ingested
        )


def _publish_check(host: Revision, outcome: Outcome) -> None:
    if not (settings := outcome.settings):
        return
    if outcome.review:
        links = Links(host.permalink, host.state.head)
        check = check_of(outcome.review, links, failed=outcome.failed, publish_ingested=settings.quote_ingested)
    elif host.state.has_label(settings.skip_label) and (settings.fail_on != "never" or host.awaits_check()):
        # The label must lift an earlier failure, and satisfy a rule that requires the check.
        check = Check.skipped(_SKIPPED_BY_LABEL)
    else:
        return
    host.require_unmoved()
    host.set_check(check)
