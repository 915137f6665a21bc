"""The errors of a code host, by what the caller can do about each."""

from reviewbot.errors import ReviewbotError


class HostError(ReviewbotError):
    """The host refused a request, and would refuse it again."""

    def __init__(self, cause: str, remedy: str, status: int | None = None) -> None:
        super().__init__(cause, remedy)
        self.status = status


class NotAllowedError(HostError):
    """The token may not do this (403), or the thing is gone or hidden from the token (404)."""


class TransientError(HostError):
    """A rate limit, a 5xx or a lost connection. A write may have taken effect all the same."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause, "Run the review again later; it will not repeat what it has posted.")
        self.retry_after = retry_after


class InlineRefusedError(HostError):
    """The host takes no new inline comments. With `is_final`, it never will on this head."""

    def __init__(self, cause: str, *, is_final: bool) -> None:
        super().__init__(cause, "Read them in the summary.")
        self.is_final = is_final


class HeadMovedError(HostError):
    """The pull request is no longer the one that was reviewed."""

    def __init__(self) -> None:
        super().__init__("The pull request changed while it was being reviewed.", "Review its newest commit.")
