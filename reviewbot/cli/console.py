"""Data goes to stdout; progress and notices go to stderr."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Final

import click

from reviewbot.errors import ReviewbotError
from reviewbot.text import printable

if TYPE_CHECKING:
    from reviewbot.reviewing.model import Review

REVIEW_FORMATS: Final = ("text", "json", "markdown", "sarif", "codequality")
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


def show_review(review: Review, output_format: str, *, show_all: bool = False) -> None:
    for text in review.notices:
        notice(text)
    if output_format == "text":
        from reviewbot.render import terminal

        write(terminal.render(review, colour=wants_colour(), show_all=show_all))
    else:
        write(import_module(f"reviewbot.render.{output_format}").render(review))


def write(text: str | bytes) -> None:
    """Write data as UTF-8, whatever the locale. A closed pipe, as after `head`, is not an error."""
    try:
        if isinstance(text, bytes) or sys.stdout.isatty():
            click.echo(text, nl=False, color=True)
        else:
            click.echo(text.encode(errors="backslashreplace"), nl=False)
    except OSError as error:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise ReviewbotError(f"The output cannot be written: {error.strerror}.", "Send it elsewhere.") from None


def write_json(value: object) -> None:
    import msgspec

    write(msgspec.json.format(msgspec.json.encode(value)).decode() + "\n")


def notice(text: str) -> None:
    click.echo(f"note: {printable(text)}", err=True)


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """Yield a function that draws a bar, only on a terminal and for slow work. The bar is erased at the end."""
    bar = _Bar() if sys.stderr.isatty() and os.environ.get("TERM") != "dumb" else None
    try:
        yield bar.draw if bar else None
    finally:
        if bar:
            bar.show("")


class _Bar:
    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _QUIET_SECONDS
        self._width = 0

    def draw(self, stage: str, done: int, total: int) -> None:
        if done >= total:
            self.show("")
        elif time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            filled = "#" * (_BAR_WIDTH * done // total)
            self.show(f"{stage} [{filled:-<{_BAR_WIDTH}}] {done:,}/{total:,}")

    def show(self, line: str) -> None:
        if line or self._width:
            click.echo(f"\r{line:<{self._width}}\r", nl=False, err=True)
        self._width = len(line)
