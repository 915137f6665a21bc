"""What a child process does with its order."""

import json
import traceback
from functools import partial
from pathlib import Path

import msgspec

from reviewbot.config import load_settings
from reviewbot.errors import ConfigError, GitError, ReviewbotError
from reviewbot.git.repo import Repository
from reviewbot.git.settings import commit_reader
from reviewbot.hosts import reviewer
from reviewbot.hosts.errors import HostError, TransientError
from reviewbot.hosts.fetch import fetch_branch, fetch_commits, open_bare
from reviewbot.hosts.github.client import Client
from reviewbot.hosts.github.code_host import GitHubMergeGroup, GitHubPull
from reviewbot.index import Index, caches
from reviewbot.render import markdown
from reviewbot.render.links import Links
from reviewbot.server.orders import CallersTask, Candidate, Fault, GroupTask, Order, PushTask, Report, ReviewTask
from reviewbot.server.vectors import Chroma, SharedVectors

_PATIENCE_SECONDS = 10
"""A longer wait is spent in the queue, where it holds up no other job."""


def carry_out(message: bytes) -> bytes:
    try:
        order = msgspec.json.decode(message, type=Order)
        with open_bare(Path(order.folder, "mirror.git"), like=order.commit) as repo:
            report = _Work(order, repo).report()
    except ReviewbotError as error:
        report = Report(fault=_fault(error))
    except Exception:
        report = Report(fault=Fault("bug", traceback.format_exc()))
    # A path that is not UTF-8 holds surrogates, which only this encoder can write.
    return json.dumps(msgspec.to_builtins(report), ensure_ascii=False).encode(errors="replace")


def _fault(error: ReviewbotError) -> Fault:
    if isinstance(error, TransientError):
        return Fault("passing", error.cause, retry_after=error.retry_after)
    if isinstance(error, HostError):
        return Fault("github", error.cause, error.remedy, error.status)
    if isinstance(error, GitError):
        return Fault("git", error.cause, error.remedy)
    return Fault("config" if isinstance(error, ConfigError) else "other", error.cause, error.remedy)


class _Work:
    def __init__(self, order: Order, repo: Repository) -> None:
        self._order, self._repo = order, repo
        self._client = Client(order.host, order.token, max_wait=_PATIENCE_SECONDS)
        self._cache = Path(order.folder, "cache")
        self._load = partial(load_settings, cache_dir=str(self._cache), llm=None if order.may_ask_claude else False)
        self._vectors = None
        if order.chroma_url:
            self._vectors = SharedVectors(Chroma(order.chroma_url), order.repository_id, self._load().embedding_model)

    def report(self) -> Report:
        match task := self._order.task:
            case ReviewTask():
                report = self._review(task)
            case GroupTask():
                report = self._merge_group(task)
            case CallersTask():
                report = self._callers(task)
            case PushTask():
                report = self._push(task)
        if vectors := self._vectors:
            report.vectors_reused, report.vectors_embedded = vectors.reused, vectors.embedded
            report.notices += [f"Chroma was not used ({vectors.fault})."] if vectors.fault else []
        return report

    def _review(self, task: ReviewTask) -> Report:
        host = GitHubPull(self._client, task.pull, shallow=False, request_id=task.request_id)
        outcome = reviewer.review_pull(
            host, self._repo, load=self._load, on_request=bool(task.request_id), vectors=self._vectors
        )
        reviewer.publish(host, outcome)
        if len(outcome.refusals) > 1:
            raise outcome.refusals["comments"]
        return self._report_of(outcome)

    def _merge_group(self, task: GroupTask) -> Report:
        host = GitHubMergeGroup(self._client, self._order.repository, task.base, task.head, task.number, shallow=False)
        outcome = reviewer.review_pull(host, self._repo, load=self._load, vectors=self._vectors)
        reviewer.publish_verdict(host, outcome)
        if outcome.refusals:
            raise outcome.refusals["check"]
        return self._report_of(outcome)

    def _report_of(self, outcome: reviewer.Outcome) -> Report:
        review = outcome.review
        refusals = [f"The {part} could not be written. {error}" for part, error in outcome.refusals.items()]
        return Report(
            summary=markdown.title(review) if review else outcome.skipped,
            skipped=review is None,
            stale=outcome.stale,
            skip_label=outcome.settings.skip_label if outcome.settings else "",
            base_tip=outcome.base_tip,
            notices=refusals + outcome.warnings + (review.notices if review else []),
        )

    def _callers(self, task: CallersTask) -> Report:
        from reviewbot.server.callers import callers_reply

        host = GitHubPull(self._client, task.pull, shallow=False)
        commits = host.fetch(self._repo)
        settings = self._load(commit_reader(self._repo, commits.base_tip))
        links = Links(host.permalink, commits.head)
        return Report(reply=callers_reply(self._repo, settings, commits, task.symbol, links))

    def _push(self, task: PushTask) -> Report:
        remote = self._client.remote(self._order.repository)
        if not (tip := fetch_branch(self._repo, remote, task.branch)):
            return Report(summary="the branch is gone", skipped=True)
        settings = self._load(commit_reader(self._repo, tip))
        report = Report(base_tip=tip)
        if task.open_pulls is not None:
            self._tidy(task.open_pulls)
            report.notices = reviewer.warm(self._repo, tip, settings)
        if behind := [candidate for candidate in task.candidates if candidate.base_tip != tip]:
            heads = {f"pull/{candidate.number}/head": candidate.head for candidate in behind}
            fetch_commits(self._repo, remote, heads, shallow=False)
            with Index(self._repo, settings) as index:
                report.touched = [candidate.number for candidate in behind if _is_touched(index, candidate, tip)]
        report.summary = f"{len(report.touched):,} of {len(task.candidates):,} reviewed pull requests are touched"
        return report

    def _tidy(self, open_pulls: list[int]) -> None:
        """Let go of closed pull requests' commits, and of the caches that earlier releases made."""
        refs = self._repo.run("for-each-ref", "--format=%(refname)", "refs/reviewbot/pull").decode().split()
        closed = [ref for ref in refs if int(ref.split("/")[3]) not in open_pulls]
        self._repo.run("update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in closed).encode())
        prefix, current = caches.repository_prefix(self._repo.common_dir), caches.cache_name(self._repo.common_dir)
        for cache in caches.list_caches(self._cache):
            if cache.folder.name.startswith(prefix) and cache.folder.name != current:
                caches.remove(cache.folder)


def _is_touched(index: Index, candidate: Candidate, tip: str) -> bool:
    """Where the history cannot tell, as after a force-push to the base, it is."""
    from reviewbot.server.footprints import footprint

    if not index.repo.find(candidate.base_tip):
        return True
    try:
        fork = index.repo.merge_base(tip, candidate.head)
        if fork != index.repo.merge_base(candidate.base_tip, candidate.head):
            return True
    except GitError:
        return True
    pushed = footprint(index, candidate.base_tip, tip)
    return pushed.is_anything and pushed.meets(footprint(index, fork, candidate.head))
