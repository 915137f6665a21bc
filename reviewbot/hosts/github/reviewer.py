"""Review one pull request and publish the result. The Action, `reviewbot pr` and the server all come through here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from reviewbot import pipeline
from reviewbot.config import Settings, load_settings
from reviewbot.documents.library import Library
from reviewbot.git.repo import Repository
from reviewbot.hosts.github.checks import Check, check_of, has_check, publish_check
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.comments import publish_comments
from reviewbot.hosts.github.errors import GitHubError, HeadMovedError, NotAllowedError
from reviewbot.hosts.github.fetch import fetch_commits, fetch_pull
from reviewbot.hosts.github.plan import Limits
from reviewbot.hosts.github.pulls import PullRequest, read_pull, require_unmoved
from reviewbot.hosts.policy import LoadSettings, choose_policy
from reviewbot.index import Index, Progress
from reviewbot.render.links import Links
from reviewbot.render.outcome import fails
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.model import Review
from reviewbot.reviewing.rank.model_files import ModelError, get_model

if TYPE_CHECKING:
    from reviewbot.reviewing.rank.embeddings import VectorCache

SKIPPED_BY_LABEL = "the pull request has the label that skips reviews"


@dataclass
class Outcome:
    pull: PullRequest
    settings: Settings | None = None
    review: Review | None = None
    skipped: str | None = None
    """Why there is no review, to follow "Skipped: "."""
    stale: bool = False
    """The pull request changed during the review, so publishing stopped."""
    refusals: dict[str, NotAllowedError] = field(default_factory=dict)
    """What the token was not allowed to publish: "comments", "check", or both."""
    warnings: list[str] = field(default_factory=list)
    base_tip: str = ""
    """The commit of the base branch that the review took as its tip."""

    @property
    def failed(self) -> bool:
        """Whether the review meets `fail-on`."""
        return bool(self.review and self.settings and fails(self.review, self.settings.fail_on))


@dataclass
class GroupOutcome:
    settings: Settings
    check: Check
    review: Review | None = None
    """None if the label skips it."""


def examine(
    client: Client,
    repo: Repository,
    pull: PullRequest,
    *,
    load: LoadSettings = load_settings,
    on_request: bool = False,
    shallow: bool = True,
    progress: Progress | None = None,
    vectors: "VectorCache | None" = None,
) -> Outcome:
    """Review without writing to GitHub. `on_request`: a person asked, so a draft or a label is no reason to skip."""
    if pull.state != "open" and not on_request:
        return Outcome(pull, skipped="the pull request is closed")
    commits = fetch_pull(repo, client, pull, shallow=shallow)
    policy = choose_policy(repo, load, base_tip=commits.base_tip, merge_base=commits.merge_base, head=commits.head)
    settings = policy.settings
    if not on_request and (reason := _reason_to_skip(pull, settings)):
        return Outcome(pull, settings, skipped=reason)
    review = pipeline.review(
        repo,
        commits.base_tip,
        commits.head,
        settings,
        merge_base=commits.merge_base,
        progress=progress,
        vectors=vectors,
        address=client.host.repository_url(pull.repository),
    )
    review.gaps[:0], review.notices[:0] = policy.gaps, policy.notices
    return Outcome(pull, settings, review, base_tip=commits.base_tip)


def examine_merge_group(
    client: Client,
    repo: Repository,
    repository: str,
    base: str,
    head: str,
    number: int | None,
    *,
    load: LoadSettings = load_settings,
    shallow: bool = True,
    vectors: "VectorCache | None" = None,
) -> GroupOutcome:
    """Review what a merge queue is about to merge, without writing. `number` is the pull request that it adds."""
    fetch_commits(repo, client, repository, {"base": base, "head": head}, shallow=shallow)
    policy = choose_policy(repo, load, base_tip=base, merge_base=base, head=head)
    settings = policy.settings
    # A break that the label accepted must not keep the pull request out of the queue.
    if number and read_pull(client, repository, number).has_label(settings.skip_label):
        return GroupOutcome(settings, Check.skipped(SKIPPED_BY_LABEL))
    address = client.host.repository_url(repository)
    review = pipeline.review(repo, base, head, settings, merge_base=base, vectors=vectors, address=address)
    review.gaps[:0], review.notices[:0] = policy.gaps, policy.notices
    links, failed = Links(address, head), fails(review, settings.fail_on)
    return GroupOutcome(
        settings, check_of(review, links, failed=failed, publish_ingested=settings.quote_ingested), review
    )


def warm(repo: Repository, commit: str, settings: Settings) -> list[str]:
    """Parse a commit and get the embedding model, so that later reviews need do neither. Gives any notices."""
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


def publish(client: Client, outcome: Outcome, *, with_check: bool = True, occasion: str = "") -> None:
    """Write the comments and the check run. What stands in the way of either is noted in the outcome."""
    steps: dict[str, Callable[[Client, Outcome], None]] = {"comments": _publish_comments}
    if with_check:
        steps["check"] = partial(_publish_check, occasion=occasion)
    failures = []
    for name, step in steps.items():
        try:
            step(client, outcome)
        except NotAllowedError as error:
            outcome.refusals[name] = error
        except HeadMovedError:
            outcome.stale = True
            return
        except GitHubError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _reason_to_skip(pull: PullRequest, settings: Settings) -> str | None:
    if pull.has_label(settings.skip_label):
        return SKIPPED_BY_LABEL
    if pull.draft and not settings.review_drafts:
        return "the pull request is a draft"
    return None


def _publish_comments(client: Client, outcome: Outcome) -> None:
    if outcome.review and (settings := outcome.settings):
        limits = Limits.of(settings)
        outcome.warnings = publish_comments(
            client, outcome.pull, outcome.review, limits, publish_ingested=settings.quote_ingested
        )


def _publish_check(client: Client, outcome: Outcome, occasion: str) -> None:
    if check := _check_for(client, outcome):
        pull = outcome.pull
        require_unmoved(client, pull)
        publish_check(client, pull.repository, pull.head.sha, check, pull.number, occasion)


def _check_for(client: Client, outcome: Outcome) -> Check | None:
    pull, settings = outcome.pull, outcome.settings
    if settings is None:
        return None
    if outcome.review:
        links = Links(client.host.repository_url(pull.repository), pull.head.sha)
        return check_of(outcome.review, links, failed=outcome.failed, publish_ingested=settings.quote_ingested)
    # The label must lift an earlier failure, and answer a rule that requires the check.
    if pull.has_label(settings.skip_label) and (
        settings.fail_on != "never" or has_check(client, pull.repository, pull.head.sha)
    ):
        return Check.skipped(SKIPPED_BY_LABEL)
    return None
