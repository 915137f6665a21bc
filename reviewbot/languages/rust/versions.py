"""Cargo's version requirements, as far as they decide whether a `[patch]` applies."""

import re

_VERSION = re.compile(r"\d{1,20}(?:\.\d{1,20}){0,2}")
_COMPARATOR = re.compile(rf"\s*(?P<operator>[<>]=?|[=~^])?\s*(?P<version>{_VERSION.pattern})(?P<wildcard>\.[*xX])?")


def rules_out(requirement: str, version: str) -> bool:
    """Return whether a version fails a requirement. Pre-release tags and unreadable parts are ignored."""
    if not (numbers := _VERSION.match(version)):
        return False
    comparators = map(_COMPARATOR.match, requirement.split(","))
    return any(comparator and not _admits(comparator, _numbers(numbers[0])) for comparator in comparators)


def _admits(comparator: re.Match[str], version: list[int]) -> bool:
    wanted = _numbers(comparator["version"])
    given = version[: len(wanted)]
    match comparator["operator"] or ("=" if comparator["wildcard"] else "^"):
        case "<":
            return given < wanted
        case "<=":
            return given <= wanted
        case ">":
            return given > wanted
        case ">=":
            return given >= wanted
        case "=":
            return given == wanted
        case "~":
            fixed = 2
        case _:
            fixed = next((at + 1 for at, number in enumerate(wanted) if number), len(wanted))
    return given[:fixed] == wanted[:fixed] and given >= wanted


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
