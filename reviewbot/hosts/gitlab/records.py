"""The parts of GitLab's answers that are read."""

from msgspec import Struct

from reviewbot.hosts.gitlab.client import User


class Project(Struct):
    only_allow_merge_if_all_discussions_are_resolved: bool | None = True
    """GitLab leaves it out for a token that may not see it."""


class DiffRefs(Struct):
    base_sha: str | None = None
    start_sha: str | None = None
    head_sha: str | None = None


class MergeRequest(Struct):
    state: str
    target_branch: str
    sha: str | None = None
    draft: bool = False
    labels: tuple[str, ...] = ()
    diff_refs: DiffRefs | None = None


class ChangedFile(Struct):
    old_path: str
    new_path: str
    diff: str = ""


class NotePosition(DiffRefs):
    old_path: str | None = None
    new_path: str | None = None
    old_line: int | None = None
    new_line: int | None = None


class Note(Struct):
    id: int
    author: User
    body: str = ""
    system: bool = False
    position: NotePosition | None = None
    resolved: bool | None = False
    resolved_by: User | None = None


class Discussion(Struct):
    id: str
    notes: list[Note]


class Draft(Struct):
    id: int
    note: str
    position: NotePosition | None = None
