"""Work that a process repeats in the background."""

import threading
from collections.abc import Callable, Sequence
from itertools import chain, repeat

from reviewbot.errors import ReviewbotError
from reviewbot.server import logs
from reviewbot.server.database import store_errors


class PeriodicTask(threading.Thread):
    """Runs at once, and again after each of the `waits`, the last of which repeats. Errors are only logged."""

    def __init__(
        self, purpose: str, work: Callable[[], object], waits: Sequence[float], until: threading.Event
    ) -> None:
        super().__init__(name=purpose, daemon=True)
        self._work, self._waits, self._until = work, waits, until

    def run(self) -> None:
        for wait in chain(self._waits, repeat(self._waits[-1])):
            try:
                with store_errors():
                    self._work()
            except ReviewbotError as error:
                if not self._until.is_set():
                    logs.warning(f"Could not {self.name}.", detail=error.cause)
            except Exception:
                logs.exception(f"Could not {self.name}.")
            if self._until.wait(wait):
                return
