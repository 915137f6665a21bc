"""GitLab as a `CodeHost`."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from msgspec.structs import asdict

from reviewbot.errors import GitError
from reviewbot.git.repo import Repository
from reviewbot.hosts.checks import Check
from reviewbot.hosts.errors import HeadMovedError, HostError, InlineRefusedError, NotAllowedError, TransientError
from reviewbot.hosts.fetch import fetch_branch, fetch_commits, fetch_history
from reviewbot.hosts.gitlab.client import Client
from reviewbot.hosts.gitlab.records import ChangedFile, Discussion, Draft, MergeRequest, NotePosition, Project
from reviewbot.hosts.host import Comment, Commits, DiffFile, Position, Thread
from reviewbot.hosts.markers import version_of
from reviewbot.render.links import line_url

# It also tells a thread that we resolved from one that a person did, who may share our account.
_RESOLVED_BY_US = "\n\n<sub>Resolved by reviewbot, so that it does not block the merge.</sub>"


class _BehindError(TransientError):
    pass


class GitLabMergeRequest:
    """The merge request of a pipeline, at that pipeline's commit."""

    embeds_permalinks = False

    def __init__(self, client: Client) -> None:
        self._client, self._pipeline, self.retry = client, client.pipeline, client.retry
        self._project = f"/projects/{self._pipeline.project_id}"
        self._path = f"{self._project}/merge_requests/{self._pipeline.number}"
        self._discussions: dict[int, Discussion] = {}
        self.repository_url = f"{self._pipeline.server_url}/{self._pipeline.project_path}"
        self.state = self._pipeline.state
        # A label may be newer than the pipeline. The job token of an older GitLab cannot read it.
        with suppress(HostError):
            now = client.get(self._path, MergeRequest)
            self.state = replace(self.state, is_open=now.state == "opened", is_draft=now.draft, labels=now.labels)

    def fetch(self, repo: Repository) -> Commits:
        remote, head, merge_base = self._client.remote, self.state.head, self._pipeline.merge_base
        if not (tip := fetch_branch(repo, remote, self._pipeline.target_branch, shallow=bool(merge_base))):
            raise GitError("The merge request's target branch is gone.", "Choose another, and run a new pipeline.")
        if not merge_base:
            fetch_history(repo, remote, [tip, head])
            merge_base = repo.merge_base(tip, head)
        fetch_commits(repo, remote, {"merge-base": merge_base, "head": head})
        return Commits(tip, merge_base, head)

    def permalink(self, commit: str, path: str, line: int) -> str:
        return line_url(f"{self.repository_url}/-/blob/{commit}", path, line)

    def require_unmoved(self) -> None:
        self._require_reviewed(self._settled)
        self._require_reviewed(self._client.get(self._path, MergeRequest))

    def awaits_check(self) -> bool:
        return False

    def set_check(self, check: Check) -> None:
        """Do nothing: the job's own status is the verdict."""

    @cached_property
    def open_threads_block(self) -> bool:
        return bool(self._client.get(self._project, Project).only_allow_merge_if_all_discussions_are_resolved)

    def diff(self) -> Iterator[DiffFile]:
        self._require_reviewed(self._settled)
        if not self._has_diff(self._settled):
            raise InlineRefusedError("GitLab has not made this commit's diff yet.", is_final=False)
        for file in self._client.pages(f"{self._path}/diffs", ChangedFile):
            yield DiffFile(file.old_path, file.new_path, file.diff.removesuffix("\n"))

    def conversation(self) -> list[Comment]:
        return sorted((comment for comment in self._comments() if not comment.path), key=lambda comment: comment.id)

    def threads(self) -> list[Comment]:
        return [comment for comment in self._comments() if comment.path]

    def add_comment(self, body: str) -> None:
        # A plain note is no thread, so it never blocks a merge.
        self._client.write("POST", f"{self._path}/notes", {"body": body})

    def add_threads(self, threads: list[Thread]) -> None:
        """Write drafts, and publish them as one review. That publishes all of the account's drafts."""
        wanted = [(self._position(thread.position), _stored(thread.body, thread.resolved)) for thread in threads]
        drafts = list(self._client.pages(f"{self._path}/draft_notes", Draft))
        if threads and not all(version_of(draft.note) for draft in drafts):
            self._discard_drafts()
            raise InlineRefusedError("The token's owner has a pending review here.", is_final=False)
        missing = list(wanted)
        for draft in drafts:
            if draft.position and (draft.position, draft.note) in missing:
                missing.remove((draft.position, draft.note))
            elif version_of(draft.note):
                self._change("DELETE", f"draft_notes/{draft.id}")
        if threads:
            self._publish(missing)
            self._read_back(threads)

    def edit(self, comment: Comment, body: str, *, resolved: bool = False) -> None:
        discussion = self._discussions[comment.id]
        old = discussion.notes[0].body
        if comment.resolved is None:
            resolved = old.endswith(_RESOLVED_BY_US)
        elif comment.resolved != resolved:
            self._change("PUT", f"discussions/{discussion.id}", {"resolved": resolved})
        if (new := _stored(body, resolved)) != old:
            self._change("PUT", f"discussions/{discussion.id}/notes/{comment.id}", {"body": new})

    def delete(self, comment: Comment) -> None:
        self._change("DELETE", f"discussions/{self._discussions[comment.id].id}/notes/{comment.id}")

    @cached_property
    def _settled(self) -> MergeRequest:
        """Return the merge request once it shows the reviewed commit's diff, which GitLab makes in the background."""

        def attempt() -> MergeRequest:
            if self._has_diff(now := self._client.get(self._path, MergeRequest)):
                return now
            raise _BehindError("GitLab does not show this commit's diff.")

        try:
            return self.retry(attempt)
        except _BehindError:
            return self._client.get(self._path, MergeRequest)

    def _has_diff(self, merge_request: MergeRequest) -> bool:
        return merge_request.diff_refs is not None and merge_request.diff_refs.head_sha == self.state.head

    def _require_reviewed(self, now: MergeRequest) -> None:
        if now.sha not in (None, self.state.head) or now.target_branch != self._pipeline.target_branch:
            raise HeadMovedError

    def _position(self, at: Position) -> NotePosition:
        refs = self._settled.diff_refs
        return NotePosition(**(asdict(refs) if refs else {}), **vars(at))

    def _publish(self, missing: list[tuple[NotePosition, str]]) -> None:
        try:
            for position, body in missing:
                fields = {name: value for name, value in asdict(position).items() if value is not None}
                draft = {"note": body, "position": {"position_type": "text", **fields}}
                self._client.write("POST", f"{self._path}/draft_notes", draft)
            self.require_unmoved()
        except HostError as error:
            if isinstance(error, TransientError | NotAllowedError):
                raise
            self._discard_drafts()
            raise InlineRefusedError(error.cause, is_final=True) if error.status in (400, 422) else error from None
        self._client.write("POST", f"{self._path}/draft_notes/bulk_publish")

    def _read_back(self, threads: list[Thread]) -> None:
        """Check that each draft became a thread, since GitLab can drop one in silence, and resolve it if asked."""
        posted = {comment.body: comment for comment in self.threads()}
        for thread in threads:
            if thread.resolved and thread.body in posted:
                self.edit(posted[thread.body], thread.body, resolved=True)
        if any(thread.body not in posted for thread in threads):
            raise InlineRefusedError("GitLab dropped a comment as it published the review.", is_final=True)

    def _discard_drafts(self) -> None:
        for draft in list(self._client.pages(f"{self._path}/draft_notes", Draft)):
            if version_of(draft.note):
                self._change("DELETE", f"draft_notes/{draft.id}")

    def _comments(self) -> Iterator[Comment]:
        for discussion in self._client.pages(f"{self._path}/discussions", Discussion):
            if discussion.notes and version_of((note := discussion.notes[0]).body) and note.author == self._client.user:
                self._discussions[note.id] = discussion
                yield self._comment(discussion)

    def _comment(self, discussion: Discussion) -> Comment:
        note, *later = discussion.notes
        if not (position := note.position):
            return Comment(note.id, note.body)
        was_ours, has_reply = note.body.endswith(_RESOLVED_BY_US), any(not reply.system for reply in later)
        person_resolved = bool(note.resolved) and not (was_ours and note.resolved_by == self._client.user)
        person_reopened = was_ours and not note.resolved and has_reply
        return Comment(
            note.id,
            note.body.removesuffix(_RESOLVED_BY_US),
            position.new_path or position.old_path or "",
            touched=has_reply or person_resolved,
            line=position.new_line if position.head_sha == self.state.head else None,
            resolved=None if person_resolved or person_reopened else bool(note.resolved),
        )

    def _change(self, method: str, path: str, body: dict[str, Any] | None = None) -> None:
        try:
            self._client.write(method, f"{self._path}/{path}", body)
        except NotAllowedError as error:
            if error.status != 404:
                raise
            raise TransientError("A comment was deleted while it was being updated.", retry_after=0) from None


def _stored(body: str, resolved: bool) -> str:
    return body + _RESOLVED_BY_US * resolved
