"""Whether what a document shows of a function's parameters was right before a change, and is wrong after it."""

import re
from collections.abc import Iterator, Sequence

from reviewbot.documents.linker import lists_parameters
from reviewbot.documents.model import Citation, Form, Written
from reviewbot.facts import NONE, Argument, Passing, Spread
from reviewbot.resolve.arguments import Invalid, bind
from reviewbot.resolve.signatures import Signature, Slot
from reviewbot.resolve.source import Def


def outdated_line(citation: Citation, before: Sequence[Def], after: Sequence[Def]) -> int | None:
    """The line that has to change, if the call or signature fits some form from before and none of those now."""
    written = citation.arguments
    if written is None:
        return None
    was_listed = any(lists_parameters(written, one) for one in before)
    if was_listed and not any(lists_parameters(written, one) for one in after):
        lost = lost_parameters(before, after)
        if citation.declares or (citation.form is not Form.BLOCK and any(lost & {*one.words} for one in written)):
            return citation.line
    if all(_refusal(written, one) for one in before):
        return None
    refusals = [_refusal(written, one) for one in after]
    if not all(refusals) or not (refusal := refusals[0]):
        return None
    named = (one.lines_down for one in written if one.keyword and one.words and one.words[0] in refusal.names)
    return citation.line + next(named, 0)


def lost_parameters(before: Sequence[Def], after: Sequence[Def]) -> set[str]:
    """Those that nothing takes any more. `**options` may still take any."""
    new = [parameter for one in after for parameter in one.data.parameters]
    old = [
        parameter for one in before for parameter in one.data.parameters if parameter.passing is not Passing.RECEIVER
    ]
    if any(parameter.passing is Passing.KEYWORD_REST for parameter in new):
        old = [one for one in old if one.default is None and one.passing < Passing.REST]
    return {parameter.name for parameter in old if parameter.name} - {parameter.name for parameter in new}


def parameter_lines(lines: Sequence[str], first: int, last: int, names: set[str]) -> Iterator[int]:
    """Those of a function's description that name one of these parameters, as code or as a field."""
    either = "|".join(map(re.escape, sorted(names)))
    pattern = re.compile(rf"`(?:{either})(?:=[^`]*)?`|[:@](?:param|type|arg|keyword) (?:\S+ )?(?:{either})\b")
    return (at for at in range(first, min(last, len(lines)) + 1) if names and pattern.search(lines[at - 1]))


def _refusal(written: Sequence[Written], function: Def) -> Invalid | None:
    slots = tuple(Slot(one, function.source) for one in function.data.parameters if one.passing is not Passing.RECEIVER)
    arguments = [Argument(NONE, one.words[0] if one.keyword and one.words else "") for one in written if not one.spread]
    if len(arguments) < len(written):
        arguments += [Argument(NONE, spread=Spread.POSITIONAL), Argument(NONE, spread=Spread.KEYWORDS)]
    fit = bind(Signature(function, slots), arguments, may_omit=not function.source.traits.checks.checks_argument_count)
    return fit if isinstance(fit, Invalid) else None
