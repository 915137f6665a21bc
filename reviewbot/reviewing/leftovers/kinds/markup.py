"""Classes, IDs and attributes, between the markup that carries them and the scripts and styles that select them."""

import re
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, either, may_define, written
from reviewbot.reviewing.leftovers.kind import Kind
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.places import SCRIPTS, STYLES

_NAME = r"(?<![\w-])(?:[A-Za-z][A-Za-z0-9]*(?:[-_]+[A-Za-z0-9]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+)(?![\w-])"
_IN_SELECTOR = r"Q(?:[\w\s#.,>+~*:()\[\]=-]*[\w\s,>+~)\]])?"

_has_id = written(r"(?<![\w-])id=\{?Q§Q")
_has_class = written(r"(?<![\w:-])class(?:Name)?=\{?Q(?:[^\"'`]*[\s}])?§[\s\"'`{]")
_adds_class = written(r"(?:classList\.(?:add|toggle)|(?:add|toggle)Class)\(\s*Q§Q")
_selects_id = written(
    rf"{_IN_SELECTOR}#§", r"getElementById\(\s*Q§Q", r"\b(?:for|htmlFor|aria-\w+by|aria-controls)=Q§Q"
)
_selects_class = written(
    r"(?:\$|(?i:jquery)|query\w*|[gG]etElements?|find|closest|matches|locator|css|select\w*|click|wait\w*)(?:<[^>]*>)?"
    rf"\(\s*{_IN_SELECTOR}\.§",
    r"(?:getElementsByClassName|hasClass|classList\.contains|(?<!not\.)toHaveClass)\(\s*Q§Q",
    r"\(\s*f?Q(?:[\w\s#.,>+~*:()\[\]={}$-]*[\s,>+~])?\.§(?![/.]\w+Q)",
)
_styles = written(r"[.#]§", within=STYLES)
_is_in_a_path = written(r"\w/§|§\.(?:html?|s?css|[jt]sx?|py|svg|png)\b")
_reads_data = written(
    r"(?:(?:get|has)Attribute|attr)\(Qdata-§Q\)|\.data\(Q§Q\)", r"\[data-§[]=~^*]", r"dataset\.§(?!\s*=[^=])"
)
_is_placeholder = written(r"<(div|span)\s+id=Q§Q\s*></\1>")


def _camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda letter: letter[1].upper(), name)


def _is_rendered_field(search: Search, definition: Hit) -> bool:
    """Return whether a template shows the form's field that an ID is named after: `id_born`, or `born`."""
    field = definition.name.removeprefix("id_")
    return any(hit.follows(r"\{[{%].*form\w*\.") for hit in search.hits_in(definition.path, field))


KINDS: Final = (
    Kind(
        "element ID",
        _NAME,
        clue="id=",
        defines=_has_id,
        uses=either(_selects_id, written(r"#§(?![^{]*;)", within=STYLES)),
        summary="is no longer on any element",
        verb="selects",
        is_generated=_is_rendered_field,
        prefix="#",
    ),
    Kind(
        "element ID",
        r"(?<![\w-])[a-z][a-z\d]+(?![\w-])",
        clue="id=",
        defines=_has_id,
        uses=written(r"getElementById\(\s*Q§Q", r"(?:querySelector|locator)(?:<[^>]*>)?\(\s*Q#§"),
        summary="is no longer on any element",
        verb="selects",
        keeps=written(r"(?i:id|\bname)Q?\s*[=:,]\s*\{?Q§Q"),
        beside=("getElementById", "querySelector", "locator"),
        mark="Q#?",
        prefix="#",
    ),
    Kind(
        "test ID",
        r"(?<![\w-])[A-Za-z][\w-]+",
        clue=r"data-(?:test|cy)",
        defines=written(r"(?<!\[)data-(?:test-?id|test|cy)=\{?Q§Q"),
        uses=written(r"ByTestId\(\s*Q§Q|by_test_id\(Q§Q", r"\[data-(?:test-?id|test|cy)=\\?Q?§"),
        summary="is no longer on any element",
        verb="selects",
        mark="Q|=",
    ),
    Kind(
        "attribute",
        r"(?:(?<=data-)|(?<![\w-])(?!data-))[a-z][\w-]*\w",
        clue="data-",
        defines=written(r"(?:^|\s):?data-§="),
        uses=_reads_data,
        summary="is no longer on any element",
        verb="reads",
        beside=("data", "dataset"),
        mark=r"data-|dataset\.|\.data\(Q",
        respelled=_camel_case,
        prefix="data-",
    ),
    Kind(
        "CSS class",
        _NAME,
        clue=r"class(?:Name)?=|classList|Class\(",
        defines=either(_has_class, _adds_class),
        uses=_selects_class,
        summary="is no longer on any element",
        verb="selects",
        keeps=lambda hit: not _styles(hit) and not _is_in_a_path(hit),
        prefix=".",
    ),
    Kind(
        "form field",
        _NAME,
        clue="name=",
        defines=written(r"<(?:input|select|textarea|button)\s[^>]*\bname=Q§Q"),
        uses=either(
            written(r"\[name=\\?Q?§", r"\.(?:POST|form)(?:\[|\.get\w*\()Q§Q"), written(r",\s*Q§Q\)", within=SCRIPTS)
        ),
        summary="is no longer in any form",
        verb="reads",
        keeps=either(may_define, written(r"^\s*name=Q§Q")),
        mark=r"Q|name=|^\s*",
    ),
    Kind(
        "CSS class",
        _NAME,
        clue=r"^\.",
        defines=written(r"^\.§\s*\{", within=STYLES),
        uses=_has_class,
        summary="is no longer styled",
        verb="has the class",
        prefix=".",
    ),
    Kind(
        "element ID",
        _NAME,
        clue=r"#\w|ById|[fF]or=|aria-",
        defines=_selects_id,
        uses=_is_placeholder,
        summary="is no longer filled",
        verb="has the empty element",
        prefix="#",
    ),
)
