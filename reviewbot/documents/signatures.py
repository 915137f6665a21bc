"""Checks whether a document's calls and signatures were right before a change and are wrong after it."""

import re
from collections.abc import Iterator, Sequence

from reviewbot.documents.linker import lists_parameters
from reviewbot.documents.model import Citation, Form, Written
from reviewbot.facts import NONE, Argument, Passing, Spread
from reviewbot.resolve.arguments import Invalid, bind
from reviewbot.resolve.signatures import Signature, Slot
from reviewbot.resolve.source import Def


def outdated_line(citation: Citation, before: Sequence[Def], after: Sequence[Def]) -> int | None:
    """Return the line to update, if the call or signature fits an old version and no new one."""
    written = citation.arguments
    if written is None:
        return None
    was_listed = any(lists_parameters(written, old) for old in before)
    if was_listed and not any(lists_parameters(written, new) for new in after):
        lost = lost_parameters(before, after)
        if citation.declares or (
            citation.form is not Form.BLOCK and any(lost & {*argument.words} for argument in written)
        ):
            return citation.line
    if all(_refusal(written, old) for old in before):
        return None
    refusals = [_refusal(written, new) for new in after]
    if not all(refusals) or not (refusal := refusals[0]):
        return None
    named = (
        argument.lines_down
        for argument in written
        if argument.keyword and argument.words and argument.words[0] in refusal.names
    )
    return citation.line + next(named, 0)


def lost_parameters(before: Sequence[Def], after: Sequence[Def]) -> set[str]:
    """Return the parameters that are no longer accepted. `**options` still accepts optional ones."""
    new = [parameter for new_version in after for parameter in new_version.data.parameters]
    old = [
        parameter
        for old_version in before
        for parameter in old_version.data.parameters
        if parameter.passing is not Passing.RECEIVER
    ]
    if any(parameter.passing is Passing.KEYWORD_REST for parameter in new):
        old = [parameter for parameter in old if parameter.default is None and parameter.passing < Passing.REST]
    return {parameter.name for parameter in old if parameter.name} - {parameter.name for parameter in new}


def parameter_lines(lines: Sequence[str], first: int, last: int, names: set[str]) -> Iterator[int]:
    """Yield the lines of a description that name one of these parameters, as code or as a field."""
    either = "|".join(map(re.escape, sorted(names)))
    pattern = re.compile(rf"`(?:{either})(?:=[^`]*)?`|[:@](?:param|type|arg|keyword) (?:\S+ )?(?:{either})\b")
    return (at for at in range(first, min(last, len(lines)) + 1) if names and pattern.search(lines[at - 1]))


def _refusal(written: Sequence[Written], function: Def) -> Invalid | None:
    slots = tuple(
        Slot(parameter, function.source)
        for parameter in function.data.parameters
        if parameter.passing is not Passing.RECEIVER
    )
    arguments = [
        Argument(NONE, argument.words[0] if argument.keyword and argument.words else "")
        for argument in written
        if not argument.spread
    ]
    if len(arguments) < len(written):
        arguments += [Argument(NONE, spread=Spread.POSITIONAL), Argument(NONE, spread=Spread.KEYWORDS)]
    fit = bind(Signature(function, slots), arguments, may_omit=not function.source.traits.checks.checks_argument_count)
    return fit if isinstance(fit, Invalid) else None
