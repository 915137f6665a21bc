"""CSS classes and element IDs, between the markup that carries them and the scripts and styles that select them."""

from typing import Final

from reviewbot.reviewing.leftovers.hits import either, may_define, written
from reviewbot.reviewing.leftovers.kind import Kind
from reviewbot.reviewing.leftovers.places import STYLES

_NAME = r"(?<![\w-])(?:[A-Za-z][A-Za-z0-9]*(?:[-_]+[A-Za-z0-9]+)+|[a-z]+(?:[A-Z][a-z0-9]+)+)(?![\w-])"
_IN_SELECTOR = r"Q(?:[\w\s#.,>+~*:()\[\]=-]*[\w\s,>+~)\]])?"

_has_id = written(r"(?<![\w-])id=\{?Q§Q")
_has_class = written(r"(?<![\w:-])class(?:Name)?=\{?Q(?:[^\"'`]*[\s}])?§[\s\"'`{]")
_selects_id = written(
    rf"{_IN_SELECTOR}#§", r"getElementById\(\s*Q§Q", r"\b(?:for|htmlFor|aria-\w+by|aria-controls)=Q§Q"
)
_selects_class = written(
    r"(?:\$|jQuery|query\w*|[gG]etElements?|find|closest|matches|locator|css|select\w*|click|wait\w*)(?:<[^>]*>)?"
    rf"\(\s*{_IN_SELECTOR}\.§",
    r"getElementsByClassName\(\s*Q§Q",
)
_styles = written(r"[.#]§", within=STYLES)
_is_placeholder = written(r"<(div|span)\s+id=Q§Q\s*></\1>")

KINDS: Final = (
    Kind(
        "element ID",
        _NAME,
        clue="id=",
        defines=_has_id,
        uses=either(_selects_id, written(r"#§(?![^{]*;)", within=STYLES)),
        summary="is no longer on any element",
        verb="selects",
        prefix="#",
    ),
    Kind(
        "CSS class",
        _NAME,
        clue=r"class(?:Name)?=",
        defines=_has_class,
        uses=_selects_class,
        summary="is no longer on any element",
        verb="selects",
        keeps=lambda hit: not _styles(hit),
        prefix=".",
    ),
    Kind(
        "form field",
        _NAME,
        clue="name=",
        defines=written(r"<(?:input|select|textarea|button)\s[^>]*\bname=Q§Q"),
        uses=written(r"\[name=\\?Q?§", r"\.(?:POST|form)(?:\[|\.get\w*\()Q§Q"),
        summary="is no longer in any form",
        verb="reads",
        keeps=may_define,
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
