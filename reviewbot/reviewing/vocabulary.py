"""Tells code names from ordinary words, and recognises documents and sections about the past."""

import re
from functools import lru_cache

UNSPACED = "\u0590-\u06ff\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef"
"""The scripts in which a word or particle may touch a name: Hebrew, Arabic, South-East Asian, and CJK."""
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\d_A-Z]+\d*|\d+")
_COMMON = frozenset(
    """
    abs add all any append apply array assert bind bool boolean build call cancel catch check clean clear clone close
    compile config connect context copy count create data date debug decode default delete describe dict dir emit encode
    enumerate error eval exception exec execute exists exit expect extend fail false fetch file filter find first float
    flush format from function get group handle handler has hash head help id import index info init input insert int
    integer is it item items iter join key keys last len length link list load lock log main make map match max merge
    message method min model module name new next none note null number object ok on open option options parse patch
    path pop post print process property push put query range read record register remove render replace repr require
    reset resolve result return reverse round run save select self send set setup sleep slice some sort sorted split
    start state status stop str string sum super test text then time true tuple type update url use user validate value
    values view wait warn warning with wrap write zip
    """.split()  # noqa: SIM905
)
_PAST = (
    r"change[-_ ]?logs?|changes|changesets?|history|news|releases|release[-_ ]?notes?|what'?s[-_ ]?new"
    r"|breaking[-_ ]changes|upgrad(?:e|ing)(?:[-_ ].*)?|migrating(?:[-_ ].*)?|migration(?:[-_ ](?:guides?|from|to).*)?"
    r"|deprecations?|.*[-_ ](?:changelog|release[-_ ]?notes|migration)"
)
_PAST_FOLDER = r"changelog[-_][^/]*|newsfragments|announce(?:ments)?|blog|_posts|versioned_(?:docs|sidebars)"
_PAST_PLACE = rf"(?i)(?:^|/)\.?(?:{_PAST}|{_PAST_FOLDER})(?:[-_]v?\d+)?(?:[/.]|$)"
_RECORD_FOLDER = r"adrs?|rfcs?|decisions|proposals|enhancements|plans|designs?|post-?mortems|incidents"
_RECORD = rf"(?i)(?:^|/)(?:(?:{_RECORD_FOLDER})/|[a-z]{{3}}-\d{{3,4}}\b|todo[_.-]|[^/]*20\d\d-\d\d-\d\d\b)"
_PAST_TITLE = rf"(?i){_PAST}|(?:version|release) history|(?:new|changes) in v?\d.*|\[?v?\d+\.\d+\.\d+\b.*"
"""These three take milliseconds to compile, so that waits until they are used."""


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def as_type(variable: str) -> str:
    """Return the name of the type that a variable is named after."""
    return "".join(map(str.capitalize, words_of(variable)))


@lru_cache(maxsize=1 << 14)
def is_distinctive(name: str) -> bool:
    """Return whether a name has several words, so it can only be code: `charge_card`, `CardGateway`."""
    return len(_WORD.findall(name)) > 1 and not (name.endswith("s") and name[:-1].isalpha() and name[:-1].isupper())


def is_common(name: str) -> bool:
    """Return whether a name is so common that any program may have it."""
    return len(name) < 3 or name.lower() in _COMMON or name.startswith("__")


def is_about_the_past(path: str) -> bool:
    return bool(re.search(_PAST_PLACE, path))


def is_a_record(path: str) -> bool:
    """Return whether a path is a proposal, plan, decision or report, or has a date. Those are not kept up to date."""
    return bool(re.search(_RECORD, path))


def is_title_of_the_past(title: str) -> bool:
    return bool(re.fullmatch(_PAST_TITLE, title))
