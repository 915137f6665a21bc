"""Facts from SQL's tokens: what each `CREATE` defines, and which tables and routines each statement names."""

# ruff: noqa: SIM905

from bisect import bisect_right
from collections import Counter
from itertools import accumulate

from tree_sitter import Tree

from reviewbot.facts import Call, Definition, FileFacts, Flag, Kind, Name, Role, Site, Space
from reviewbot.languages.builder import Builder
from reviewbot.languages.sql.tokens import Token, tokenize

_SPACES = Space.VALUE | Space.TYPE
_NOTHING = Token("", "", 0, 0)
_KINDS = {"table": Kind.TABLE, "view": Kind.VIEW} | dict.fromkeys(("function", "procedure", "proc"), Kind.FUNCTION)
_OTHER_OBJECTS = frozenset("index trigger type schema sequence database role user policy rule publication on".split())
_BEFORE_RELATION = frozenset("from join into update table view references truncate using".split())
_BEFORE_ROUTINE = frozenset("call exec execute function procedure proc".split())
_FILLERS = frozenset("if not exists only lateral".split())
_KEYWORDS = frozenset(
    """all and any array as begin between by cascade case cast check constraint default distinct else end except exists
    filter for from function group having if in inner intersect into is join key left like limit no not of on or order
    over primary procedure restrict return returning returns right select set table then to union unique using values
    when where while window with""".split()
)
_TAKE_FROM = frozenset("extract overlay position substring trim".split())
_LONGEST_HEAD = 16


def extract(tree: Tree, source: bytes) -> FileFacts:
    return _Extractor(tree, source).run()


class _Extractor(Builder):
    def __init__(self, tree: Tree, source: bytes) -> None:
        super().__init__(tree, source)
        self.tokens = tokenize(source)
        self.line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]

    def run(self) -> FileFacts:
        self.definitions[0].flags |= Flag.OPEN
        start = 0
        while start < len(self.tokens):
            created = self._created(start)
            end = self._statement_end(start, routine=created is not None and created[0] is Kind.FUNCTION)
            self.owner = self._define(*created, start, end) if created else 0
            self._uses(created[1] + 1 if created else start, end)
            start = end
        counts = Counter(definition.name for definition in self.definitions)
        for index, definition in enumerate(self.definitions):
            if index and counts[definition.name] == 1:
                self.bind_definition(index, _SPACES)
        self.facts.markers = self._marker_lines()
        return self.facts

    def _at(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else _NOTHING

    def _after_fillers(self, index: int) -> int:
        while self._at(index).word in _FILLERS:
            index += 1
        return index

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1]

    # ---- Statements

    def _created(self, start: int) -> tuple[Kind, int] | None:
        """Return the kind and the name's index, if the statement here defines a symbol."""
        if self._at(start).word != "create":
            return None
        for index in range(start + 1, start + _LONGEST_HEAD):
            word = self._at(index).word
            if word in _KINDS:
                name = self._after_fillers(index + 1)
                return (_KINDS[word], name) if self._at(name).name else None
            if word in _OTHER_OBJECTS or word in ("(", ";"):
                break
        return None

    def _statement_end(self, start: int, *, routine: bool) -> int:
        """Return where a statement ends. A routine's body holds semicolons, in dollar quotes or `BEGIN ... END`."""
        quote, depth, in_body = "", 0, False
        for index in range(start + 1, len(self.tokens)):
            word = self.tokens[index].word
            if word.startswith("$") and len(word) > 1 and routine and not in_body and quote in ("", word):
                quote = "" if quote else word
            elif quote:
                continue
            elif (
                word == "delimiter"
                or (word == "go" and self._position(self.tokens[index].start)[1] == 0)
                or (word == "create" and depth <= 0)
            ):
                return index
            elif word == ";" and depth <= 0:
                return index + 1
            elif routine:
                depth += self._nesting(index)
                in_body = in_body or word == "begin"
        return len(self.tokens)

    def _nesting(self, index: int) -> int:
        before, word, after = (self._at(index + offset).word for offset in (-1, 0, 1))
        if word == "end":
            return 0 if after in ("if", "loop", "while", "repeat") else -1
        return int((word == "case" and before != "end") or (word == "begin" and after not in ("tran", "transaction")))

    def _define(self, kind: Kind, name_index: int, start: int, end: int) -> int:
        name, first, last = self.tokens[name_index], self.tokens[start], self._at(max(name_index, end - 1))
        openers = ("as", "begin") if kind is Kind.FUNCTION else ("as", "(")
        body = next((token.start for token in self.tokens[name_index:end] if token.word in openers), last.end)
        lines = self._position(first.start)[0], self._position(last.end - 1)[0]
        definition = Definition(kind, name.name, 0, *self._position(name.start), *lines, first.start, body, last.end)
        definition.signature = self.one_line(first.start, body)
        self.definitions.append(definition)
        return len(self.definitions) - 1

    # ---- Uses

    def _uses(self, start: int, end: int) -> None:
        own = {self.tokens[index].name for index in range(start, end) if self._names_subquery(index)}
        # For each open parenthesis: the word before it, and whether a comma there brings another table.
        openers, listing = [""], [False]
        expected: Role | None = None
        on_table = self._at(start).word in ("create", "grant", "revoke", "drop")
        for index in range(start, end):
            token = self.tokens[index]
            word = token.word
            if word in _FILLERS:
                continue
            if word == "(":
                openers.append(self._at(index - 1).word)
                listing.append(False)
            elif word == ")" and len(openers) > 1:
                del openers[-1], listing[-1]
            if word in _BEFORE_RELATION or (word == "on" and on_table) or (word == "," and listing[-1]):
                is_operand = openers[-1] in _TAKE_FROM or self._at(index - 1).word == "distinct"
                expected = None if word == "from" and is_operand else Role.REFERENCE
                listing[-1] = listing[-1] or (word == "from" and not is_operand)
                on_table = on_table and word != "on"
            elif word in _BEFORE_ROUTINE:
                expected = Role.CALL
            else:
                if word in _KEYWORDS or word == ";":
                    listing[-1] = listing[-1] and word in ("as", "on", "and", "or", "left", "right", "inner")
                elif token.name and (not word or token.name not in own):
                    self._use(index, expected)
                expected = None

    def _names_subquery(self, index: int) -> bool:
        """Return whether a name is defined by `WITH name AS (...)`, which hides a table of that name."""
        if self._at(index - 1).word not in ("with", "recursive", ","):
            return False
        index += 1
        if self._at(index).word == "(":
            index += 1
            while self._at(index).name or self._at(index).word == ",":
                index += 1
            index += 1
        return self._at(index).word == "as" and self._at(index + 1).word in ("(", "materialized", "not")

    def _use(self, index: int, expected: Role | None) -> None:
        token, has_arguments = self.tokens[index], self._at(index + 1).word == "("
        reads_rows = self._at(index - 1).word in ("from", "join", "lateral", ",")
        role = Role.CALL if has_arguments and (expected is None or reads_rows) else expected
        if role is not None:
            name = self.add(Name(token.name, 0, token.start, _SPACES))
            expression = self.add(Call(name)) if role is Role.CALL else name
            site = Site(role, expression, *self._position(token.start), self.owner, start=token.start)
            site.name_offset = int(self.source[token.start] in b'"`[')
            site.name_length = token.end - token.start - 2 * site.name_offset
            self.facts.sites.append(site)
