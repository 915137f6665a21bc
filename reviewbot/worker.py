"""The child process that parses. A parser can crash, hang or eat memory, so it never runs in the reviewer."""

import faulthandler
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct, msgpack

from reviewbot.config.settings import ExtraLanguage
from reviewbot.frameworks import RegistryWithFrameworks
from reviewbot.languages.bodies import Part, Span, bodies
from reviewbot.languages.excerpts import parse_without
from reviewbot.languages.fingerprints import Extent, Fingerprint, fingerprints
from reviewbot.languages.packing import pack
from reviewbot.languages.registry import Registry
from reviewbot.pipes import pipes_to_parent, receive, send

OWN_FAILURE = "reviewbot failed to read it"
_DEEPEST_RECURSION = 5000


class Setup(Struct, array_like=True):
    """The first message to a child."""

    seconds: int
    memory_mb: int
    languages: tuple[ExtraLanguage, ...]


class Request(Struct, array_like=True):
    dialect: str
    source: bytes
    extents: list[Extent] | None = None
    """With these, it asks for their fingerprints in place of the facts."""
    spans: list[Span] | None = None
    """With these, it asks for the code in them."""
    unneeded: Sequence[Span] = ()
    """What those two need not have parsed."""


class Reply(Struct, array_like=True):
    """What was asked for, or why there is none."""

    facts: bytes = b""
    fingerprints: list[Fingerprint] = []
    bodies: list[Part] = []
    problem: str = ""


def main() -> None:
    """Answer requests until the parent closes the pipe or dies."""
    requests, replies = pipes_to_parent()
    setup = msgpack.decode(receive(requests), type=Setup)
    _limit_resources(setup.memory_mb)
    registry = RegistryWithFrameworks(setup.languages)
    while message := receive(requests):
        # This watchdog is a C thread, so it ends the process even while a parser holds the interpreter's lock.
        faulthandler.dump_traceback_later(setup.seconds, file=2, exit=True)
        reply = _answer(msgpack.decode(message, type=Request), registry)
        faulthandler.cancel_dump_traceback_later()
        send(replies, reply)
        gc.collect(0)  # An extractor is a cycle of objects, which holds the whole tree.
    os._exit(0)


def _answer(request: Request, registry: Registry) -> Reply:
    try:
        language = registry.language(request.dialect)
        tree, source = parse_without(language, request.source, request.unneeded)
        if request.extents is not None:
            return Reply(fingerprints=fingerprints(tree, source, request.extents, language.layout))
        if request.spans is not None and language.body_syntax:
            return Reply(bodies=bodies(tree, source, request.spans, language.body_syntax))
        return Reply(pack(language.extract(tree, source)))
    except RecursionError:
        return Reply(problem="nested too deeply")
    except MemoryError:
        return Reply(problem="parsing it takes too much memory")
    except Exception as error:
        return Reply(problem=f"{OWN_FAILURE} ({type(error).__name__}: {error!s:.200})")


def _limit_resources(memory_mb: int) -> None:
    gc.disable()
    sys.setrecursionlimit(_DEEPEST_RECURSION)
    if sys.platform != "win32":
        import resource

        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, memory_mb << 20)):
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (most, most))
