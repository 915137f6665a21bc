"""The hooks through which a framework adds to the module map what its build does with no config."""

from collections.abc import Collection, Sequence

from reviewbot.languages.language import Module, ModuleMap
from reviewbot.languages.typescript.manifests import Manifests
from reviewbot.languages.typescript.specifiers import Specifiers, Target


class Conventions:
    """Those of one framework, in one snapshot. Every repository asks each hook, so it must decline quickly."""

    def __init__(self, modules: ModuleMap, manifests: Manifests, specifiers: Specifiers) -> None:
        self.files, self.earlier = modules.files, modules.earlier
        self.manifests = manifests
        self.specifiers = specifiers

    def resolve(self, importer: str, specifier: str) -> Target | None:
        """Return what a specifier means, or None to leave it to the usual rules."""
        return None

    def importers(self, path: str) -> Collection[str]:
        """Return the files that may use this one's default export, and write no import of it."""
        return ()

    def surroundings(self, path: str) -> Sequence[Module]:
        """Return the modules whose exports a file sees with no import."""
        return ()

    def supplies(self, module: Module, name: str) -> bool:
        """Return whether a name that one of its `surroundings` lacks is taken to come from a package."""
        return False

    def checks_templates(self, path: str) -> bool:
        """Return whether the project has a compiler hold this file's markup to the declared types."""
        return False

    def may_be_supplied(self, path: str, name: str) -> bool:
        """Return whether a package may give a file a bare name, or a module, that is missing."""
        return False
