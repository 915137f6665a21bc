"""What GitLab CI tells a job about its merge request."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from reviewbot.errors import ConfigError
from reviewbot.hosts.host import PullState

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_NUMBER = re.compile(r"[0-9]+")
_ADDRESS = re.compile(r"https?://[^@\s]+")
_TOKEN = re.compile(r"[!-~]+")
_DRAFT_TITLE = re.compile(r"\s*(?:draft:|\[draft\]|\(draft\))", re.IGNORECASE)


@dataclass(frozen=True)
class Pipeline:
    server_url: str
    api_url: str
    project_id: str
    project_path: str
    """The target project's, which for a fork is not the one that the job runs in."""
    number: str
    target_branch: str
    merge_base: str
    """Empty until GitLab has made the merge request's diff."""
    state: PullState
    """As it was when the pipeline began."""
    checkout: Path
    runs_in_fork: bool
    ca_file: str
    token: str = field(repr=False)
    job_token: str = field(repr=False)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Pipeline":
        def optional(name: str, shape: re.Pattern[str] | None = None) -> str:
            value = environment.get(name, "").strip()
            if value and shape and not shape.fullmatch(value):
                # The value is not quoted, since it may be a secret or hold one.
                raise ConfigError(f"{name} is malformed.", "Set it again, or leave it as GitLab sets it.")
            return value

        def required(name: str, shape: re.Pattern[str] | None = None) -> str:
            if value := optional(name, shape):
                return value
            raise ConfigError(
                f"{name} is not set, so this is not a merge request's pipeline.",
                'Give the job the rule `if: $CI_PIPELINE_SOURCE == "merge_request_event"`, or run: reviewbot local',
            )

        number, project_id = required("CI_MERGE_REQUEST_IID", _NUMBER), required("CI_MERGE_REQUEST_PROJECT_ID", _NUMBER)
        # In a merged-results pipeline, CI_COMMIT_SHA is a temporary merge.
        head = optional("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", _COMMIT) or required("CI_COMMIT_SHA", _COMMIT)
        is_draft = optional("CI_MERGE_REQUEST_DRAFT") == "true" or _DRAFT_TITLE.match(
            optional("CI_MERGE_REQUEST_TITLE")
        )
        labels = tuple(filter(None, optional("CI_MERGE_REQUEST_LABELS").split(",")))
        return cls(
            server_url=required("CI_SERVER_URL", _ADDRESS).rstrip("/"),
            api_url=required("CI_API_V4_URL", _ADDRESS).rstrip("/"),
            project_id=project_id,
            project_path=required("CI_MERGE_REQUEST_PROJECT_PATH"),
            number=number,
            target_branch=required("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
            merge_base=optional("CI_MERGE_REQUEST_DIFF_BASE_SHA", _COMMIT),
            state=PullState(head, is_draft=bool(is_draft), labels=labels),
            checkout=Path(required("CI_PROJECT_DIR")),
            runs_in_fork=optional("CI_PROJECT_ID") not in ("", project_id),
            ca_file=optional("CI_SERVER_TLS_CA_FILE"),
            token=optional("GITLAB_TOKEN", _TOKEN),
            job_token=optional("CI_JOB_TOKEN", _TOKEN),
        )
