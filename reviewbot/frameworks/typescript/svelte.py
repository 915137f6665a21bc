"""SvelteKit's `$lib` and `$types`, which only a build declares."""

from reviewbot.languages.framework import Framework
from reviewbot.languages.typescript.conventions import Conventions
from reviewbot.languages.typescript.manifests import join
from reviewbot.languages.typescript.specifiers import Target, Unresolved
from reviewbot.languages.typescript.walker import Walker


class _Kit(Conventions):
    def checks_templates(self, path: str) -> bool:
        return path.endswith(".svelte") and bool(self.manifests.dependency(path, "svelte-check"))

    def resolve(self, importer: str, specifier: str) -> Target | None:
        if specifier.endswith(("/$types", "/$types.js")):
            return Unresolved.EXTERNAL
        alias, _, rest = specifier.partition("/")
        if alias != "$lib" or "?" in rest or isinstance(self.specifiers.resolve(importer, specifier), str):
            return None
        for folder in self.manifests.package_folders(importer)[:1]:
            found = self.specifiers.at(importer, join(folder, f"src/lib/{rest}"))
            configs = (self.files.read(join(folder, f"svelte.config.{suffix}")) or "" for suffix in ("js", "ts"))
            return found if isinstance(found, str) or not any("files" in config for config in configs) else None
        return None


class SvelteKit(Framework[Walker]):
    triggers = ()
    conventions = _Kit
