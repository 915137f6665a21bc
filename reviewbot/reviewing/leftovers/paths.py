"""Finds the lines that still name a deleted or moved file or folder: by its full path, a relative one, or a tail."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple

from msgspec.structs import replace

from reviewbot.config.settings import path_matcher
from reviewbot.index import SnapshotFiles
from reviewbot.index.file_types import is_program
from reviewbot.resolve.doubt import Doubt, Odds
from reviewbot.resolve.graph.graph import Graph
from reviewbot.reviewing.leftovers import file_reads
from reviewbot.reviewing.leftovers.gone import Gone, Leftover, gone_file
from reviewbot.reviewing.leftovers.hits import Hit, either, written
from reviewbot.reviewing.leftovers.search import Search, TooCommonError
from reviewbot.reviewing.model import Anchor
from reviewbot.reviewing.places import MAKEFILES, Place, place_of
from reviewbot.reviewing.rules.leftover_name import LeftoverName
from reviewbot.reviewing.rules.missing_file import MissingFile
from reviewbot.reviewing.vocabulary import is_common

_FOLDERS_BEFORE = re.compile(r"[\w.@+/-]*$")
_REST = re.compile(r"(?:[\w@+/-]|\.(?=\w))*")
_PINNED_URL = re.compile(r"://(?!\S*/(?:main|master|develop|HEAD)/)\S*$")
_CONVENTIONAL = re.compile(r"(?i)(?:app|conf|manifest|readme|requirements|package|settings|styles?|tox|utils?)?")
"""Stems that files have in any project."""
_HOST = re.compile(r"\.(?:com|org|net|io|dev|app|edu|gov|local)$")
"""A web server's config for a site is named after it."""
_FILE_TARGET = r"^\w[\w/-]*\.[\w.]+(?= *:(?!=))"
_PAGE = re.compile(r"(?!(?:.*/)?templates/)(.*(?<!index))\.(?:mdx?|rst|html)")
_LIST_ENTRY_POINTS = ("setup.py", "setup.cfg", "pyproject.toml")
_CONFIGURED = ".in"
"""A build makes `name` from `name.in`."""


class Removal(NamedTuple):
    path: str
    gone: Gone
    is_folder: bool = False
    is_output: bool = False
    """No commit held it: the build made it."""
    is_page: bool = False
    """It is a page's path less its suffix, as links and tables of contents have it."""


class _Match(Enum):
    EXACT = auto()
    TAIL = auto()
    LOOSE = auto()


class Paths:
    def __init__(self, search: Search, head: Graph) -> None:
        self._search, self._head = search, head
        self._moves = {old: new for old, new in search.changed if old and old != new}

    def removals(self) -> Iterator[Removal]:
        """Yield the folders that are gone, then the files, then what the build no longer makes."""
        moves = {
            old: new for old, new in self._moves.items() if place_of(old) is not Place.RECORD and self._is_gone(old)
        }
        folders: dict[str, str] = {}
        for path in moves:
            for folder in _folders_of(path):
                if self._is_gone(folder) and not basename(path).startswith("."):  # Such a file only holds it open.
                    folders.setdefault(folder, path)
        for path, new in moves.items():
            gone = gone_file(path, new)
            yield Removal(path, gone)
            if path.endswith(_CONFIGURED) and self._is_gone(output := path.removesuffix(_CONFIGURED)):
                yield Removal(output, gone, is_output=True)
            if (page := _PAGE.fullmatch(path)) and not self._is_page(page[1]):
                yield Removal(page[1], gone, is_output=True, is_page=True)
        # An import spells a folder and a file of the same stem alike.
        stems = {new.rpartition(".")[0] for _, new in self._search.changed if new}
        for folder, first in folders.items():
            if folder in stems:
                continue
            gone = Gone(f"{first}::{folder}/", "folder", "no longer exists", Anchor(first, 1, "base"))
            yield Removal(folder, gone, is_folder=True)
        for change in self._search.edited_code:
            for hit in (
                self._search.removed(change, _FILE_TARGET) if re.search(MAKEFILES, change.old_path or "") else ()
            ):
                if self._is_gone(hit.name) and hit.name not in self._search.base.paths:
                    gone = Gone(
                        f"{hit.path}::{hit.name}",
                        "make target",
                        "is no longer made",
                        Anchor(hit.path, hit.line, "base"),
                    )
                    yield Removal(hit.name, gone, is_output=True)

    def leftovers(self, removal: Removal) -> list[Leftover]:
        path = removal.path
        if self._is_now_ignored(path) or self._is_now_installed(path):
            return []
        hits = [_widened(hit) for hit in self._hits(removal) if hit.place is not Place.FOREIGN]
        hits = [hit for hit in hits if not (hit.is_remark and hit.path == self._moves.get(path))]  # It is a title.
        matches = {hit: match for hit in [*hits, *self._links(path)] if (match := self._match(removal, hit))}
        if any(self._is_output(removal, hit) and not hit.is_remark for hit in matches):
            return []
        if any(map(file_reads.is_looked_for, matches)) and any(map(file_reads.is_cleared, matches)):
            return []  # Scripts expect it to come and go.
        writers = {hit.path for hit in matches if file_reads.is_written(hit)}  # Their readers make their own.
        rules = {
            hit: self._rule(removal, hit, match)
            for hit, match in matches.items()
            if not (file_reads.is_cleared(hit) or hit.path in writers or self._imports_a_file(hit))
        }
        # A line that the change writes is meant for the head, unless it is proved not to work there.
        return [
            Leftover(removal.gone, hit, rule)
            for hit, rule in rules.items()
            if not self._search.is_added(hit) or (isinstance(rule, MissingFile) and not rule.doubt)
        ]

    def _imports_a_file(self, hit: Hit) -> bool:
        """Return whether a path is an import's and still leads to a file, as `./a.js` does to `a.ts`."""
        source = self._head.source(hit.path) if hit.path in self._search.head.sources else None
        is_import = source is not None and any(specifier == hit.name for specifier, _ in source.imports)
        return bool(source and is_import and source.modules.resolve(hit.path, hit.name).files)

    def _is_output(self, removal: Removal, hit: Hit) -> bool:
        """Return whether a line writes the path, or names a file in the folder that no commit held."""
        is_inside = removal.is_folder and hit.name.startswith(f"{removal.path}/") and "." in basename(hit.name)
        return file_reads.is_written(hit) or (is_inside and hit.name not in self._search.base.paths)

    def _hits(self, removal: Removal) -> list[Hit]:
        """Search for the last name or, where that is common, for the last two."""
        try:
            return self._search.hits(basename(removal.path))
        except TooCommonError:
            return self._search.hits("/".join(removal.path.split("/")[-2:]))

    def _links(self, path: str) -> Iterator[Hit]:
        for link, target in self._search.head.snapshot.link_targets.items():
            if normpath(join(dirname(link), target)) == path:
                yield Hit(link, place_of(link), [target], 1, 0, len(target))

    def _match(self, removal: Removal, hit: Hit) -> _Match | None:
        """Return how a written path means the removed one, or None if it does not, or may mean one that exists."""
        if _PINNED_URL.search(hit.before + hit.name) or _is_part_of_more(hit) or _may_be_a_sample(removal, hit):
            return None
        if _names_an_action(hit) and not (hit.name.startswith(".") and file_reads.is_read(hit)):
            return None
        written, path = hit.name.rstrip("/"), removal.path
        relative = normpath(join(dirname(hit.path), written.lstrip("/")))
        tail = re.sub(r"^(?:\.{0,2}/|@/)+", "", written)
        is_anchored = not written.startswith("/") or hit.place is Place.PATTERNS
        if relative in self._present or not tail:
            return None
        if re.search(rf"(?:^|/)(?:public|static)/{re.escape(written)}$", self._moves.get(path) or ""):
            return None  # It is an address, which is served as before.
        if "/" in written and relative == path and is_anchored and not removal.is_folder:
            return _Match.EXACT
        # A template's name is looked up only in folders of templates.
        is_template = f"/{path}".endswith(f"/templates/{tail}") and file_reads.is_rendered(hit)
        if self._is_present_tail(f"templates/{tail}" if is_template else tail) and not self._has_only_gone_deeper(
            path, hit
        ):
            return None
        if removal.is_folder:
            inside = [whole for whole in (tail, relative) if f"{whole}/".startswith(f"{path}/")]
            if tail not in inside and not (is_anchored and any(old.startswith(relative) for old in self._moves)):
                return None  # It only begins like a folder beside its file.
            is_inside = bool(inside) and (hit.place is Place.PATTERNS or self._was_there(inside[0]))
            return _Match.LOOSE if is_inside and "/" in hit.name and (is_anchored or "/" in path) else None
        if removal.is_page:
            if "/" in tail:
                return _Match.LOOSE if relative == path or f"/{path}".endswith(f"/{tail}") else None
            return _Match.LOOSE if relative == path and _lists_a_page(hit) else None
        if "/" not in tail and not _is_telling(hit, is_beside=relative == path):
            return None
        if "/" not in tail and hit.is_remark and not self._search.base.is_own(path):
            return None  # A library goes by its file's name.
        if hit.before.endswith("*") and not path.startswith(dirname(hit.path)):
            return None  # A pattern covers its own file's folder.
        if is_anchored and path in (relative, written.removeprefix("./")):
            return _Match.EXACT
        if hit.place is Place.PATTERNS and "/" in tail and not hit.before.endswith("*"):
            return None  # Such a pattern starts at its file's folder, or at the root.
        if path.endswith(f"/{tail}") and not written.startswith("../"):
            return _Match.TAIL
        return _Match.LOOSE if "/" in path and f"/{tail}".endswith(f"/{path}") else None

    def _rule(self, removal: Removal, hit: Hit, match: _Match) -> LeftoverName | MissingFile:
        if hit.path in self._search.head.snapshot.link_targets:
            return LeftoverName("links to", hit.name)
        if match is _Match.LOOSE or removal.is_output or hit.place is Place.PATTERNS or not file_reads.is_read(hit):
            return LeftoverName("names", hit.name)
        why = file_reads.guard(hit) or self._doubt(removal.path, hit, match)
        if why and self._gains_a_folder(hit):
            why = Doubt(why.template, odds=Odds.POSSIBLE)
        return MissingFile(hit.name, doubt=why)

    def _gains_a_folder(self, hit: Hit) -> bool:
        """Return whether the change tells a file's commands to run in another folder."""
        before = self._search.base.lines(hit.path) if hit.path in self._search.base.paths else hit.lines
        return any(map(file_reads.ELSEWHERE.search, set(hit.lines).difference(before)))

    def _doubt(self, path: str, hit: Hit, match: _Match) -> Doubt | None:
        head = self._search.head
        stem = join(dirname(path), basename(path).partition(".")[0])
        new = self._moves.get(path) or ""
        if (
            _is_ignored(head, path)
            or new.startswith(f"{stem}.")
            or any(other.startswith(f"{stem}.") for other in head.paths)
        ):
            return Doubt("a build may make it")
        # Only an application's own folder of templates cannot be standing in for a library's.
        app = hit.name.partition("/")[0]
        is_searched_for = match is _Match.TAIL and not f"/{path}".endswith(f"/{app}/templates/{hit.name}")
        if is_searched_for or self._is_present_tail(hit.name.removeprefix("./")):
            return Doubt("it may be found elsewhere")
        return None

    def _has_only_gone_deeper(self, path: str, hit: Hit) -> bool:
        """Return whether a file's old path is the tail of its new one, and is written outside the new folders."""
        new = self._moves.get(path) or ""
        is_outside = new.endswith(f"/{path}") and not hit.path.startswith(new.removesuffix(path))
        return is_outside and hit.name.removeprefix("./") == path and file_reads.is_read(hit)

    def _was_there(self, path: str) -> bool:
        """Return whether a path began one that is gone. An address or a key may only start like a folder."""
        return not self._is_now_ignored(path) and any(old.startswith(path) for old in self._moves)

    def _is_now_ignored(self, path: str) -> bool:
        """Return whether the change has git ignore a path, which is then built or private, and not gone."""
        return _is_ignored(self._search.head, path) and not _is_ignored(self._search.base, path)

    def _is_now_installed(self, path: str) -> bool:
        """Return whether a script gives way to an entry point of the same name, which an installer makes."""
        shape = rf"""(?<![\w.-]){re.escape(basename(path))}(?=["']?\s*=\s*["']?[\w.]+:\w)"""
        manifests = (change for change in self._search.edited_code if change.path.endswith(_LIST_ENTRY_POINTS))
        return any(True for change in manifests for _ in self._search.added(change, shape))

    def _is_gone(self, path: str) -> bool:
        head = self._search.head.snapshot
        return path not in self._present and not any(
            folder in head.links or folder in head.submodules for folder in _folders_of(path)
        )

    def _is_page(self, stem: str) -> bool:
        """Return whether anything may still answer to a page's path: a folder, or a page with another suffix."""
        return not self._is_gone(stem) or any(f"/{other}".endswith(f"/{stem}") for other in self._pages)

    @cached_property
    def _pages(self) -> list[str]:
        return [
            path.rpartition(".")[0] for path in self._search.paths_like(r"\.(?:mdx?|rst|html|ipynb|vue|astro|[jt]sx)$")
        ]

    def _is_present_tail(self, tail: str) -> bool:
        return bool(self._last_names[basename(tail)]) and any(f"/{path}".endswith(f"/{tail}") for path in self._present)

    @cached_property
    def _present(self) -> set[str]:
        """The head's files, links, submodules and folders, and what its build makes from `.in` files."""
        head = self._search.head.snapshot
        files = {*head.blobs, *head.links, *head.submodules}
        folders = {above for folder in set(map(dirname, files)) for above in _folders_of(f"{folder}/")}
        return files | folders | {path.removesuffix(_CONFIGURED) for path in files}

    @cached_property
    def _last_names(self) -> Counter[str]:
        return Counter(map(basename, self._present))


_names_an_action = written(r"\buses:\s*Q?§", within=r"\.ya?ml$")
"""Unless it starts with a dot, that is `owner/repository`. Outside a workflow's folder, the file is a template."""
_lists_a_page = either(
    written(r"^\s+§$", r"^\s+\w.*<§>$", r":doc:`(?:[^`]*<)?§", within=r"\.rst$"),
    written(r"\]\(§[)#]", r"href=Q§Q"),
    written(r"(?:^|:)\s*Q§Q", within=r"\.json$"),
)


def _is_part_of_more(hit: Hit) -> bool:
    is_after_sign = hit.before.endswith("$") and not hit.name.startswith("/")  # As in a route's `sign.$token.tsx`.
    return is_after_sign or hit.before.endswith("\\") or hit.after.startswith(("*", "{", "$"))


def _may_be_a_sample(removal: Removal, hit: Hit) -> bool:
    """Return whether a test may hold the path only as data, or a test's file only has a name that the product uses."""
    is_of_tests = place_of(removal.path) in (Place.TEST, Place.FOREIGN)
    if hit.is_remark or file_reads.is_read(hit):
        return is_of_tests and hit.place is Place.PROSE and "/" not in hit.name and not is_program(removal.path)
    if hit.place is Place.CODE:
        return is_of_tests and "/" not in hit.name
    return hit.place is Place.TEST and not is_of_tests and "templates/" not in removal.path


def _is_telling(hit: Hit, *, is_beside: bool) -> bool:
    """Return whether a name with no folder means one file. Many projects have a `setup.py`, and `lint` is a word."""
    if file_reads.is_read(hit) or (is_beside and hit.place is Place.PATTERNS):
        return True
    if _HOST.search(hit.name):
        return False
    stem, dot, _ = hit.name.lstrip("./").partition(".")
    return bool(dot) and (is_beside or not (is_common(stem) or _CONVENTIONAL.fullmatch(stem)))


def _folders_of(path: str) -> list[str]:
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def _widened(hit: Hit) -> Hit:
    """Return the whole path around a hit. A variable before it, as in `$ROOT/bin/run`, leaves a leading slash."""
    before, rest = _FOLDERS_BEFORE.search(hit.before), _REST.match(hit.after)
    start = hit.start - len(before[0] if before else "")
    if hit.text[:start].endswith("$") and "/" in hit.text[start : hit.start]:
        start = hit.text.index("/", start)
    return replace(hit, start=start, end=hit.end + len(rest[0] if rest else ""))


def _is_ignored(files: SnapshotFiles, path: str) -> bool:
    for folder in ("", *_folders_of(path)):
        if (listing := join(folder, ".gitignore")) in files.paths:
            try:
                if path_matcher(tuple(files.lines(listing)))(path[len(folder) :].lstrip("/")):
                    return True
            except ValueError:  # Git accepts some patterns that the library refuses.
                return True
    return False
