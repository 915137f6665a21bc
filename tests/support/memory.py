"""A snapshot held in memory and parsed in this process, for tests of the resolver and the languages."""

import re
from functools import lru_cache
from textwrap import dedent

from reviewbot.frameworks import prelude_of, with_frameworks
from reviewbot.languages.bodies import bodies
from reviewbot.languages.fingerprints import extents, fingerprints
from reviewbot.languages.language import PRELUDE
from reviewbot.languages.packed import Facts
from reviewbot.languages.packing import pack
from reviewbot.languages.registry import language_of


def split_files(text):
    """Many files in one string, each after a line `#- path`."""
    _, *parts = re.split(r"^#- (.+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@lru_cache(maxsize=512)
def _parsed(language, text):
    source = text.encode()
    tree = language.parse(source)
    return tree, source, language.extract(tree, source)


@lru_cache(maxsize=512)
def _facts(language, text):
    return Facts(pack(_parsed(language, text)[2]))


def all_fingerprints(files, path):
    """One for each of a file's named definitions."""
    definitions = list(files.facts(path).definitions)
    named = [index for index, one in enumerate(definitions) if one.name]
    return files.fingerprints({path: extents(definitions, files.read(path).encode(), named)})[path]


def fingerprints_of(path, text):
    return all_fingerprints(MemoryFiles({path: text}), path)


class MemoryFiles:
    """Implements `Files`."""

    def __init__(self, texts):
        self._texts = dict(texts)
        self.problems = {}
        self.paths = self._texts.keys()
        self.sources = dict.fromkeys(path for path in sorted(texts) if language_of(path)).keys()

    def read(self, path):
        if not path.startswith(PRELUDE):
            return self._texts.get(path)
        family, _, name = path.removeprefix(PRELUDE).partition("/")
        stub = prelude_of(family).get(name)
        return stub and stub.decode()

    def lines(self, path):
        return (self.read(path) or "").split("\n")

    def language(self, path):
        language = language_of(path)
        return language and with_frameworks(language)

    def facts(self, path):
        text, language = self.read(path), self.language(path)
        return _facts(language, text) if text is not None and language else None

    def why_unread(self, path):
        return None

    def is_generated(self, path):
        return False

    def fingerprints(self, wanted):
        languages = {path: self.language(path) for path in wanted}
        return {
            path: fingerprints(*_parsed(language, self.read(path))[:2], wanted[path], language.layout)
            for path, language in languages.items()
        }

    def bodies(self, wanted):
        languages = {path: self.language(path) for path in wanted}
        return {
            path: bodies(*_parsed(language, self.read(path))[:2], wanted[path], language.body_syntax)
            for path, language in languages.items()
        }

    def prefetch(self, paths):
        pass

    def leads_outside(self, importer, names):
        return False  # It holds no links.

    def may_supply(self, names):
        return any(names[-1] in self.read(path) for path in self.paths if path not in self.sources)

    def unread_containing(self, word, family):
        return {}

    def containing(self, word):
        parts = re.findall(r"[\w$]+", word) or [word]
        patterns = [re.compile(rf"(?:(?<![\w$])|\w__){re.escape(part)}(?:(?![\w$])|__\w)") for part in parts]
        return [path for path in self.sources if all(pattern.search(self._searched(path)) for pattern in patterns)]

    def _searched(self, path):
        searched_text = language_of(path).searched_text
        return searched_text(self._texts[path].encode()).decode() if searched_text else self._texts[path]
