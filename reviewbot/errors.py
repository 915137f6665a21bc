"""The errors that a user can fix. Any other exception that escapes is a bug."""


class ReviewbotError(Exception):
    """The work could not be done. `cause` says what happened and `remedy` what to do next."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}"


class GitError(ReviewbotError):
    """The repository, or a commit in it, cannot be read."""


class UnrelatedHistoryError(GitError):
    """Two commits have no common ancestor, though the whole history is there."""


class ConfigError(ReviewbotError):
    """A setting is unknown or has a bad value."""


class EditError(ReviewbotError):
    """A file cannot be edited as planned. Nothing was written."""


class MissingExtraError(ReviewbotError):
    """A feature needs packages that the base install leaves out."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the `{extra}` extra, which is not installed.",
            f'From a clone of reviewbot, run: pip install ".[{extra}]"',
        )
