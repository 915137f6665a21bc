"""A pull request's files and hunks, from real git. The product reads hunks with unidiff, so this does not."""

import re
import subprocess
from functools import lru_cache

_LONGEST_PATCH = 3_000
_STATUS = {"A": "added", "D": "removed", "R": "renamed"}


@lru_cache(maxsize=64)
def changed_files(folder, merge_base, head):
    def diff(*options):
        asked = ["git", "-C", folder, "diff", "--find-renames", *options, merge_base, head]
        return subprocess.run(asked, capture_output=True, check=True).stdout.decode(errors="replace")

    fields = iter(diff("--name-status", "-z").split("\0")[:-1])
    patches = re.split(r"(?:^|\n)diff --git ", diff("--unified=3"))[1:]
    files = []
    for status, patch in zip(fields, patches, strict=True):
        file = {"status": _STATUS.get(status[0], "modified")}
        if status.startswith("R"):
            file["previous_filename"] = next(fields)
        file["filename"] = next(fields)
        _, has_hunks, hunks = patch.partition("\n@@")
        if has_hunks and hunks.count("\n") <= _LONGEST_PATCH:
            file["patch"] = "@@" + hunks.removesuffix("\n")
        files.append(file)
    return files


def hunk_numbers(patch, side):
    """For each line that takes a comment on one side, the number of its hunk."""
    numbers, hunk = {}, 0
    for line in patch.split("\n"):
        if header := re.match(r"@@ -(\d+)(?:,\d+)? \+(\d+)", line):
            old, new, hunk = int(header[1]), int(header[2]), hunk + 1
        elif line.startswith("-"):
            numbers |= {old: hunk} if side == "LEFT" else {}
            old += 1
        elif line.startswith(("+", " ")):
            numbers |= {new: hunk} if side == "RIGHT" else {}
            old, new = old + line.startswith(" "), new + 1
    return numbers
