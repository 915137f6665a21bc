"""SQL's words, in any dialect. One grammar cannot read them all, but names stand in the same places in each."""

import re
from typing import NamedTuple

_NAME = rb"""(?: [A-Za-z_\x80-\xff\#@][\w$\x80-\xff]*+ | "[^"\n]++" | `[^`\n]++` | \[[A-Za-z_][\w ]*+\] )"""
_TOKEN = re.compile(
    rb"""
      (?P<comment> --[^\n]*+ | /\*.*?(?:\*/|\Z) | ^[ \t]*\#[ \t][^\n]*+ )
    | (?P<string> [eE]'(?:[^'\\]|\\.|'')*+'? | '(?:[^'\\]|\\'(?![,);\s])|\\\\?|'')*+'? )
    | (?P<quote> \$\w*+\$ )
    | (?: %s \.\.? ){0,3}+ (?P<name> %s )
    | \d\w*+ | \S
    """
    % (_NAME, _NAME),
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


class Token(NamedTuple):
    word: str
    """In lower case. Empty for a string, and for a name that is quoted or qualified and so is no keyword."""
    name: str
    """The last part of a name, in lower case and without its quotes. Empty for anything else."""
    start: int
    end: int


def tokenize(source: bytes) -> list[Token]:
    """Split SQL into tokens, less comments. Text in dollar quotes is read as SQL, since a routine's body is."""
    tokens = []
    for match in _TOKEN.finditer(source):
        if match.lastgroup == "name":
            written = match["name"].decode(errors="replace").lower()
            name = written.strip('"`[]')
            bare = name == written and match.start() == match.start("name")
            tokens.append(Token(name if bare else "", name, *match.span("name")))
        elif match.lastgroup != "comment":
            word = "" if match.lastgroup == "string" else match[0].decode(errors="replace")
            tokens.append(Token(word, "", *match.span()))
    return tokens
