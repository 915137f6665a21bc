<<<<<<< Updated upstream
"""Review one pull request and publish the result. The Action, `reviewbot pr` and the server all use this."""
=======
"""Review one pull request and publish the result. The Action, `reviewbot pr` and the server all come through here."""
>>>>>>> Stashed changes

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from reviewbot import pipeline
from reviewbot.config import Settings, load_settings
from reviewbot.documents.library import Library
from reviewbot.git.repo import Repository
<<<<<<< Updated upstream
from reviewbot.hosts.checks import Check, check_of
from reviewbot.hosts.comments import publish_comments
from reviewbot.hosts.errors import HeadMovedError, HostError, NotAllowedError
from reviewbot.hosts.host import CodeHost, Revision
from reviewbot.hosts.plan import Limits
=======
from reviewbot.hosts.github.checks import Check, check_of, has_check, publish_check
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.comments import publish_comments
from reviewbot.hosts.github.errors import GitHubError, HeadMovedError, NotAllowedError
from reviewbot.hosts.github.fetch import fetch_commits, fetch_pull
from reviewbot.hosts.github.plan import Limits
from reviewbot.hosts.github.pulls import PullRequest, read_pull, require_unmoved
>>>>>>> Stashed changes
from reviewbot.hosts.policy import LoadSettings, choose_policy
from reviewbot.index import Index, Progress
from reviewbot.render.links import Links
from reviewbot.render.outcome import fails
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.model import Review
from reviewbot.reviewing.rank.model_files import ModelError, get_model

if TYPE_CHECKING:
    from reviewbot.reviewing.rank.embeddings import VectorCache

<<<<<<< Updated upstream
_SKIPPED_BY_LABEL = "the pull request has the label that skips reviews"
=======
SKIPPED_BY_LABEL = "the pull request has the label that skips reviews"
>>>>>>> Stashed changes


@dataclass
class Outcome:
<<<<<<< Updated upstream
    settings: Settings | None = None
    review: Review | None = None
    skipped: str = ""
    """Why there is no review, to follow "Skipped: "."""
    base_tip: str = ""
    """The commit of the base branch that the review took as its tip."""
=======
    pull: PullRequest
    settings: Settings | None = None
    review: Review | None = None
    skipped: str | None = None
    """Why there is no review, to follow "Skipped: "."""
>>>>>>> Stashed changes
    stale: bool = False
    """The pull request changed during the review, so publishing stopped."""
    refusals: dict[str, NotAllowedError] = field(default_factory=dict)
    """What the token was not allowed to publish: "comments", "check", or both."""
    warnings: list[str] = field(default_factory=list)
<<<<<<< Updated upstream
=======
    base_tip: str = ""
    """The commit of the base branch that the review took as its tip."""
>>>>>>> Stashed changes

    @property
    def failed(self) -> bool:
        """Whether the review meets `fail-on`."""
        return bool(self.review and self.settings and fails(self.review, self.settings.fail_on))


<<<<<<< Updated upstream
def review_pull(
    host: Revision,
    repo: Repository,
    *,
    load: LoadSettings = load_settings,
    on_request: bool = False,
    progress: Progress | None = None,
    vectors: "VectorCache | None" = None,
) -> Outcome:
    """Review without writing to the host. With `on_request` a person asked, so nothing is skipped."""
    if not (host.state.is_open or on_request):
        return Outcome(skipped="the pull request is closed")
    commits = host.fetch(repo)
    policy = choose_policy(repo, load, commits)
    settings = policy.settings
    if not on_request and host.state.has_label(settings.skip_label):
        return Outcome(settings, skipped=_SKIPPED_BY_LABEL)
    if not on_request and host.state.is_draft and not settings.review_drafts:
        return Outcome(settings, skipped="the pull request is a draft")
=======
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
>>>>>>> Stashed changes
    review = pipeline.review(
        repo,
        commits.base_tip,
        commits.head,
        settings,
        merge_base=commits.merge_base,
        progress=progress,
        vectors=vectors,
<<<<<<< Updated upstream
        address=host.repository_url,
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
=======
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
>>>>>>> Stashed changes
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


<<<<<<< Updated upstream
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
        outcome.warnings = publish_comments(host, outcome.review, limits, publish_ingested=settings.quote_ingested)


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
=======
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
>>>>>>> Stashed changes
