"""The routes: `POST /webhook`, `GET /healthz` and `GET /metrics`."""

import asyncio
import hashlib
import hmac
import threading
import time
from collections import Counter
from tempfile import SpooledTemporaryFile
from typing import IO, Final
from urllib.parse import unquote_to_bytes

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import ClientDisconnect

from reviewbot.server import events, logs, metrics
from reviewbot.server.database import StoreError, store_errors
from reviewbot.server.queue import UNFINISHED, Queue, due_time
from reviewbot.server.records import Records
from reviewbot.server.settings import ServerSettings

LARGEST_BODY: Final = 25 * 1024 * 1024
_LARGEST_BODY_IN_MEMORY = 256 * 1024
_SECONDS_TO_SEND = 30


class _RefusalError(Exception):
    def __init__(self, status: int, result: str, message: str) -> None:
        self.status, self.result, self.message = status, result, message


def create_app(settings: ServerSettings, queue: Queue, records: Records, stopping: threading.Event) -> FastAPI:
    """Build the routes. Without a webhook secret, as in a worker, there is no webhook."""
    app = FastAPI(
        openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    )

    @app.api_route("/healthz", methods=["GET", "HEAD"])
    def health() -> Response:
        try:
            with store_errors():
                workers = len(records.live_workers())
        except StoreError:
            return JSONResponse({"status": "the job store does not answer"}, 503)
        if stopping.is_set():
            return JSONResponse({"status": "stopping"}, 503)
        return JSONResponse({"status": "ok", "workers": workers})

    @app.get("/metrics")
    def report() -> Response:
        _measure_store(queue, records)
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    if settings.webhook_secret:
        app.post("/webhook")(_Webhook(settings, queue).answer)
    return app


class _Webhook:
    def __init__(self, settings: ServerSettings, queue: Queue) -> None:
        self._settings, self._queue = settings, queue

    async def answer(self, request: Request) -> Response:
        started = time.monotonic()
        delivery, event = (request.headers.get(f"x-github-{name}", "") for name in ("delivery", "event"))
        with logs.context(delivery=delivery[:100], event=event[:100]):
            try:
                # Until its signature is known to be good, a large body waits on disk and not in memory.
                with SpooledTemporaryFile(_LARGEST_BODY_IN_MEMORY) as body:
                    await self._read_signed(request, body)
                    is_form = request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
                    result = await run_in_threadpool(self._store, delivery, event, body, is_form)
                response = JSONResponse({"result": result}, 200 if result == "ignored" else 202)
                logs.info("A delivery was answered.", result=result)
            except _RefusalError as refusal:
                result = refusal.result
                # Closing the connection spares us the rest of a body that was not read.
                response = JSONResponse({"error": refusal.message}, refusal.status, {"Connection": "close"})
                logs.warning("A delivery was refused.", result=result, detail=refusal.message)
        metrics.deliveries.labels(result).inc()
        metrics.answer_seconds.observe(time.monotonic() - started)
        return response

    async def _read_signed(self, request: Request, body: IO[bytes]) -> None:
        too_large = _RefusalError(413, "too-large", "The body is larger than 25 MB, which GitHub never sends.")
        if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
            raise too_large
        digest = hmac.new(self._settings.webhook_secret.encode(), digestmod=hashlib.sha256)
        try:
            async with asyncio.timeout(_SECONDS_TO_SEND):
                async for chunk in request.stream():
                    if body.tell() + len(chunk) > LARGEST_BODY:
                        raise too_large
                    digest.update(chunk)
                    body.write(chunk)
        except (TimeoutError, ClientDisconnect):
            raise _RefusalError(408, "incomplete", f"The body did not arrive within {_SECONDS_TO_SEND} s.") from None
        except OSError as error:
            raise _RefusalError(503, "unavailable", f"The body cannot be kept: {error.strerror}.") from None
        given = request.headers.get("x-hub-signature-256", "").encode()
        if not hmac.compare_digest(given, f"sha256={digest.hexdigest()}".encode()):
            raise _RefusalError(401, "bad-signature", "The signature is missing, or made with another secret.")

    def _store(self, delivery: str, event: str, body: IO[bytes], is_form: bool) -> str:
        body.seek(0)
        payload = body.read()
        if is_form and payload.startswith(b"payload="):
            payload = unquote_to_bytes(payload.removeprefix(b"payload=").replace(b"+", b" "))
        try:
            job = events.job_for(event, payload.removeprefix(b"\xef\xbb\xbf"), self._settings.options)
        except events.MalformedError as error:
            raise _RefusalError(400, "malformed", f"The body is not this event's JSON: {error}") from None
        if not event or (job and not events.DELIVERY_ID.fullmatch(delivery)):
            raise _RefusalError(400, "malformed", "X-GitHub-Event or X-GitHub-Delivery is missing or malformed.")
        if job is None:
            return "ignored"
        try:
            with store_errors():
                return "stored" if self._queue.deliver(delivery, job) else "duplicate"
        except StoreError as error:
            logs.warning(error.cause)
            raise _RefusalError(503, "unavailable", "The job could not be stored. A later sweep will.") from None


def _measure_store(queue: Queue, records: Records) -> None:
    try:
        with store_errors():
            unfinished, workers = queue.unfinished(), records.live_workers()
    except StoreError:
        metrics.store_up.set(0)
        return
    metrics.store_up.set(1)
    metrics.workers.set(len(workers))
    counts = Counter(UNFINISHED[status.status] for status in unfinished)
    for state in UNFINISHED.values():
        metrics.queue_depth.labels(state).set(counts[state])
    waits = (time.time() - due_time(status) for status in unfinished if status.status == "ENQUEUED")
    metrics.oldest_seconds.set(max(waits, default=0))
