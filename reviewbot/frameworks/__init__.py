"""Finds the frameworks of a language: each `Framework` that a file in its family's folder defines."""

from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from reviewbot.languages.framework import Framework, Frameworks
from reviewbot.languages.language import Files, Language, ModuleMap
from reviewbot.languages.registry import PACKAGES, Registry, language_named


class RegistryWithFrameworks(Registry):
    def language(self, dialect: str) -> Language:
        return with_frameworks(super().language(dialect))


@cache
def with_frameworks(language: Language) -> Language:
    """Return a language whose extractor and module map run its family's frameworks."""
    frameworks = frameworks_of(language.family)
    if not frameworks:
        return language

    def modules(files: Files) -> ModuleMap:
        module_map = language.modules(files)
        module_map.frameworks = frameworks
        return module_map

    return replace(language, extract=partial(language.extract, frameworks=frameworks), modules=modules)


@cache
def frameworks_of(family: str) -> Frameworks:
    """Return a family's frameworks, in the order of their files' names."""
    files = sorted((Path(__file__).parent / family).glob("[!_]*.py")) if family in PACKAGES else []
    modules = [import_module(f"{__name__}.{family}.{file.stem}") for file in files]
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Framework) and value.__module__ == module.__name__
    ]


@cache
def prelude_of(family: str) -> dict[str, bytes]:
    """Return the stubs of a family and of its frameworks, by file name."""
    folder = language_named(family).prelude if family in PACKAGES else None
    own = {file.name: file.read_bytes() for file in folder.glob("*.*")} if folder else {}
    return own | {name: text.encode() for framework in frameworks_of(family) for name, text in framework.stubs.items()}
