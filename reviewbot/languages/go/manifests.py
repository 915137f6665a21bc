"""`go.mod` and `go.work`, read as data. Whatever is not understood is ignored."""

import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct, field

_TOKEN = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|(=>|[()]|(?:(?!//|=>)[^\s()])+)')
_VERBS = frozenset(
    {"module", "go", "toolchain", "godebug", "require", "tool", "ignore", "exclude", "replace", "retract", "use"}
)


class Manifest(Struct):
    folder: str
    module: str = ""
    required: dict[str, str] = field(default_factory=dict)
    """The version of each module that it requires."""
    used: list[str] = field(default_factory=list)
    """The folders of a workspace's modules."""
    replaced: dict[str, str | None] = field(default_factory=dict)
    """For a module's path, the folder that stands in for it, or None for one outside the repository."""


def read_manifest(folder: str, text: str) -> Manifest:
    manifest = Manifest(folder)
    for directive in _directives(text):
        match directive:
            case ["module", path]:
                manifest.module = path
            case ["require", path, *version]:
                manifest.required[path] = "".join(version[:1])
            case ["use", target] if (used := folder_at(folder, target)) is not None:
                manifest.used.append(used)
            case ["replace", path, "=>", target, *_] | ["replace", path, _, "=>", target, *_]:
                manifest.replaced[path] = folder_at(folder, target) if target.startswith(".") else None
    return manifest


def check_manifest(text: str) -> None:
    """Raise `ValueError` for a line that the go command would refuse."""
    for verb, *arguments in _directives(text):
        if verb not in _VERBS or not arguments:
            raise ValueError(f"`{' '.join([verb, *arguments])}` is no directive")


def folder_at(start: str, relative: str) -> str | None:
    """Return the folder that a relative path leads to, or None if that is outside the repository."""
    folder = posixpath.normpath(posixpath.join(start, relative.replace("\\", "/")))
    if folder == ".." or folder.startswith(("../", "/")):
        return None
    return "" if folder == "." else folder


def _directives(text: str) -> Iterator[list[str]]:
    """Yield each line's words. A line inside `require ( ... )` gets that verb in front."""
    verb: list[str] = []
    for line in text.lstrip("\ufeff").splitlines():
        words = [word for groups in _TOKEN.findall(line) if (word := "".join(groups))]
        if words[-1:] == ["("]:
            verb = words[:1]
        elif words == [")"]:
            verb = []
        elif words:
            yield verb + words
