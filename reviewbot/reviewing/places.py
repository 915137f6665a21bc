"""Sorts files by their paths, into those whose old names matter and those that rightly keep them."""

import re
from enum import Enum, auto
from functools import lru_cache
from posixpath import basename
from typing import Final

from reviewbot.index.file_types import is_prose
from reviewbot.reviewing.vocabulary import is_a_record, is_about_the_past

STYLES: Final = r"\.(?:css|scss|sass|less|styl)$"
SCRIPTS: Final = r"\.(?:[cm]?[jt]sx?|es6|vue|svelte|astro)$"
TEMPLATES: Final = r"\.(?:html?|jinja2?|j2|njk|twig|liquid|hbs|mustache|erb|ejs|tmpl|tpl|gohtml)$|(?:^|/)templates/"
SIDE_FOLDER: Final = re.compile(r"(?:^|/)(?:_?examples?|demos?|bench\w*|docs?)/")
"""What is defined in such a folder does not serve the code outside it."""
CONFIGS: Final = r"\.(?:ya?ml|toml|ini|cfg|conf|properties|jsonc?|env)(?:\.(?:example|sample|dist|template|in))?$"
MAKEFILES: Final = r"(?i)(?:^|/)(?:(?:gnu)?makefile[^/]*|\.?justfile|[^/]*\.(?:mk|am))$"
MIGRATIONS: Final = re.compile(r"(?i)(?:^|/)(?:\w*migrations?|migrate|alembic)/|(?:^|/)V\d[\d_.]*__\w+\.sql$")
_TRANSLATIONS = re.compile(
    r"(?i)(?:^|/)(?:_?locales?|i18n|l10n|lang|translations?)/.*\.(?:json|ya?ml|xml|ts|js|ftl|txt|properties)$|\.pot?$"
)
_SAMPLES = re.compile(
    r"(?i)(?:^|/)_*(?:test[ _-]?(?:data|cases)|(?:test)?fixtures?|snapshots|cassettes|vendor|third[_-]?party)_*/"
    r"|(?:^|/)(?:3rd[_-]?party|external[_-]deps)/"
    r"|(?:^|/)(?:tests?|spec)/(?:.*/)?(?:data|samples)/|\.min\.\w+$|\.(?:mbox|eml|har|out|expected)$"
    r"|(?:^|/)(?:gradlew|mvnw)(?:\.bat|\.cmd)?$|(?:^|/)\.idea/|^static/(?:admin|rest_framework)/(?:js|css)/"
    r"|(?:^|/)[^/]*baseline[^/]*$|(?:^|/)(?:unit_?)?tests/.+/(?!package|[^/]*config)[^/]*\.(?:json|sarif|xml|csv)$"
)
_TESTS = re.compile(
    r"(?:^|/)(?:_*(?:unit_?)?tests?_*|testing|e2e|spec|cypress)/|(?:^|/)test_|[._-](?:tests?|spec)\.\w+$"
)
_WORKFLOWS = (".github/", ".gitlab/", ".circleci/", ".woodpecker/")
"""A file here that is named for tests runs them."""
_MANUALS = re.compile(r"\.mdx$|(?:^|/)(?:docs?|man)/.*\.(?:xml|html[\w-]*|\d)$|(?:^|/)(?:README|INSTALL|HACKING)$")
_NOT_PROSE = re.compile(
    r"(?i)(?:requirements|constraints|CMakeLists)[^/]*\.txt$|(?:^|/)(?:requirements|templates)/.*txt$"
)
_NOTE_NAME = re.compile(r"[^.]*|\d+\.[a-z]{3,}")
"""It has no suffix, or is an issue's number with a kind of change."""
_LISTS = re.compile(r"(?:^|/)(?:\.[\w.-]*ignore|\.gitattributes|CODEOWNERS)$")


class Place(Enum):
    CODE = auto()
    TEST = auto()
    PROSE = auto()
    PATTERNS = auto()
    """A list of patterns for paths, such as an ignore file."""
    FOREIGN = auto()
    """Test data, or what others wrote. It may define a name, but is nobody's to mend."""
    RECORD = auto()
    """A changelog, a migration or a translation."""


@lru_cache(maxsize=1 << 14)
def place_of(path: str) -> Place:
    is_document = bool(_MANUALS.search(path)) or (is_prose(path) and not _NOT_PROSE.search(path))
    if MIGRATIONS.search(path) or _TRANSLATIONS.search(path):
        return Place.RECORD
    # A document about upgrades is a record, and `upgrade.sh` or `history/views.py` is not.
    is_notes = is_document or re.search("releasenotes/|versioned_", path) or _NOTE_NAME.fullmatch(basename(path))
    if is_notes and (is_about_the_past(path) or is_a_record(path)):
        return Place.RECORD
    if _SAMPLES.search(path):
        return Place.FOREIGN
    if is_document:
        return Place.PROSE
    if _LISTS.search(path):
        return Place.PATTERNS
    return Place.TEST if _TESTS.search(path) and not path.startswith(_WORKFLOWS) else Place.CODE
