"""One JSON object a line on stderr, with the delivery's ID and without secrets."""

import json
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

_SHORTEST_SECRET = 6
"""Blanking out a shorter one would garble every line, and so reveal it."""

_logger = logging.getLogger("reviewbot")
_context: ContextVar[dict[str, object]] = ContextVar("log_context")
_secrets: dict[str, float] = {}
_secrets_lock = threading.Lock()


def start() -> None:
    """Route our libraries' warnings through the same format."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)
    # DBOS adds a handler of its own unless it finds one.
    logging.getLogger("dbos").addHandler(logging.NullHandler())


def info(message: str, **fields: object) -> None:
    _logger.info(message, extra={"fields": fields})


def warning(message: str, **fields: object) -> None:
    _logger.warning(message, extra={"fields": fields})


def exception(message: str) -> None:
    """Log the exception that is being handled."""
    _logger.exception(message)


@contextmanager
def context(**fields: object) -> Iterator[None]:
    """Add these fields to every line that this thread logs meanwhile."""
    previous = _context.set(_context.get({}) | fields)
    try:
        yield
    finally:
        _context.reset(previous)


def add_secrets(*secrets: str, seconds: float = float("inf")) -> None:
    """Register values for `redact` to blank out. GitHub's tokens have no fixed form, so no pattern would do."""
    now = time.monotonic()
    with _secrets_lock:
        for expired in [secret for secret, until in _secrets.items() if until < now]:
            del _secrets[expired]
        _secrets.update({secret: now + seconds for secret in secrets if len(secret) >= _SHORTEST_SECRET})


def redact(text: str) -> str:
    with _secrets_lock:
        for secret in _secrets:
            text = text.replace(secret, "***")
    return text


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _context.get({}) | getattr(record, "fields", {})
        if record.name != _logger.name:
            fields["library"] = record.name
        if record.exc_info:
            fields["traceback"] = self.formatException(record.exc_info)
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": redact(record.getMessage()),
        }
        kept = {name: value for name, value in fields.items() if value not in (None, "", [])}
        return json.dumps(
            line | {name: redact(value) if isinstance(value, str) else value for name, value in kept.items()}
        )
