"""Choose the settings by which a pull request is reviewed, and check its own change to the policy."""

from collections.abc import Callable
from dataclasses import dataclass, field

from reviewbot.config import Settings
from reviewbot.config.loading import POLICY_FILE
from reviewbot.errors import ConfigError
from reviewbot.git.repo import Repository
from reviewbot.git.settings import commit_reader
from reviewbot.hosts.host import Commits
from reviewbot.reviewing.model import Gap

LoadSettings = Callable[..., Settings]
"""`load_settings`, with any flags bound."""

_STRICT_POLICY = """
fail-on = "{fail_on}"
allow-markers = false
skip-label = ""
embeddings = false
llm = false
upgrades = false
"""


@dataclass
class ChosenPolicy:
    settings: Settings
    gaps: list[Gap] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def choose_policy(repo: Repository, load: LoadSettings, commits: Commits) -> ChosenPolicy:
    """Return the policy at the base branch's tip, so that a pull request cannot set the rules of its own review.

    A pull request that makes the policy invalid gets a gap. One that mends an invalid policy gets a strict one
    in its place, since the invalid one may have forbidden anything.
    """
    at_head = _load_at(repo, load, commits.head)
    try:
        settings = load(commit_reader(repo, commits.base_tip))
    except ConfigError as error:
        if isinstance(at_head, Gap) or not isinstance(_load_at(repo, load, commits.merge_base), Gap):
            raise
        strict = _STRICT_POLICY.format(fail_on="breaks" if at_head.fail_on == "never" else at_head.fail_on)
        notice = f"This pull request mends the policy, so it was reviewed with strict settings. Before: {error.cause}"
        return ChosenPolicy(load({POLICY_FILE: strict.encode()}.get, config=None), notices=[notice])
    # An old branch may hold a fault that the base branch has mended since.
    if isinstance(at_head, Gap) and at_head != _load_at(repo, load, commits.merge_base):
        return ChosenPolicy(settings, gaps=[at_head])
    return ChosenPolicy(settings)


def _load_at(repo: Repository, load: LoadSettings, commit: str) -> Settings | Gap:
    """Return a commit's settings, or a gap that names the invalid file."""
    read, paths = commit_reader(repo, commit), [POLICY_FILE]

    def read_and_record(path: str) -> bytes | None:
        paths.append(path)
        return read(path)

    try:
        return load(read_and_record)
    except ConfigError as error:
        reason = f"once merged, it would stop every review. {error.cause.rstrip('.')}"
        return Gap(paths[-1], reason, hides="breaks", remedy=error.remedy)
