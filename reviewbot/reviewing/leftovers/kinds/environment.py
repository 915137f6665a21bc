"""Environment variables: no longer read and still set, or no longer set and still read."""

import re
from typing import Final

from reviewbot.reviewing.leftovers.hits import Hit, either, written
from reviewbot.reviewing.leftovers.kind import Kind
from reviewbot.reviewing.leftovers.search import Search
from reviewbot.reviewing.places import SCRIPTS, Place, place_of

_NAME = r"\b[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+\b"
_OF_OTHER_PROGRAMS = re.compile(
    r"(?:ACTIONS|ANDROID|AWS|AZURE|CARGO|CGO|CI|CMAKE|COMPOSE|DBUS|DEBIAN|DOCKER|DYLD|GH|GIT|GITHUB|GOOGLE|HF|HTTPS?|JAVA"
    r"|LC|LD|MARIADB|MYSQL|NODE|NPM|OMP|OTEL|PIP|PKG|POETRY|POSTGRES|PYTEST|QT|RUNNER|RUST|SSH|SSL|UV|XDG|YARN)_"
    r"|NO_(?:PROXY|COLOR)$|DJANGO_SETTINGS_MODULE|FLASK_(?:APP|DEBUG)|VIRTUAL_ENV|SOURCE_DATE_EPOCH|WEB_CONCURRENCY"
)
"""Tools and libraries set and read these, whatever the repository does."""
_SETTING_FILES = (
    r"(?:^|/)(?:[^/.]+|\.env[^/]*|(?:Docker|Container|Make)file[^/]*)$"
    r"|\.(?:env|ya?ml|toml|ini|cfg|conf|json|sh|bash|service|mk|tf|example|sample|template|dist)$"
)

_read_by_code = written(
    r"(?i:(?<!set)(?<!put)(?<!stub)(?<!del)env(?:iron)?(?:_?var)?(?:\.\w+|::var\w*)?)(?<!setdefault)(?<!pop)"
    r"(?:\(\s*Q§Q|\[Q§Q\](?!\s*=[^=]))",
    r"\benv(?:ironment)?\.§(?!\s*=[^=])",
    r"Q§Q\s+(?:not\s+)?in\s+(?:os\.)?environ",
    r"\benv:\"§",
)
_expanded = written(r"\$[{(]?§", within=_SETTING_FILES)
_read_by_helper = written(r"\b_*(?:get|read|parse|env)\w*\(\s*Q§Q")
_set_by_code = written(
    r"(?i:(?:set|put|stub)_?(?:env|var)|environ\.setdefault)\s*\(\s*Q§Q",
    r"\benv(?:iron)?(?:\.§|\[Q§Q\])\s*=[^=]",
)
_exported = either(
    written(r"\b(?:export|ENV|ARG|-e|--env|--build-arg)\s+Q?§", r"Environment=Q?§=", within=_SETTING_FILES),
    written(r"^\s*(?:-\s*)?Q?§Q?\s*[:=]", r"\bname:\s*Q?§Q?\s*$", within=r"\.(?:ya?ml|env)$|(?:^|/)\.env[^/]*$"),
)
_assigned = written(r"(?:^|[\s\"'])§Q?\s*[:?+]?=", r"^\s*Q?§Q?\s*:", r"\b(?:for|read)\s.*§", within=_SETTING_FILES)
_has_fallback = written(
    r"§Q\s*,",
    r"\.get\(\s*Q§",
    r"§Q?[\])]?\s*(?:\|\||\?\?|or\b|[=!]=)",
    r"\{§(?::(?!\?)|[-=+])",
    r"\bif\b.*§",
    r"LookupEnv\(Q§",
)


_is_field = written(r"^\s+§\s*:\s*\w", within=r"\.py$")
_is_in_a_schema = written(r"^\s+§\??\s*:\s*(?!.*\benv)[\w.]+\(", within=SCRIPTS)
_is_variable = written(r"(?<![\"'`${%])§(?![\"'`])", within=rf"\.py$|{SCRIPTS}")
"""A program's variable is often named after the one that it reads."""
_is_in_a_message = written(
    r"Q§:? [a-z]+ \w", r"Q[^\"'`$%]*\w+ [a-z]+:? `?§", within=rf"\.(?:py|go|java|kt|rs|rb|php|cs)$|{SCRIPTS}"
)
_is_quoted = written("Q§Q")
_COMPUTED_READS = {
    r"\.py$": r"\b(?:getenv\(|environ(?:\.get\(|\[))\s*[^\s\"']|\benviron\b(?!\s*\[|\.get\()",
    SCRIPTS: r"\benv(?:\.get\(|\[)\s*[^\s\"']|\b(?:process|meta|Deno|Bun)\.env\b(?!\s*[.\[?])",
}
"""For the files of a language, code that reads a variable which it does not name, or hands on all of them."""


def _is_read(hit: Hit) -> bool:
    is_setting = _is_field(hit) and any("BaseSettings" in line for line in hit.lines)
    return is_setting or _read_by_code(hit) or _expanded(hit) or _read_by_helper(hit)


def _may_be_read(search: Search, removed: Hit, kept: Hit) -> bool:
    """Return whether a line may lead to a read. A string in another language needs code there that reads any name."""
    language = next((files for files in _COMPUTED_READS if re.search(files, kept.path)), "")
    if not language or not _is_quoted(kept) or re.search(language, removed.path):
        return True
    if re.search(r"(?i:\b|_)env|Env|ENV", kept.nesting):
        return True
    paths = {path for word in ("env", "environ", "getenv") for path in search.head.containing(word)}
    return any(
        re.search(_COMPUTED_READS[language], search.head.read(path) or "")
        for path in sorted(paths)
        if re.search(language, path) and place_of(path) is Place.CODE
    )


def _is_own(definition: Hit, _use: Hit) -> bool:
    return not _OF_OTHER_PROGRAMS.match(definition.name)


def _is_set_by_product(setting: Hit) -> bool:
    """Return whether code sets a variable, outside a test's file and a file's own tests."""
    if setting.place is not Place.CODE or not _set_by_code(setting):
        return False
    return not any(line.startswith("#[cfg(test)]") for line in setting.lines[: setting.line])


def _sets_for(read: Hit, setting: Hit) -> bool:
    """Return whether a setting served a read. What one script expands, it may also have set for the tools it runs."""
    if _expanded(read) and read.path != setting.path and f'{read.name}=""' in map(str.strip, read.lines):
        return False  # The script starts it empty, so it is the script's own.
    return _is_own(read, setting) and not (_expanded(read) and setting.path == read.path and _exported(setting))


KINDS: Final = (
    Kind(
        "environment variable",
        _NAME,
        clue="_",
        defines=_is_read,
        uses=either(_exported, _assigned, _set_by_code),
        summary="is no longer read",
        verb="sets",
        keeps=lambda hit: _is_field(hit) or _is_in_a_schema(hit) or not (_is_variable(hit) or _is_in_a_message(hit)),
        may_replace=_may_be_read,
        documents=lambda _: True,
        belongs=_sets_for,
    ),
    Kind(
        "environment variable",
        _NAME,
        clue="_",
        defines=either(_exported, _set_by_code),
        uses=lambda hit: (_read_by_code(hit) or _expanded(hit)) and not _has_fallback(hit) and not _assigned(hit),
        summary="is no longer set",
        verb="reads",
        keeps=lambda hit: _assigned(hit) or not (_is_read(hit) or _is_in_a_message(hit)),
        documents=lambda _: True,
        belongs=lambda setting, use: _is_own(setting, use) and (not use.is_remark or _is_set_by_product(setting)),
    ),
)
