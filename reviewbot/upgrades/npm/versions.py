"""npm's versions and ranges."""

import re
from collections.abc import Collection
from contextlib import suppress

import nodesemver

_LOWER_BOUND = re.compile(r"(?:^|[ |])(?:>=?|=)?(\d[^ |]*)")
_LONGEST_RANGE = 256


def order(version: str) -> tuple[object, ...]:
    parsed = nodesemver.make_semver(version, False)
    stage = [(isinstance(part, str), part) for part in parsed.prerelease]
    return parsed.major, parsed.minor, parsed.patch, not stage, stage


def is_version(text: str) -> bool:
    return len(text) < _LONGEST_RANGE and nodesemver.parse(text, False) is not None


def expanded(text: str) -> str:
    """Return a range as plain comparisons, or "" for anything else, such as a tag, a path or a URL."""
    with suppress(ValueError):
        return str((len(text) < _LONGEST_RANGE and nodesemver.valid_range(text, False)) or "")
    return ""


def floor(allowed_range: str) -> str:
    return min(filter(is_version, _LOWER_BOUND.findall(expanded(allowed_range))), key=order, default="")


def allowed(wanted: str, versions: Collection[str]) -> list[str]:
    if wanted in versions:
        return [wanted]
    allowed_range = nodesemver.make_range(wanted, False)
    return [version for version in versions if is_version(version) and allowed_range.test(version)]
