"""Fetch commits from a code host into a bare repository of ours. The token reaches neither disk nor argument list."""

import base64
import hashlib
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reviewbot.errors import GitError
from reviewbot.git.command import CommandError, run_git
from reviewbot.git.repo import Repository
from reviewbot.hosts.errors import NotAllowedError, TransientError
from reviewbot.hosts.retry import Retrier

_FETCH_SECONDS = 1_800
_SIGNS_OF_REFUSAL = ("error: 403", "not found", "Authentication failed", "could not read Username")
_SIGNS_OF_DAMAGE = (".lock'", "bad object", "corrupt", "did not send all necessary objects", "unresolved deltas")


@dataclass(frozen=True)
class Remote:
    """A repository to fetch from. The credentials go to `server_url` and nowhere else."""

    server_url: str
    repository: str
    credentials: str | None = field(repr=False)
    """From `basic_credentials`."""
    read_permission: str
    """The host's name for what a token needs to fetch."""
    retry: Retrier
    settings: tuple[tuple[str, str], ...] = ()
    """Further settings for git."""


class _NoSuchRefError(GitError):
    pass


def open_bare(folder: Path, *, like: str = "", borrow_from: Path | None = None) -> Repository:
    """Open or create a bare repository whose hash is that of the commit ID `like`, by default SHA-1.

    It reads the objects of the checkout `borrow_from`, and changes nothing there.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GitError(f"{folder} cannot be made: {error.strerror}.", "Mend its folder's permissions.") from None
    try:
        algorithm = "sha256" if len(like) == 64 else "sha1"
        run_git(folder, ["init", "--quiet", "--bare", "--template=", f"--object-format={algorithm}"])
    except CommandError as error:
        raise GitError(error.cause, f"Delete {folder}, which will be fetched again.") from None
    if borrow_from:
        _borrow(folder, borrow_from / ".git")
    return Repository.open(folder)


def fetch_commits(repo: Repository, remote: Remote, commits: Mapping[str, str], *, shallow: bool = True) -> None:
    """Fetch those of the commits that `repo` lacks.

    Each is kept under `refs/reviewbot/` and its key, so that the next fetch brings only what is new.
    Two shallow fetches cannot run in one repository at once, so a mirror that several reviews share takes history too.
    """
    if missing := sorted({commit for commit in commits.values() if not _is_complete(repo, commit)}):
        remote.retry(lambda: _fetch(repo, remote, missing, shallow=shallow))
    updates = "".join(f"update refs/reviewbot/{name} {commit}\n" for name, commit in commits.items())
    repo.run("update-ref", "--stdin", stdin=updates.encode())


def fetch_history(repo: Repository, remote: Remote, refspecs: list[str]) -> None:
    """Fetch commits with all their history, even into a shallow repository."""
    remote.retry(lambda: _fetch(repo, remote, refspecs, shallow=False))


def fetch_branch(repo: Repository, remote: Remote, branch: str, *, shallow: bool = False) -> str | None:
    """Fetch a branch, by default with its history, and return its tip, or None if there is no such branch."""
    # A branch `a` and a later `a/b` could not both be files under one folder.
    ref = f"refs/reviewbot/branch/{hashlib.sha256(branch.encode()).hexdigest()[:20]}"
    try:
        remote.retry(lambda: _fetch(repo, remote, [f"+refs/heads/{branch}:{ref}"], shallow=shallow))
    except _NoSuchRefError:
        return None
    return repo.resolve(ref)


def basic_credentials(token: str, user: str = "x-access-token") -> str:
    """Return the form in which git sends a token. It is as secret as the token."""
    return base64.b64encode(f"{user}:{token}".encode()).decode()


def _fetch(repo: Repository, remote: Remote, wanted: list[str], *, shallow: bool) -> None:
    depth = ["--depth=1"] if shallow else ["--unshallow"] if repo.is_shallow() else []
    options = ["--quiet", "--no-tags", "--no-recurse-submodules", *depth]
    arguments = [*options, "--", f"{remote.server_url}/{remote.repository}.git", *wanted]
    # A pack arrives whole or not at all, where loose objects could leave a commit without its files.
    settings = [("fetch.unpackLimit", "1"), ("gc.autoDetach", "false"), *remote.settings]
    if remote.credentials:
        header = f"http.{remote.server_url}/.extraheader"
        # An empty value drops the headers of the user's own settings, since hosts refuse two Authorization headers.
        settings += [(header, ""), (header, f"Authorization: basic {remote.credentials}")]
    try:
        repo.run("fetch", *arguments, env=_as_environment(settings), timeout=_FETCH_SECONDS)
    except CommandError as error:
        cause = f"The commits could not be fetched from {remote.server_url}: {error.stderr[-300:]}"
        if "couldn't find remote ref" in error.stderr:
            raise _NoSuchRefError(cause, "Name a branch that the repository has.") from None
        if any(sign in error.stderr for sign in _SIGNS_OF_REFUSAL):
            remedy = f"Give the token the permission {remote.read_permission} on this repository."
            raise NotAllowedError(cause, remedy, 403) from None
        if any(sign in error.stderr for sign in _SIGNS_OF_DAMAGE):
            raise GitError(cause, f"Delete {repo.git_dir}, which will be fetched again.") from None
        raise TransientError(cause) from None


def _as_environment(settings: list[tuple[str, str]]) -> dict[str, str]:
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    environment = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (key, value) in enumerate(settings, first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment


def _is_complete(repo: Repository, commit: str) -> bool:
    try:
        repo.run("rev-list", "--quiet", "--objects", "--no-walk", commit, "--")
    except CommandError:
        return False
    return True


def _borrow(folder: Path, git_dir: Path) -> None:
    """Use a checkout's objects as alternates. Git never runs there, so its owner and settings do not matter."""
    objects = git_dir / "objects"
    # A partial clone would tell the host that it has files which it lacks.
    if not objects.is_dir() or any(objects.glob("pack/*.promisor")):
        return
    (folder / "objects" / "info" / "alternates").write_bytes(os.fsencode(objects.resolve()) + b"\n")
    if (git_dir / "shallow").is_file():
        shutil.copyfile(git_dir / "shallow", folder / "shallow")
