"""Recover the deliveries that the job store lacks. GitHub never sends one again by itself."""

from http import HTTPStatus
from itertools import takewhile

from reviewbot.hosts.errors import NotAllowedError
from reviewbot.hosts.github.app import App, Delivery
from reviewbot.server import events, logs, metrics
from reviewbot.server.queue import Queue
from reviewbot.server.records import Records
from reviewbot.server.settings import Options

_MARK = "swept-until"
_OVERLAP_SECONDS = 900
"""A delivery may enter GitHub's log some time after it was made."""


class Sweeper:
    def __init__(self, app: App, queue: Queue, records: Records, options: Options) -> None:
        self._app, self._queue, self._records, self._options = app, queue, records, options
        self._is_first = True
        self._handled: set[str] = set()

    def sweep(self) -> None:
        since = (self._records.mark(_MARK) or 0) - _OVERLAP_SECONDS
        recent = list(takewhile(lambda delivery: delivery.delivered_at.timestamp() >= since, self._app.deliveries()))
        # 202 means that a job was stored. It can be missing only if the store has since been lost or restored.
        settled = {
            delivery.guid
            for delivery in recent
            if 200 <= delivery.status_code < 300
            and not (self._is_first and delivery.status_code == HTTPStatus.ACCEPTED)
        }
        self._handled &= {delivery.guid for delivery in recent}
        wanted = {
            delivery.guid: delivery
            for delivery in reversed(recent)
            if events.is_used(delivery.event, delivery.action) and events.DELIVERY_ID.fullmatch(delivery.guid)
        }
        settled |= self._handled | self._queue.known([guid for guid in wanted if guid not in settled])
        for guid, delivery in wanted.items():
            if guid not in settled:
                with logs.context(delivery=guid, event=delivery.event):
                    self._recover(delivery)
                self._handled.add(guid)
        if recent:
            self._records.set_mark(_MARK, int(recent[0].delivered_at.timestamp()))
        self._is_first = False

    def _recover(self, delivery: Delivery) -> None:
        """Queue a delivery from its payload in GitHub's API, which works even while the webhook is unreachable."""
        try:
            if (payload := self._app.payload_of(delivery)) is None:
                self._app.redeliver(delivery)
            elif (job := events.job_for(delivery.event, payload, self._options)) and self._queue.add(
                delivery.guid, job
            ):
                metrics.swept.inc()
                logs.info("A missed delivery was recovered.")
        except (events.MalformedError, NotAllowedError) as error:
            logs.warning("A missed delivery cannot be recovered.", detail=str(error))
