"""Keeps of a wheel or a source distribution what says which modules and names it has."""

import re

from reviewbot.upgrades.archives import read_archive
from reviewbot.upgrades.ecosystem import Archive

_READ = (".py", ".pyi", "pyproject.toml", "setup.cfg", ".dist-info/METADATA")
_COMPILED = re.compile(r"(?:\.[\w-]+)?\.(?:so|pyd)$")
_COMPILED_FROM = (".pyx", ".c", ".cc", ".cpp", ".rs", ".pyc", ".py.in")
_INSTALLED_AT_TOP = re.compile(r"^[^/]+\.data/(?:pure|plat)lib/")
_REQUIRED = re.compile(rb"^Requires-Dist: *(.*)", re.MULTILINE)


def unpack(data: bytes, archive: Archive, name: str, most_bytes: int) -> dict[str, bytes]:
    """Return the sources and stubs. A compiled module is an empty `NAME.so`, so that it is known to exist."""
    files = {}
    for stored, content in read_archive(data, lambda path: path.endswith(_READ), most_bytes).items():
        path = _INSTALLED_AT_TOP.sub("", stored) if archive.is_built else stored.partition("/")[2]
        if path.endswith(".dist-info/METADATA") and path.count("/") == 1:
            # A module that a release has lost may now come from one of its dependencies.
            files["requirements.txt"] = b"\n".join(_REQUIRED.findall(content))
        elif _COMPILED.search(path):
            files[_COMPILED.sub(".so", path)] = b""
        elif path.endswith((*_READ, *_COMPILED_FROM)):
            files[path] = content
    return files
