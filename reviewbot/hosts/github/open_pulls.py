"""The other open pull requests against the same base. Whatever goes wrong here is a routine gap."""

from collections.abc import Iterator

from reviewbot.config import Settings
from reviewbot.errors import ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.hosts.fetch import fetch_commits
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.pulls import PullRequest, commits_of
from reviewbot.reviewing.merge.collisions import Branch, OpenPull
from reviewbot.reviewing.model import Gap

_SUBJECT = "other open pull requests"


def other_pulls(
    client: Client, own: PullRequest, repo: Repository, tip: str, settings: Settings, *, shallow: bool
) -> Iterator[OpenPull | Gap]:
    """Yield the most recently updated, with their commits in `repo`.

    That takes one request and one fetch, and without history one more request for each merge base.
    """
    # It never waits to try again, so that the review's own patience is kept for posting.
    client = Client(client.endpoints, client.token, max_wait=0)
    most, remote = settings.max_open_pulls, client.remote(own.repository)
    try:
        path = f"/repos/{own.repository}/pulls"
        listed = client.get(path, list[PullRequest], base=own.base.ref, sort="updated", direction="desc", per_page=100)
        pulls = [pull for pull in listed if pull.number != own.number and _is_reviewed(pull, settings)]
        if len(pulls) > most:
            reason = f"only the {most} most recently updated were compared with this one (`max-open-pulls`)"
            yield Gap(_SUBJECT, reason, routine=True, cause="limit")
        pulls = pulls[:most]
        forks = {pull.number: found.merge_base for pull in pulls if shallow and (found := commits_of(client, pull))}
        wanted = {f"pull/{pull.number}/compared-head": pull.head.sha for pull in pulls}
        wanted |= {f"pull/{number}/compared-fork": fork for number, fork in forks.items()}
        if wanted:
            fetch_commits(repo, remote, wanted, shallow=shallow)
    except ReviewbotError:
        yield Gap(_SUBJECT, "GitHub did not give them, so they were not compared with this one", routine=True)
        return
    for pull in sorted(pulls, key=lambda pull: pull.number):
        try:
            fork = forks.get(pull.number) or repo.merge_base(tip, pull.head.sha)
        except ReviewbotError:
            yield Gap(f"pull request {pull.number}", "its merge base was not found", routine=True)
            continue
        # A pull request's own address would put a reference in its timeline. A search for its head does not.
        url = f"{client.endpoints.repository_url(own.repository)}/pulls?q={pull.head.sha}"
        yield OpenPull(pull.number, url, Branch(fork, pull.head.sha))


def _is_reviewed(pull: PullRequest, settings: Settings) -> bool:
    is_skipped = pull.pull_state.has_label(settings.skip_label) or (pull.draft and not settings.review_drafts)
    return pull.state == "open" and not is_skipped
