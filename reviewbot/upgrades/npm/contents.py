"""Which specifiers an npm package supplies, and which of its files say what it exports."""

import json
import re
from collections.abc import Collection

from reviewbot.languages.typescript.manifests import split_package
from reviewbot.languages.typescript.specifiers import PLAIN_SUFFIXES, TYPED_SUFFIXES
from reviewbot.upgrades.archives import read_archive
from reviewbot.upgrades.ecosystem import Archive, UncheckedError

_SPECIFIER = re.compile(r"""(?:\bfrom|\bimport|\brequire)\s*\(?\s*["']([@\w][^"'\s:?!]*)["']""")
_ASSETS = (".css", ".scss", ".sass", ".less", ".json", ".svg", ".png", ".woff2", ".wasm")
_READ = (*TYPED_SUFFIXES, *PLAIN_SUFFIXES, "/package.json")


def specifiers(text: str) -> set[str]:
    return {specifier for specifier in _SPECIFIER.findall(text) if not specifier.endswith(_ASSETS)}


def supplies(name: str, specifier: str, pinned: Collection[str]) -> bool:
    return split_package(specifier)[0] == _imported_as(name)


def unpack(data: bytes, archive: Archive, name: str, most_bytes: int) -> dict[str, bytes]:
    """Return the code and manifests. Any other file is empty, so that it is known to exist."""
    stored = read_archive(data, lambda path: path.endswith(_READ), most_bytes)
    files = {path.partition("/")[2]: content for path, content in stored.items() if not path.endswith(".map")}
    try:
        manifest = json.loads(files["package.json"]) | {"name": _imported_as(name)}
    except (KeyError, ValueError, TypeError, RecursionError):
        raise UncheckedError("its archive has no `package.json` that can be read") from None
    resolving = ("name", "exports", "imports", "main", "module", "types", "typings", "typesVersions")
    files["package.json"] = json.dumps({key: manifest[key] for key in resolving if key in manifest}, indent=1).encode()
    return files


def _imported_as(name: str) -> str:
    """Return the name by which code imports a package: `@types/a__b` describes `@a/b`."""
    if (described := name.removeprefix("@types/")) == name:
        return name
    return f"@{described.replace('__', '/')}" if "__" in described else described
