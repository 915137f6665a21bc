"""A name at one place in a text, and the tests that can be made of what stands around it."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Final

from msgspec import Struct

from reviewbot.reviewing.places import CONFIGS, SCRIPTS, STYLES, Place
from reviewbot.text import indentation

_CONTEXT = 200
_QUOTE = "[\"'`]"
_COMMENT_LINE = re.compile(r"\s*(?://|/\*|\*(?:\s|$)|<!--|\{#|\{/\*|--\s|;;|dnl\s)")
_INDENTED_TABLE = re.compile(r"\s+\[\[?[\w.-]+\]\]?\s*")
_HASH_LINE = re.compile(r"\s*#(?!!|\s*(?:define|include|if|ifdef|ifndef|elif|undef)\b|\[)")
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`""")
_TRAILING_COMMENT = re.compile(r"""^[^"'`]*\s(?:#\s|//\s|/\*|<!--)""")
_DOCSTRING = re.compile(r'\s*r?"""')


class Hit(Struct, frozen=True, eq=False, dict=True):
    path: str
    place: Place
    lines: Sequence[str]
    """Those of the whole file."""
    line: int
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.lines[self.line - 1]

    @property
    def name(self) -> str:
        return self.text[self.start : self.end]

    @property
    def before(self) -> str:
        return self.text[max(self.start - _CONTEXT, 0) : self.start]

    @property
    def after(self) -> str:
        return self.text[self.end : self.end + _CONTEXT]

    @cached_property
    def marked(self) -> str:
        """The line, with `§` in place of the name."""
        return f"{self.before.replace('§', ' ')}§{self.after.replace('§', ' ')}"

    def follows(self, pattern: str) -> bool:
        return bool(re.search(f"(?:{pattern})$".replace("Q", _QUOTE), self.before))

    def around(self, above: int, below: int = 0) -> str:
        return "\n".join(self.lines[max(self.line - 1 - above, 0) : self.line + below])

    @property
    def command(self) -> str:
        """The line, with those that a backslash continues into it."""
        above = 0
        while above < self.line - 1 and self.lines[self.line - 2 - above].endswith("\\"):
            above += 1
        return self.around(above)

    @cached_property
    def nesting(self) -> str:
        """The marked line, then those under which it is indented within its function, or its section's heading."""
        lines, depth = [self.marked], indentation(self.text)
        for line in reversed(self.lines[: self.line - 1]):
            if (line.startswith("[") or _INDENTED_TABLE.fullmatch(line)) and re.search(CONFIGS, self.path):
                return "\n".join([*lines, line])
            is_key_of_list = indentation(line) == depth and lines[-1].lstrip().startswith("- ") and line.endswith(":")
            if line.strip() and (indentation(line) < depth or is_key_of_list):
                if re.match(r"\s*(?:async |def |class )", line):
                    break
                lines.append(line)
                depth = indentation(line)
        return "\n".join(lines)

    @property
    def is_in_a_long_string(self) -> bool:
        return bool(self._long_string_opener)

    @cached_property
    def _long_string_opener(self) -> str:
        """The line that opens the triple-quoted string around it, if there is one."""
        if not re.search(r"\.py$|(?:^|/)[^./]+$", self.path):
            return ""
        above = [line for line in (*self.lines[: self.line - 1], self.before) if '"""' in line]
        return above[-1] if sum(line.count('"""') for line in above) % 2 else ""

    @cached_property
    def is_remark(self) -> bool:
        """Whether it stands in a document, a comment or a docstring."""
        if self.place is Place.PROSE or _COMMENT_LINE.match(self.text):
            return True
        if _HASH_LINE.match(self.text):
            return not re.search(f"{STYLES}|{SCRIPTS}", self.path)
        is_trailing = _TRAILING_COMMENT.match(_STRING.sub("", self.before))
        return bool(is_trailing or _DOCSTRING.match(self._long_string_opener))


Test = Callable[[Hit], bool]


def written(*patterns: str, within: str = "") -> Test:
    """Return a test that a hit's line matches a pattern, in which `§` is the name and `Q` any quotation mark.

    A literal `Q` cannot be written. `within` is a pattern for the file's path.
    """
    pattern = "|".join(f"(?:{pattern})" for pattern in patterns).replace("Q", _QUOTE)
    return lambda hit: bool(re.search(within, hit.path) and re.search(pattern, hit.marked))


def either(*tests: Test) -> Test:
    return lambda hit: any(test(hit) for test in tests)


may_define: Final = written(
    r"(?:^|[{,(])\s*Q?§Q?\??\s*:(?!:)",
    r"(?<![\w.\"'])§\s*:?=(?!=)",
    r"\b(?:self|this|cls|exports|window)\.§\s*(?::[^=]+)?=(?!=)",
    r"\[Q§Q\]\s*=[^=]",
    r"\b(?:def|class|function|func|fn|const|let|var|as|property\s+\w+|signal|macro|block|for|define)\s+§",
    r"\b(?:setattr|defineProperty)\(.*Q§Q",
)
"""Whether a line may give a name a meaning, in any language."""
