"""Python's versions and ranges."""

import re
from collections.abc import Collection

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

_POETRY_CLAUSE = re.compile(r"([\^~=<>!]*)\s*([\w.*+!-]+)")


def order(version: str) -> Version:
    return Version(version)


def is_version(text: str) -> bool:
    try:
        Version(text)
    except InvalidVersion:
        return False
    return True


def exact(specifiers: SpecifierSet) -> str:
    """Return the one version that the specifiers allow, or ""."""
    return next(
        (each.version for each in specifiers if each.operator in ("==", "===") and is_version(each.version)), ""
    )


def floor(allowed_range: str) -> str:
    bounds = [each for each in SpecifierSet(allowed_range) if each.operator in (">=", ">", "~=", "==")]
    return max((bound.version.removesuffix(".*") for bound in bounds), key=Version, default="")


def allowed(wanted: str, versions: Collection[str]) -> list[str]:
    return list(SpecifierSet(f"=={wanted}" if is_version(wanted) else wanted).filter(versions))


def from_poetry(constraint: str) -> SpecifierSet:
    """Translate a constraint of Poetry's. It raises `ValueError` for alternatives, which have no standard form."""
    if "|" in constraint:
        raise ValueError(constraint)
    clauses = []
    for operator, version in _POETRY_CLAUSE.findall(constraint):
        if operator in ("^", "~"):
            numbers = Version(version).release
            first_nonzero = next((at for at, number in enumerate(numbers) if number), len(numbers) - 1)
            raised = first_nonzero if operator == "^" else min(1, len(numbers) - 1)
            ceiling = ".".join(map(str, (*numbers[:raised], numbers[raised] + 1)))
            clauses += [f">={version}", f"<{ceiling}"]
        elif version != "*":
            clauses.append(f"{'==' if operator in ('', '=') else operator}{version}")
    return SpecifierSet(",".join(clauses))
