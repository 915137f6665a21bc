"""From a template's tags to facts: what it reads, includes, loads and defines."""

from collections.abc import Callable

from tree_sitter import Tree

from reviewbot.facts import NONE, Binder, FileFacts, Flag, Key, Kind, Member, Mount, Role, Space, Wildcard
from reviewbot.languages.builder import Builder
from reviewbot.languages.framework import Frameworks
from reviewbot.languages.template import built_in
from reviewbot.languages.template.expressions import Expressions
from reviewbot.languages.template.tokens import Token, tags
from reviewbot.languages.template_keys import LIBRARIES, ROUTE_NAMES, TAGS, TEMPLATES, VARIABLES, template_key

_SCOPED = frozenset({"for", "with", "macro", "blocktrans", "blocktranslate"})


def extract(tree: Tree, source: bytes, frameworks: Frameworks = ()) -> FileFacts:
    """Read a template. What is not understood is passed over, since another engine may own the file."""
    builder = Builder(tree, source)
    builder.provides(Key(TEMPLATES, ""), 0)
    reader = _Reader(builder)
    for name, tokens in tags(source):
        if name is None:
            reader.expressions.read(tokens)
        else:
            reader.tag(name, tokens)
    facts = builder.facts
    facts.sites.sort(key=lambda site: site.start)
    facts.markers = [number for number, line in enumerate(source.split(b"\n"), 1) if b"reviewbot: ignore" in line]
    return facts


class _Reader:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self.expressions = Expressions(builder)
        self._outer: list[dict[str, tuple[int, Token]]] = []
        """The variables outside each open tag that has its own."""
        self._parent = NONE
        self._open_blocks = 0
        self._passed: dict[Token, int] = {}
        self._readers: dict[str, Callable[[list[Token]], object]] = {
            "block": self._block,
            "extends": self._extends,
            "for": self._for,
            "from": self._from,
            "import": self._import,
            "include": self._include,
            "load": self._load,
            "macro": self._macro,
            "set": self._set,
            "url": self._url,
            **dict.fromkeys(("with", "blocktrans", "blocktranslate"), self._assign),
        }

    def tag(self, name: Token, tokens: list[Token]) -> None:
        expressions = self.expressions
        if name.text.startswith("end"):
            self._open_blocks -= name.text == "endblock"
            if name.text[3:] in _SCOPED and self._outer:
                expressions.variables = self._outer.pop()
            return
        if name.text in _SCOPED:
            self._outer.append(dict(expressions.variables))
        if reader := self._readers.get(name.text):
            if tokens:
                reader(tokens)
            return
        if name.text.isidentifier() and name.text not in built_in.TAGS:
            self._builder.uses(Key(TAGS, name.text), name.span)
        before, result = _split(tokens, "as")
        expressions.read(before)
        self._bind(result[:1], NONE)

    # ---- Variables

    def _bind(self, names: list[Token], value: int) -> None:
        self.expressions.variables |= {name.text: (value, name) for name in names if name.text.isidentifier()}

    def _assign(self, tokens: list[Token]) -> None:
        """Read `a=x b=y`, or the older `x as a`."""
        before, result = _split(tokens, "as")
        values = self.expressions.read(before)
        for keyword, value in values:
            self._bind([keyword] if keyword else [], value)
        self._bind(result[:1], values[-1][1] if values else NONE)

    def _for(self, tokens: list[Token]) -> None:
        before, iterable = _split(tokens, "in")
        values, names = self.expressions.read(iterable), [token for token in before if token.text.isidentifier()]
        item = self.expressions.item(values[0][1]) if values else NONE
        for at, name in enumerate(names):
            self._bind([name], item if len(names) == 1 or item == NONE else self._builder.add(Member(item, str(at))))

    def _set(self, tokens: list[Token]) -> None:
        names, assigned = _split(tokens, "=")
        values = self.expressions.read(assigned)
        self._bind(names, values[0][1] if len(values) == len(names) == 1 else NONE)
        self._builder.bind(tokens[0].text, Binder.VARIABLE)

    # ---- Other files

    def _template(self, tokens: list[Token]) -> int:
        """Record the template that a tag names first, unless it is computed or relative."""
        name = tokens[0].string
        is_whole = len(tokens) == 1 or tokens[1].text in ("with", "only", "as", "import", "ignore", "without", "-")
        if not name or not is_whole or name.startswith("."):
            return NONE
        site = self._builder.uses(template_key(name), tokens[0].span)
        site.guarded = len(tokens) > 1 and tokens[1].text == "ignore"
        return site.expression

    def _extends(self, tokens: list[Token]) -> None:
        self._parent = self._template(tokens)
        self._builder.facts.wildcards.append(Wildcard(0, self._parent))
        if self._parent != NONE:
            self._builder.mount(Mount(VARIABLES, "", self._parent))

    def _include(self, tokens: list[Token]) -> None:
        builder, template = self._builder, self._template(tokens)
        passed = {keyword.text: (value, keyword) for keyword, value in self.expressions.read(tokens) if keyword}
        if template == NONE:
            return
        if not any(token.text in ("only", "without") for token in tokens):
            builder.mount(Mount(VARIABLES, "", template))
            passed = self.expressions.variables | passed
        builder.provides(Key(VARIABLES, ""), 0, template)
        for value, name in passed.values():
            if name not in self._passed:
                index = self._passed[name] = builder.define_key(name.text, name.span, name.span)
                builder.definitions[index].flags, builder.definitions[index].value = Flag.LOCAL, value
            builder.provides(Key(VARIABLES, name.text), self._passed[name], template)

    def _import(self, tokens: list[Token]) -> None:
        self._bind(_split(tokens, "as")[1][:1], self._template(tokens))

    def _from(self, tokens: list[Token]) -> None:
        template, names = self._template(tokens), _split(tokens, "import")[1]
        for previous, name in zip([None, *names], names, strict=False):
            if previous is None or previous.text == ",":
                self._bind([name], self.expressions.member(template, name) if template != NONE else NONE)
            elif previous.text == "as":
                self._bind([name], NONE)

    def _load(self, tokens: list[Token]) -> None:
        names, library = _split(tokens, "from")
        for token in library or names:
            if token.text.isidentifier():
                self._builder.uses(Key(LIBRARIES, token.text), token.span)

    def _url(self, tokens: list[Token]) -> None:
        arguments, result = _split(tokens, "as")
        if (name := tokens[0].string) and not (arguments[1:] and arguments[1].text == "|"):
            doubt = "with `as`, the tag gives nothing and no error" if result else ""
            self._builder.uses(Key(ROUTE_NAMES, name, doubt=doubt), tokens[0].span)
        self.expressions.read(arguments)
        self._bind(result[:1], NONE)

    # ---- Definitions

    def _define(self, name: Token, last: Token, space: int) -> None:
        builder = self._builder
        builder.bind_definition(builder.define_at(Kind.MACRO, name.text, name.span, (name.start, last.end)), space)

    def _block(self, tokens: list[Token]) -> None:
        """Define a block. An outermost one is shown only if a template that this extends has it too."""
        builder, name = self._builder, tokens[0]
        if len(tokens) > 1 and tokens[1].start == name.end and tokens[-1].text != "-":
            name = Token("".join(token.text for token in tokens), name.start, tokens[-1].end)
        if self._parent != NONE and not self._open_blocks:
            builder.site_at(Role.REFERENCE, builder.add(Member(self._parent, name.text, Space.MACRO)), name.span)
        else:
            self._define(name, name, Space.MACRO)
        self._open_blocks += 1

    def _macro(self, tokens: list[Token]) -> None:
        self._define(tokens[0], tokens[-1], Space.VALUE)
        self._bind(tokens[2:], NONE)


def _split(tokens: list[Token], word: str) -> tuple[list[Token], list[Token]]:
    """Return the tokens before and after the first that is this word."""
    at = next((at for at, token in enumerate(tokens) if token.text == word), len(tokens))
    return tokens[:at], tokens[at + 1 :]
