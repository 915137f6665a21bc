"""Astro, whose markup is held to its types only where `astro check` is installed."""

from reviewbot.languages.framework import Framework
from reviewbot.languages.typescript.conventions import Conventions
from reviewbot.languages.typescript.walker import Walker


class _Checker(Conventions):
    def checks_templates(self, path: str) -> bool:
        return path.endswith(".astro") and bool(self.manifests.dependency(path, "@astrojs/check"))


class Astro(Framework[Walker]):
    triggers = ()
    conventions = _Checker
