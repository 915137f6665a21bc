"""Celery, whose tasks are called through `delay` and its like, and named in schedules and `send_task`."""

import re

from tree_sitter import Node

from reviewbot.facts import NONE, Argument, Call, Flag, Key, KeySpace, Passing, Provided, Role, Site, Spread
from reviewbot.frameworks.python import _syntax as syntax
from reviewbot.languages.builder import argument_at
from reviewbot.languages.framework import Effect, Framework
from reviewbot.languages.nodes import parts
from reviewbot.languages.python.decorators import decorator_nodes, decorator_origin
from reviewbot.languages.python.state import State, is_constant

_TASKS = KeySpace("task", doubt="another service may run a task of that name")
_MODULE = r"(.*?)(?:/__init__)?\.py$"
_PASSING_ON = frozenset({"delay", "delay_on_commit", "s", "si"})
_PASSING_LISTS = frozenset({"apply_async", "apply_async_on_commit", "apply", "signature"})
_PARTIAL = frozenset({"s", "signature"})
_ADDS_ARGUMENTS = re.compile(rb"(?<!self)\.(?:args|kwargs)(?: \+?= |\[[^\]\n]*\] = |\.update\()")
"""An immutable signature ignores what is passed later, but its own arguments can still be edited."""
_MORE = (Argument(NONE, spread=Spread.POSITIONAL), Argument(NONE, spread=Spread.KEYWORDS))


class Celery(Framework[State]):
    triggers = (
        b"celery",
        b"CELERY",
        b"app.task",
        b".delay",
        b".apply_async",
        b".s(",
        b".si(",
        b"send_task",
        b"schedule",
    )

    # ---- Tasks

    def _options(self, decorator: Node) -> dict[str, Node] | None:
        """Return the options of a decorator that makes a task."""
        state, origin = self.builder, decorator_origin(self.builder, decorator)
        is_app = origin.endswith("app.task") or (origin.endswith(".task") and "celery" in origin.lower())
        if not is_app and not (origin.startswith("celery.") and origin.endswith("shared_task")):
            return None
        return syntax.arguments(state, decorator)[1]

    def decorator(self, node: Node) -> Effect | None:
        """A base class of the project's own may change the arguments, and so may options that are not written out."""
        options = self._options(node)
        is_plain = options is not None and "base" not in options and "**" not in self.builder.text(node)
        return Effect.UNCHANGED if is_plain else None

    def function(self, index: int, node: Node) -> None:
        state, task = self.builder, self.builder.definitions[index]
        for options in (found for found in map(self._options, decorator_nodes(node)[:1]) if found is not None):
            task.flags |= Flag.TASK
            if (
                is_constant(options.get("bind"), "true")
                and task.parameters
                and task.parameters[0].passing < Passing.KEYWORD
            ):
                task.parameters[0].passing = Passing.RECEIVER
            if "name" not in options:
                state.facts.provided.append(Provided(_key(f".{task.name}"), index, NONE, _MODULE))
            elif name := state.string(options["name"]):
                state.provides(_key(name), index)

    # ---- Uses

    def call(self, node: Node, name: str, site: Site) -> None:
        state = self.builder
        if name == "send_task" or (name == "signature" and "celery" in syntax.callee_origin(state, node)):
            positional, keywords = syntax.arguments(state, node)
            if (at := positional[0] if positional else keywords.get("name")) and (task := state.string(at)):
                state.uses(_key(task), at)
        elif name in _PASSING_ON or name in _PASSING_LISTS:
            self._queue(node, name, site)

    def string(self, node: Node, text: str) -> None:
        """Refer to the `"task"` of a schedule's entry."""
        state, pair = self.builder, node.parent
        if text == "task" and pair and pair.parent and (value := pair.child_by_field_name("value")):
            keys = [state.string(other.child_by_field_name("key")) for other in parts(pair.parent)]
            if "schedule" in keys and value != node and (task := state.string(value)):
                state.uses(_key(task), value)

    def _queue(self, node: Node, name: str, site: Site) -> None:
        """Add a call of the receiver, which counts only if that is a task."""
        state = self.builder
        task, receiver = syntax.receiver(state, site), syntax.receiver_node(node)
        if not state.spelling(task) or receiver is None:
            return
        arguments = state.arguments_of(site) if name in _PASSING_ON else self._listed(node)
        is_partial = name in _PARTIAL or (name == "si" and bool(_ADDS_ARGUMENTS.search(state.source)))
        queued = Call(task, [_MORE[0], *arguments, _MORE[1]] if is_partial else arguments, queued=True)
        own = state.mark(Role.CALL, state.add(queued), receiver.child_by_field_name("attribute") or receiver)
        if name in ("delay", "si") and (listed := node.child_by_field_name("arguments")):
            state.set_brackets(own, *listed.byte_range)

    def _listed(self, node: Node) -> list[Argument]:
        """Return the arguments in `apply_async(args, kwargs)`, with a spread for each part that is not written out."""
        state = self.builder
        positional, keywords = syntax.arguments(state, node)
        is_spread = any(state.text(part).startswith("*") for part in positional)
        given = dict(zip(("args", "kwargs"), positional, strict=False)) | keywords
        items, pairs = (
            None if is_constant(given.get(part), "none") else given.get(part) for part in ("args", "kwargs")
        )
        if is_spread:
            return list(_MORE)
        found = [
            _MORE[0] if state.text(item).startswith("*") else argument_at(item, NONE) for item in parts(items)
        ] if items is None or items.type in ("tuple", "list") else [_MORE[0]]  # fmt: skip
        if pairs is not None and pairs.type != "dictionary":
            return [*found, _MORE[1]]
        names = [state.string(pair.child_by_field_name("key")) for pair in parts(pairs)]
        return [*found, *(Argument(NONE, name) if name else _MORE[1] for name in names)]


def _key(name: str) -> Key:
    """Return a task's key. Its module's name is not known from one file, so only the last part is searched for."""
    return Key(_TASKS, name, word=name.rpartition(".")[2])
