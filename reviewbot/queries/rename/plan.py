"""A rename from start to end."""

import hashlib
import re
from difflib import unified_diff

import msgspec

from reviewbot.queries.answers import LIMIT, EditedFile, LeftAlone, QueryError, Rename
from reviewbot.queries.naming import checked, symbol_named
from reviewbot.queries.occurrences import lines_matching
from reviewbot.queries.rename.files import Rewrite, read_file, rewritten, write_all
from reviewbot.queries.rename.proof import prove, refuse_collision
from reviewbot.queries.rename.sites import Sites, family_of, word
from reviewbot.queries.workspace import View
from reviewbot.resolve.source import Def

_PREVIEWS = "rename-preview"
_IDENTIFIER = re.compile(r"#?(?!\d)[\w$]+")
_WHY_ORDER = ("guessed", "unresolved", "text")


def rename(
    view: View, symbol: str, new_name: str, *, apply: bool = False, limit: int = LIMIT, diff_lines: int | None = None
) -> Rename:
    """A preview is remembered, so that applying it later can tell whether any of its files has changed since."""
    root = view.workspace.repo.root if view.snapshot.commit is None else None
    if apply and root is None:
        raise QueryError("Only the working tree can be renamed in.", "Check the commit out, and name no ref.")
    subject, new_name = symbol_named(view, symbol), checked(new_name)
    if not _IDENTIFIER.fullmatch(new_name) or new_name == subject.name:
        raise QueryError(f"`{new_name}` is not a new identifier.", "Give the new name alone, without dots or a path.")
    family = family_of(view, subject)
    refuse_collision(view, family, new_name)
    sites, moves = Sites(view, family, new_name), _moves(view, family, new_name)
    rewrites = [
        rewritten(path, moves.get(path, path), read_file(view, root, path), subject.name, edits)
        for path, edits in sorted(sites.edits.items())
    ]
    prove(view, rewrites, subject.name, new_name)
    files = [
        EditedFile(
            path=one.path,
            new_path=one.new_path,
            sha256=hashlib.sha256(one.before).hexdigest(),
            edits=len(sites.edits[one.path]),
        )
        for one in rewrites
    ]
    left = _left_alone(view, sites, subject.name)
    lines = [line for one in rewrites for line in _diff(one)]
    is_cut = diff_lines is not None and len(lines) > diff_lines
    answer = Rename(
        symbols=sorted({one.id for one in family}),
        new_name=new_name,
        files=files,
        diff="".join(lines[:diff_lines]),
        left_alone=left[:limit],
        left_alone_total=len(left),
        truncated=len(left) > limit or is_cut,
        notices=sites.notices + [f"The diff is cut short; it has {len(lines):,} lines."] * is_cut,
    )
    if root:
        store, key = view.workspace.index.store, f"{root}\0{subject.id}\0{new_name}".encode(errors="replace").hex()
        if apply:
            _check_against_preview(store.get(_PREVIEWS, [key]).get(key), files)
            write_all(root, rewrites)
            answer.applied = True
        store.put(_PREVIEWS, {key: b"" if apply else msgspec.json.encode({one.path: one.sha256 for one in files})})
    return view.signed(answer)


def _check_against_preview(preview: bytes | None, files: list[EditedFile]) -> None:
    now = {one.path: one.sha256 for one in files}
    if preview and (differing := sorted({path for path, _ in msgspec.json.decode(preview).items() ^ now.items()})):
        raise QueryError(
            f"Changed since the preview: {', '.join(differing[:5])}. Nothing was written.",
            "Preview the rename again, then apply it.",
        )


def _moves(view: View, family: list[Def], new_name: str) -> dict[str, str]:
    """Java wants a top-level type in the file that bears its name."""
    moves = {}
    for one in family:
        folder, slash, name = one.path.rpartition("/")
        stem, _, suffix = name.rpartition(".")
        if one.source.language.file_named_after_type and stem == one.qualified_name:
            moves[one.path] = f"{folder}{slash}{new_name}.{suffix}"
            if moves[one.path] in view.snapshot.blobs:
                raise QueryError(f"{moves[one.path]} exists already.", "Choose another name.")
    return moves


def _left_alone(view: View, sites: Sites, old: str) -> list[LeftAlone]:
    found = [
        LeftAlone(path=path, line=line, why=why, code=view.quote(path, line))
        for path, line in lines_matching(view, word(old))
        if (why := sites.why_left(path, line))
    ]
    return sorted(found, key=lambda one: (_WHY_ORDER.index(one.why), one.path, one.line))


def _diff(rewrite: Rewrite) -> list[str]:
    before, after = (text.removesuffix("\n").split("\n") for text in (rewrite.old_text, rewrite.new_text))
    lines = unified_diff(before, after, f"a/{rewrite.path}", f"b/{rewrite.new_path}", n=1, lineterm="")
    return [f"{line}\n" for line in lines]
