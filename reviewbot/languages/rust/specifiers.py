"""How the extractor spells modules for the module map."""

from typing import Final, NamedTuple

SELF: Final = "self"
"""The file's own module."""
SUPER: Final = "super"
"""The module around the file's. Each further step up adds `::super`."""
CRATE: Final = "crate"
ROOT: Final = "::"
"""Where `use a` and `::a` start: among the crates in reach or, in the 2015 edition, at the crate's root."""
EXTERN: Final = "extern crate "
"""Followed by the crate's name."""
MACRO_USE: Final = "#[macro_use] "
"""Before a crate or a module whose macros need no import."""


class Declaration(NamedTuple):
    """A `mod name;`, whose items are in another file."""

    name: str
    folders: tuple[str, ...] = ()
    """Those that the inline modules around it stand for."""
    path: str = ""
    """What `#[path]` says."""
    macro_use: bool = False

    def specifier(self) -> str:
        place = "/".join((*self.folders, self.name))
        return f"{MACRO_USE if self.macro_use else ''}mod {place}{f' = {self.path}' if self.path else ''}"

    @classmethod
    def parse(cls, specifier: str) -> "Declaration | None":
        plain = specifier.removeprefix(MACRO_USE)
        if not plain.startswith("mod "):
            return None
        place, _, path = plain.removeprefix("mod ").partition(" = ")
        *folders, name = place.split("/")
        return cls(name, tuple(folders), path, plain != specifier)
