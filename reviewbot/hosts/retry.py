"""Try a request again after a transient error."""

import time
from collections.abc import Callable
from typing import TypeVar

from reviewbot.hosts.errors import TransientError

T = TypeVar("T")

_ATTEMPTS = 4


class Retrier:
    """Waits between tries for at most `max_wait` seconds, over all its calls."""

    sleep = staticmethod(time.sleep)

    def __init__(self, max_wait: float) -> None:
        self._seconds_left = max_wait

    def __call__(self, attempt: Callable[[], T]) -> T:
        for failures in range(_ATTEMPTS - 1):
            try:
                return attempt()
            except TransientError as error:
                wait = 2.0 * 3**failures if error.retry_after is None else error.retry_after
                if wait > self._seconds_left:
                    raise
                self._seconds_left -= wait
                self.sleep(wait)
        return attempt()
