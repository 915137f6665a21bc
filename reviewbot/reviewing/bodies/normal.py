"""Takes out of a body what no caller can see: logging, the words of messages, styling, and how values are named."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from reviewbot.languages.bodies import EMPTY, Part, Shape, block
from reviewbot.reviewing.bodies.parts import (
    assigned,
    chain,
    contains,
    is_string,
    last_name,
    returns,
    rewrite,
    substitute,
    without_await,
)

_LOGGER = re.compile(r"(?i:_*(s|k|g|zero|get_?)?log(ger|ging|rus)?|console|tracing|\w+_log(ger)?)|\w+Log(ger)?")
_LEVEL = re.compile(r"(?i)(trace|debug|info|warn|warning|error|exception|critical|fine|log|print)(f|ln|w|context)?")
_STOPS = re.compile(r"(?i)(fatal|panic)\w*")
_CONSUMING = frozenset({"pop", "popleft", "next", "remove", "poll", "take", "shift", "read", "readline", "recv"})
_TAKES_MESSAGE = re.compile(
    r"\w*(Error|Exception|Warning)|Errorf|Wrapf?|panic|bail|anyhow|expect|unreachable|warn|_|t|u?gettext(_lazy)?"
)
_TEXT_PIECES = frozenset({"string", "template_string", "concatenated_string", "string_literal"})
_STYLE_TAGS = frozenset({"styled", "css", "keyframes", "createGlobalStyle"})
_STYLE_ATTRIBUTES = frozenset({"style", "className", "class", "css", "sx"})


class Helper(NamedTuple):
    """A function or constant that only one of two versions uses, and that may hold what the other spells out."""

    parameters: Sequence[str] | None
    """None for a constant."""
    body: Part


def without_invisible(body: Part) -> Part:
    """Return a body without its logging, the words of its messages, and its styling and static markup."""
    return rewrite(body, _visible)


def following(body: Part, renamed: Mapping[str, str], moved: Collection[str]) -> Part:
    """Return a body that spells each renamed symbol by its new name, and each moved one without its module."""

    def follow(part: Part) -> Part:
        if part.shape in (Shape.NAME, Shape.TOKEN) and part.text in renamed:
            return Part(part.shape, renamed[part.text], (), part.start, part.end)
        if part.shape is Shape.MEMBER and last_name(part) in moved and not contains(part, Shape.CALL):
            return Part(Shape.NAME, last_name(part), (), part.start, part.end)
        return part

    return rewrite(body, follow) if renamed or moved else body


def with_keywords_following(body: Part, renamed: Mapping[tuple[str, str], str]) -> Part:
    """Return a body whose calls pass each renamed parameter by its new name. A key is a function and an old name."""

    def follow(call: Part) -> Part:
        if call.shape is not Shape.CALL:
            return call
        return call.holding([call.parts[0], *(argument(last_name(call), part) for part in call.parts[1:])])

    def argument(function: str, part: Part) -> Part:
        key = part.parts[0] if part.shape is Shape.PAIR else EMPTY
        name = renamed.get((function, key.text))
        return part.holding([Part(key.shape, name, (), key.start, key.end), *part.parts[1:]]) if name else part

    return rewrite(body, follow) if renamed else body


def with_strings_following(body: Part, renamed: Mapping[str, str]) -> Part:
    """Return a body in which each string that is a renamed symbol's old name holds the new one."""

    def follow(part: Part) -> Part:
        name = renamed.get(part.text[1:]) if is_string(part) else None
        return Part(Shape.CONSTANT, f'"{name}', (), part.start, part.end) if name else part

    return rewrite(body, follow) if renamed else body


def with_helpers_inlined(body: Part, helpers: Mapping[str, Helper]) -> Part:
    """Put each helper's code in place of its use, where that is an expression or a whole statement."""

    def code_of(part: Part) -> Part | None:
        call = without_await(part)
        helper = helpers.get(last_name(call)) if call.shape in (Shape.CALL, Shape.NAME, Shape.MEMBER) else None
        if not helper or (helper.parameters is None) == (call.shape is Shape.CALL):
            return None
        arguments = call.parts[1:] if helper.parameters else ()
        values = dict(zip(helper.parameters or (), arguments, strict=False))
        values |= {named.parts[0].text: named.parts[1] for named in arguments if named.shape is Shape.PAIR}
        return substitute(helper.body, values)

    def inline_value(part: Part) -> Part:
        code = code_of(part)
        return code.parts[0] if code and code.shape is Shape.RETURN and code.parts else part

    def inline_statement(part: Part) -> Part:
        if part.shape is Shape.RETURN and part.parts:
            return code_of(part.parts[0]) or part
        if part.shape is Shape.ASSIGN and (code := code_of(part.parts[1])) and code.statements:
            *first, last = code.statements
            if returns(code) == [last] and last.parts:
                is_same = last.parts[0] == part.parts[0]
                return block([*first, EMPTY if is_same else part.holding([part.parts[0], last.parts[0]])])
        code = code_of(part)
        return code if code and not returns(code) else part

    return rewrite(rewrite(body, inline_value), inline_statement) if helpers else body


def canonical(body: Part, local_names: Collection[str]) -> Part:
    """Return a form that is the same however local variables are named, and whether a value has a name or not."""
    uses = Counter(part.text for part in body.walk() if part.shape is Shape.NAME)
    once = {name for name, count in Counter(assigned(body)).items() if count == 1 and name in local_names}

    def without_temporaries(part: Part) -> Part:
        if part.shape is Shape.ASSIGN and part.parts[0].text in once and uses[part.parts[0].text] == 1:
            return part.parts[1] if contains(part.parts[1], Shape.CALL) else EMPTY  # Nothing reads it.
        if part.shape is not Shape.BLOCK:
            return part
        kept: list[Part] = []
        for statement in part.parts:
            joined = statement
            while kept and (name := _temporary(kept[-1], joined)) in once and uses[name] == 2:
                joined = substitute(joined, {name: kept.pop().parts[1]})
            kept.append(joined)
        return block(kept)

    body = rewrite(rewrite(body, _without_else_after_exit), without_temporaries)
    names = dict.fromkeys(part.text for part in body.walk() if part.shape is Shape.NAME and part.text in local_names)
    return substitute(body, {name: Part(Shape.NAME, f"#{number}") for number, name in enumerate(names)})


def _temporary(earlier: Part, statement: Part) -> str:
    """Return the variable that one statement sets and the next one reads, or ""."""
    if earlier.shape is not Shape.ASSIGN or earlier.parts[0].shape is not Shape.NAME or statement.shape is Shape.LOOP:
        return ""
    return earlier.parts[0].text if earlier.parts[0] in statement.walk(into_functions=False) else ""


def _without_else_after_exit(part: Part) -> Part:
    if part.shape is not Shape.IF or not part.parts[1].statements:
        return part
    condition, then, otherwise = part.parts
    exits = then.statements[-1].shape in (Shape.RETURN, Shape.RAISE)
    return block([part.holding([condition, then, EMPTY]), otherwise]) if exits else part


def _visible(part: Part) -> Part:
    match part.shape:
        case Shape.CALL:
            return _visible_call(part)
        case Shape.RAISE:
            return rewrite(part, _without_words)
        case Shape.IF if part.parts[1] == part.parts[2] == EMPTY:
            tested = part.parts[0]
            return tested if tested.shape is Shape.CALL and not any(map(_LOGGER.fullmatch, chain(tested))) else EMPTY
        case Shape.ASSIGN if part.parts[0].shape is Shape.NAME and _LOGGER.fullmatch(part.parts[0].text):
            return EMPTY
        case Shape.MARKUP:
            return part.holding([logic for inner in part.parts for logic in _logic_in_markup(inner)])
    return part


def _visible_call(call: Part) -> Part:
    names = chain(call)
    if _is_logging(call, names):
        return block([part for part in call.walk() if part.shape is Shape.CALL and last_name(part) in _CONSUMING])
    if names and names[0] in _STYLE_TAGS:
        return Part(Shape.MARKUP, "", (), call.start, call.end)
    if names and (_TAKES_MESSAGE.fullmatch(names[-1]) or names[-2:] == ["errors", "New"]):
        return call.holding([call.parts[0], *(rewrite(argument, _without_words) for argument in call.parts[1:])])
    return call


def _is_logging(call: Part, names: list[str]) -> bool:
    if call.parts[0].shape is Shape.MEMBER and call.parts[0].parts[0] == EMPTY:
        return True  # It is chained to a call that logs.
    if not names or any(map(_STOPS.fullmatch, names)):
        return False
    if names == ["print"] and call.parts[1:] and all(is_string(part) and " " in part.text for part in call.parts[1:]):
        return True  # A fixed sentence is a notice.
    is_macro = len(names) == 1 and any(argument.text == "token_tree" for argument in call.parts[1:])
    if names[-1].lower().endswith("logf") or (is_macro and "print" not in names[0] and _LEVEL.fullmatch(names[0])):
        return True
    loggers = [at for at, name in enumerate(names[:-1]) if _LOGGER.fullmatch(name)]
    return bool(loggers) and any(map(_LEVEL.fullmatch, names[loggers[0] + 1 :]))


def _without_words(part: Part) -> Part:
    """Replace a sentence by a mark. A single word may be a code that callers compare."""
    is_sentence = is_string(part) and " " in part.text
    if is_sentence or (part.shape is Shape.OTHER and part.text in _TEXT_PIECES):
        return Part(Shape.TOKEN, "message", (), part.start, part.end)
    return part


def _logic_in_markup(part: Part) -> Sequence[Part]:
    """Return what an element's part computes. Its text and its fixed or styling attributes compute nothing."""
    if part.shape is Shape.MARKUP:
        return part.parts
    is_fixed = part.shape is Shape.PAIR and (part.parts[0].text in _STYLE_ATTRIBUTES or is_string(part.parts[1]))
    return () if is_fixed or part.shape is Shape.CONSTANT or part == EMPTY else (part,)
